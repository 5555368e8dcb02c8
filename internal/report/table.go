package report

import (
	"bufio"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// A Table is rows under a title. With no columns it is a paragraph.
type Table struct {
	Title   string
	Columns []Column
	// Rows is run more than once, so that a long table need not be held in
	// memory. It may yield the same slice each time.
	Rows iter.Seq[[]string]
}

// A Column is the heading and alignment of a table's column.
type Column struct {
	Name string
	// Numeric cells are set flush right.
	Numeric bool
}

// Words returns columns of text.
func Words(names ...string) []Column { return columns(names, false) }

// Numbers returns columns of numbers.
func Numbers(names ...string) []Column { return columns(names, true) }

func columns(names []string, numeric bool) []Column {
	all := make([]Column, len(names))
	for i, name := range names {
		all[i] = Column{Name: name, Numeric: numeric}
	}
	return all
}

// Paragraph returns a table that is only lines of text.
func Paragraph(lines ...string) Table { return Table{Title: strings.Join(lines, "\n")} }

// Rows returns rows that are already in memory.
func Rows(rows ...[]string) iter.Seq[[]string] { return slices.Values(rows) }

func (t Table) headings() []string {
	names := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		names[i] = c.Name
	}
	return names
}

func writeText(ctx context.Context, w *bufio.Writer, tables []Table) error {
	for i, t := range tables {
		if i > 0 {
			w.WriteByte('\n')
		}
		if t.Title != "" {
			w.WriteString(t.Title + "\n")
		}
		if len(t.Columns) == 0 {
			continue
		}
		if err := t.writeAligned(ctx, w); err != nil {
			return err
		}
	}
	return nil
}

func (t Table) writeAligned(ctx context.Context, w *bufio.Writer) error {
	widths := make([]int, len(t.Columns))
	measure := func(row []string) bool {
		for i, cell := range row {
			widths[i] = max(widths[i], width(cell))
		}
		return ctx.Err() == nil
	}
	measure(t.headings())
	t.Rows(measure)
	var line []byte
	var err error
	write := func(row []string) bool {
		line = line[:0]
		owed := 0 // spaces are put off, so that no line ends in them
		for i, cell := range row {
			before, after := 0, widths[i]-width(cell)
			if t.Columns[i].Numeric {
				before, after = after, before
			}
			owed += before
			if cell != "" {
				for ; owed > 0; owed-- {
					line = append(line, ' ')
				}
				line = append(line, cell...)
			}
			owed += after + 2
		}
		line = append(line, '\n')
		_, err = w.Write(line)
		return err == nil
	}
	if write(t.headings()) {
		t.Rows(write)
	}
	return err
}

func width(cell string) int {
	for i := range len(cell) {
		if cell[i] >= 0x80 {
			return uniseg.StringWidth(cell)
		}
	}
	return len(cell)
}

// rowsInMemory is the most that a table keeps. A longer one is made again each time that it is read.
const rowsInMemory = 20_000

// Tabulate makes a table of rows whose cells may differ, with a column for each name that any has.
func Tabulate(rows iter.Seq[[]Cell]) Table {
	var t Table
	index, count := map[string]int{}, 0
	var kept [][]Cell
	for row := range rows {
		for _, cell := range row {
			i, known := index[cell.Name]
			if !known {
				i = len(index)
				index[cell.Name] = i
				t.Columns = append(t.Columns, Column{Name: cell.Name, Numeric: true})
			}
			t.Columns[i].Numeric = t.Columns[i].Numeric && cell.Plain
		}
		count++
		if count <= rowsInMemory {
			kept = append(kept, row)
		} else {
			kept = nil
		}
	}
	if count <= rowsInMemory {
		rows = slices.Values(kept)
	}
	t.Rows = func(yield func([]string) bool) {
		line := make([]string, len(index))
		for row := range rows {
			clear(line)
			for _, cell := range row {
				line[index[cell.Name]] = cell.Text
			}
			if !yield(line) {
				return
			}
		}
	}
	return t
}

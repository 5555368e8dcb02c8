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

// A Column is a heading.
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
		all[i] = Column{name, numeric}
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

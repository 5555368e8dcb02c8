package sweep

import (
	"iter"

	"github.com/agon/agon/internal/report"
)

// rowsInMemory is the most that a table keeps. A longer one is made again each time that it is read.
const rowsInMemory = 20_000

// tabulate makes a table of rows whose cells may differ, with a column for each name that any has.
func tabulate(rows iter.Seq[[]report.Cell]) report.Table {
	var t report.Table
	index, count := map[string]int{}, 0
	var kept [][]report.Cell
	for row := range rows {
		for _, cell := range row {
			i, known := index[cell.Name]
			if !known {
				i = len(index)
				index[cell.Name] = i
				t.Columns = append(t.Columns, report.Column{Name: cell.Name, Numeric: true})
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
	t.Rows = func(yield func([]string) bool) {
		line := make([]string, len(index))
		emit := func(row []report.Cell) bool {
			clear(line)
			for _, cell := range row {
				line[index[cell.Name]] = cell.Text
			}
			return yield(line)
		}
		if count > rowsInMemory {
			rows(emit)
		}
		for _, row := range kept {
			if !emit(row) {
				return
			}
		}
	}
	return t
}

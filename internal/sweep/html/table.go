package html

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// Limits on the tables of a page.
const (
	maxRows, maxTableMeasures = 1000, 2
	// A table with more rows than longTable, or among more than manyTables, starts folded.
	longTable, manyTables = 60, 12
)

// A table is ready to show. One with no columns is a paragraph.
type table struct {
	Title   string
	Columns []report.Column
	Rows    [][]string
	// Note says what is left out.
	Note string
	// Crowded says that the page has many tables.
	Crowded bool
}

// Long reports whether the table starts folded for its length.
func (t table) Long() bool { return len(t.Rows) > longTable }

const csvHint = "agon results has them all, with --format csv."

// tablesOf shares the page's rows among a report's blocks.
func tablesOf(blocks []report.Table) (tables []table) {
	room := 3 * maxRows
	for _, b := range blocks {
		t, total := table{Title: b.Title, Columns: b.Columns, Crowded: len(blocks) > manyTables}, 0
		if len(b.Columns) > 0 {
			for row := range b.Rows {
				total++
				if total <= min(room, maxRows) {
					t.Rows = append(t.Rows, slices.Clone(row))
				}
			}
		}
		room -= len(t.Rows)
		if len(t.Rows) < total {
			t.Note = fmt.Sprintf("These are the first %s of %s rows; %s", report.Grouped(len(t.Rows)), report.Grouped(total), csvHint)
		}
		tables = append(tables, t)
	}
	return tables
}

// A measureTable collects a row for each point and subject, up to a limit.
type measureTable struct {
	keys, measures nameIndex
	rows           []measureRow
	truncated      bool
	// sizes holds the largest magnitude of each measure's means.
	sizes [maxTableMeasures]float64
}

// A measureRow holds the measures of one subject at one point. Its keys say which.
type measureRow struct {
	keys     []report.Cell
	measures []experiment.Measure
}

func (t *measureTable) add(legend experiment.Legend, point *sweep.PointResult, measures []experiment.Measure) {
	var subjects nameIndex
	first := len(t.rows)
	for i := 0; i < len(measures) && !t.truncated; i++ {
		m := measures[i]
		if _, known := t.measures.index[m.Name]; !known && len(t.measures.names) == maxTableMeasures {
			continue
		}
		labels := cellsOf(m.Labels)
		line := first + subjects.add(describeCells(legend, labels))
		if line == maxRows {
			t.truncated = true
			return
		}
		if line == len(t.rows) {
			keys := report.Flatten(point.Sweep)
			for i := range keys {
				keys[i].Text = asFraction(keys[i].Text)
			}
			t.rows = append(t.rows, measureRow{keys: append(keys, labels...)})
			for _, cell := range t.rows[line].keys {
				t.keys.add(cell.Name)
			}
		}
		number := t.measures.add(m.Name)
		t.sizes[number] = max(t.sizes[number], math.Abs(m.Mean))
		t.rows[line].measures = append(t.rows[line].measures, m)
	}
}

func (t *measureTable) table() table {
	if len(t.rows) == 0 {
		return table{Title: "No job has given a figure yet."}
	}
	out := table{Columns: report.Numbers(append(t.keys.names, "jobs")...)}
	for _, name := range t.measures.names {
		out.Columns = append(out.Columns, report.Numbers(strings.ReplaceAll(name, "_", " "), "95% interval")...)
	}
	for _, line := range t.rows {
		row := make([]string, len(out.Columns))
		for _, cell := range line.keys {
			column := t.keys.index[cell.Name]
			row[column] = cell.Text
			out.Columns[column].Numeric = out.Columns[column].Numeric && cell.Plain
		}
		row[len(t.keys.names)] = report.Int(line.measures[0].Jobs)
		for _, m := range line.measures {
			column := len(t.keys.names) + 1 + 2*t.measures.index[m.Name]
			row[column], row[column+1] = chart.Estimate{Mean: m.Mean, Low: m.Low, High: m.High}.Text(t.sizes[t.measures.index[m.Name]])
		}
		out.Rows = append(out.Rows, row)
	}
	if t.truncated {
		out.Note = fmt.Sprintf("These are the first %s rows; %s", report.Grouped(maxRows), csvHint)
	}
	return out
}

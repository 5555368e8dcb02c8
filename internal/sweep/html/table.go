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
	mostLines, mostTabled = 1000, 2
	// A table with more lines than longTable, or among more than manyTables, starts folded.
	longTable, manyTables = 60, 12
)

// A table with no columns is a paragraph.
type table struct {
	Title   string
	Columns []report.Column
	Rows    [][]string
	// Note says what is left out.
	Note    string
	Crowded bool
}

func (t table) Long() bool { return len(t.Rows) > longTable }

const elsewhere = "agon results has them all, with --format csv."

// tablesOf shares the page's lines among a report's blocks.
func tablesOf(blocks []report.Table) (tables []table) {
	room := 3 * mostLines
	for _, b := range blocks {
		t, total := table{Title: b.Title, Columns: b.Columns, Crowded: len(blocks) > manyTables}, 0
		if len(b.Columns) > 0 {
			for row := range b.Rows {
				total++
				if total <= min(room, mostLines) {
					t.Rows = append(t.Rows, slices.Clone(row))
				}
			}
		}
		room -= len(t.Rows)
		if len(t.Rows) < total {
			t.Note = fmt.Sprintf("These are the first %s of %s rows; %s", report.Grouped(len(t.Rows)), report.Grouped(total), elsewhere)
		}
		tables = append(tables, t)
	}
	return tables
}

// A figureTable has a line for each point and subject, up to a limit.
type figureTable struct {
	keys, measures roll
	lines          []figureLine
	cut            bool
}

type figureLine struct {
	keys     []report.Cell
	measures []experiment.Measure
}

func (t *figureTable) add(legend experiment.Legend, point *sweep.PointResult, measures []experiment.Measure) {
	var subjects roll
	first := len(t.lines)
	for i := 0; i < len(measures) && !t.cut; i++ {
		m := measures[i]
		if _, known := t.measures.index[m.Name]; !known && len(t.measures.names) == mostTabled {
			continue
		}
		labels := cellsOf(m.Labels)
		line := first + subjects.number(phrase(legend, labels))
		if t.cut = line == mostLines; t.cut {
			return
		}
		if line == len(t.lines) {
			keys := report.Flatten(point.Sweep)
			for i := range keys {
				keys[i].Text = short(keys[i].Text)
			}
			t.lines = append(t.lines, figureLine{keys: append(keys, labels...)})
			for _, cell := range t.lines[line].keys {
				t.keys.number(cell.Name)
			}
		}
		t.measures.number(m.Name)
		t.lines[line].measures = append(t.lines[line].measures, m)
	}
}

func (t *figureTable) table() table {
	if len(t.lines) == 0 {
		return table{Title: "No job has given a figure yet."}
	}
	out, sizes := table{Columns: report.Numbers(t.keys.names...)}, map[string]float64{}
	out.Columns = append(out.Columns, report.Numbers("jobs")...)
	for _, name := range t.measures.names {
		out.Columns = append(out.Columns, report.Numbers(strings.ReplaceAll(name, "_", " "), "95% interval")...)
	}
	for _, line := range t.lines {
		for _, m := range line.measures {
			sizes[m.Name] = max(sizes[m.Name], math.Abs(m.Mean))
		}
	}
	for _, line := range t.lines {
		row := make([]string, len(out.Columns))
		for _, cell := range line.keys {
			column := t.keys.index[cell.Name]
			row[column], out.Columns[column].Numeric = cell.Text, out.Columns[column].Numeric && cell.Plain
		}
		row[len(t.keys.names)] = report.Int(line.measures[0].Jobs)
		for _, m := range line.measures {
			column := len(t.keys.names) + 1 + 2*t.measures.index[m.Name]
			row[column], row[column+1] = chart.Estimate{Mean: m.Mean, Low: m.Low, High: m.High}.Text(sizes[m.Name])
		}
		out.Rows = append(out.Rows, row)
	}
	if t.cut {
		out.Note = fmt.Sprintf("These are the first %s rows; %s", report.Grouped(mostLines), elsewhere)
	}
	return out
}

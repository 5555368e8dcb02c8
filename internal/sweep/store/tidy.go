package store

import (
	"context"
	"errors"
	"strings"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// In a table with a row for each job, these go before a name from its labels or its record that is already taken.
const LanePrefix, JobPrefix = "lane_", "job_"

// The view "tidy" has the columns of this many of the first jobs, up to a limit that SQLite allows.
const tidySample, maxTidyColumns = 2000, 1000

// EachJob passes on each job's cells: those that say which it is, and those of its record.
func (db *DB) EachJob(ctx context.Context, f func(sweep, labels []report.Cell, repeat int64, record []report.Cell) error) error {
	return db.Points(ctx, func(p Point) error {
		sweep := report.Flatten([]byte(p.Sweep))
		labels := make([][]report.Cell, len(p.Lanes))
		return db.Records(ctx, p, func(lane int, repeat int64, record []byte) error {
			cells := report.Flatten(record)
			if lane >= len(labels) || len(cells) == 0 && string(record) != "{}" {
				return db.Damaged(errors.New("a job's record cannot be read"))
			}
			if labels[lane] == nil {
				labels[lane] = report.Flatten([]byte(p.Lanes[lane].Labels))
			}
			return f(sweep, labels[lane], repeat, cells)
		})
	})
}

// UpdateTidyView replaces the view "tidy", which has a row for each job and a column for each of its usual cells.
func (db *DB) UpdateTidyView() error {
	quote := func(mark, text string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }
	var columns []string
	seen, taken := map[[2]string]bool{}, map[string]bool{}
	add := func(from, prefix string, cells []report.Cell) {
		for _, cell := range cells {
			if seen[[2]string{from, cell.Path}] {
				continue
			}
			seen[[2]string{from, cell.Path}] = true
			name, value := cell.Name, quote(`"`, from)
			if taken[input.Fold(name)] {
				name = prefix + name
			}
			if cell.Path != "" {
				value = "json_extract(" + value + ", " + quote("'", cell.Path) + ")"
			}
			if !taken[input.Fold(name)] && len(columns) < maxTidyColumns {
				taken[input.Fold(name)] = true
				columns = append(columns, value+" AS "+quote(`"`, name))
			}
		}
	}
	jobs, errSampled := 0, errors.New("the sample is complete")
	err := db.EachJob(context.Background(), func(sweep, labels []report.Cell, _ int64, record []report.Cell) error {
		add("sweep", "", sweep)
		add("labels", LanePrefix, labels)
		add("repeat", JobPrefix, []report.Cell{{Name: "repeat"}})
		add("record", JobPrefix, record)
		jobs++
		if jobs == tidySample {
			return errSampled
		}
		return nil
	})
	if err != nil && err != errSampled || jobs == 0 {
		return err
	}
	return db.write(func(w *writer) {
		w.exec("DROP VIEW IF EXISTS tidy")
		w.exec("CREATE VIEW tidy AS SELECT " + strings.Join(columns, ", ") + " FROM result")
	})
}

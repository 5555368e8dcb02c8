package sweep

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

// Raw returns a report with a row for each job: by point, then repeat, then lane. After writing it, ask [Results.Err].
func (r *Results) Raw(ctx context.Context) report.Report { return &rawReport{r, ctx} }

// A rawReport reads the jobs from the database as it is written.
type rawReport struct {
	*Results
	ctx context.Context
}

func jobRow(sweep, labels []report.Cell, repeat int64, record []report.Cell) []report.Cell {
	row := appendCells(append(make([]report.Cell, 0, len(sweep)+len(labels)+1+len(record)), sweep...), labels, store.LanePrefix)
	row = append(row, report.Cell{Name: "repeat", Text: report.Int(repeat), Plain: true})
	return appendCells(row, record, store.JobPrefix)
}

func (r *rawReport) rows(yield func([]report.Cell) bool) {
	r.recordError(r.db.EachJob(r.ctx, func(sweep, labels []report.Cell, repeat int64, record []report.Cell) error {
		return stopUnless(yield(jobRow(sweep, labels, repeat, record)))
	}))
}

func (r *rawReport) Text() []report.Table {
	return []report.Table{report.Tabulate(func(yield func([]report.Cell) bool) {
		r.rows(func(row []report.Cell) bool {
			for i := range row {
				row[i].Text = input.Line(row[i].Text)
			}
			return yield(row)
		})
	})}
}

func (r *rawReport) CSV() report.Table { return report.Tabulate(r.rows) }

func (r *rawReport) JSON() report.Object {
	return r.headingJSON().With("rows", report.List(func(yield func(any) bool) {
		r.rows(func(row []report.Cell) bool {
			o := make(report.Object, len(row))
			for i, cell := range row {
				o[i].Key = cell.Name
				switch {
				case !cell.Plain:
					o[i].Value = cell.Text
				case cell.Text != "":
					o[i].Value = json.RawMessage(cell.Text)
				}
			}
			return yield(o)
		})
	}))
}

// Browse returns up to count rows of [Results.Raw], after skipping some, from
// the points whose sweep is wanted. A job that is skipped is never decoded.
func (r *Results) Browse(ctx context.Context, wanted func(sweep string) bool, skip, count int) (report.Table, error) {
	var rows [][]report.Cell
	err := r.db.Points(ctx, func(p store.Point) error {
		if !wanted(p.Sweep) {
			return nil
		}
		return r.db.Records(ctx, p, func(lane int, repeat int64, record []byte) error {
			skip--
			if skip >= 0 {
				return nil
			}
			if lane >= len(p.Lanes) {
				return r.db.Damaged(errors.New("a job has no lane"))
			}
			rows = append(rows, jobRow(report.Flatten([]byte(p.Sweep)), report.Flatten([]byte(p.Lanes[lane].Labels)), repeat, report.Flatten(record)))
			return stopUnless(len(rows) < count)
		})
	})
	if errors.Is(err, errStop) {
		err = nil
	}
	return report.Tabulate(slices.Values(rows)), err
}

// appendCells adds cells to a row, with a prefix for those whose names are taken.
// It leaves out a lane's label that only repeats a swept setting.
func appendCells(row, more []report.Cell, prefix string) []report.Cell {
	before := row
cells:
	for _, cell := range more {
		for _, earlier := range before {
			if earlier.Name == cell.Name {
				if prefix == store.LanePrefix && earlier.Text == cell.Text {
					continue cells
				}
				cell.Name = prefix + cell.Name
			}
		}
		row = append(row, cell)
	}
	return row
}

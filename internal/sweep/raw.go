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
func (r *Results) Raw(ctx context.Context) report.Report { return &raw{r, ctx} }

type raw struct {
	*Results
	ctx context.Context
}

// eachJob passes on each job's cells: those that say which it is, and those of its record.
func eachJob(ctx context.Context, db *store.DB, f func(sweep, labels []report.Cell, repeat int64, record []report.Cell) error) error {
	return db.Points(ctx, func(p store.Point) error {
		sweep, labels := report.Flatten([]byte(p.Sweep)), make([][]report.Cell, len(p.Lanes))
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

func jobRow(sweep, labels []report.Cell, repeat int64, record []report.Cell) []report.Cell {
	row := extend(append(make([]report.Cell, 0, len(sweep)+len(labels)+1+len(record)), sweep...), labels, laneMark)
	row = append(row, report.Cell{Name: "repeat", Text: report.Int(repeat), Plain: true})
	return extend(row, record, "job_")
}

func (r *raw) rows(yield func([]report.Cell) bool) {
	r.meet(eachJob(r.ctx, r.db, func(sweep, labels []report.Cell, repeat int64, record []report.Cell) error {
		return goOn(yield(jobRow(sweep, labels, repeat, record)))
	}))
}

func (r *raw) Text() []report.Table {
	return []report.Table{tabulate("", func(yield func([]report.Cell) bool) {
		r.rows(func(row []report.Cell) bool {
			for i := range row {
				row[i].Text = input.Line(row[i].Text)
			}
			return yield(row)
		})
	})}
}

func (r *raw) CSV() report.Table { return tabulate("", r.rows) }

func (r *raw) JSON() report.Object {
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

// tidySample is how many jobs show which columns the view needs.
const tidySample = 2000

// setTidy gives the database a view with a column for each of the usual cells of a job.
func setTidy(db *store.DB) error {
	var columns []store.Column
	add := func(from, mark string, cells []report.Cell) {
		for _, cell := range cells {
			c := store.Column{Name: cell.Name, From: from, Path: cell.Path}
			taken := func(other store.Column) bool { return input.Fold(other.Name) == input.Fold(c.Name) }
			if slices.ContainsFunc(columns, func(other store.Column) bool { return other.From == from && other.Path == c.Path }) {
				continue
			}
			if slices.ContainsFunc(columns, taken) {
				c.Name = mark + c.Name
			}
			if !slices.ContainsFunc(columns, taken) && len(columns) < 1000 {
				columns = append(columns, c)
			}
		}
	}
	jobs := 0
	err := eachJob(context.Background(), db, func(sweep, labels []report.Cell, _ int64, record []report.Cell) error {
		add("sweep", "", sweep)
		add("labels", laneMark, labels)
		add("repeat", "job_", []report.Cell{{Name: "repeat"}})
		add("record", "job_", record)
		jobs++
		return goOn(jobs < tidySample)
	})
	if err != nil && !errors.Is(err, errEnough) || jobs == 0 {
		return err
	}
	return db.SetTidy(columns)
}

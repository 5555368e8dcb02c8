package sweep

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

// A Preview is the jobs that a run would play. It is a report.
type Preview struct {
	study  *Definition
	points []pointCount
	total  pointCount
	probed *point
	// Seconds estimates the time for those that are left, on one thread. It is too low if Cut is set.
	Seconds float64
	Cut     bool
}

type pointCount struct{ lanes, repeats, jobs, done int64 }

// NewPreview checks a study and counts its jobs. It plays a few of them to time them, and writes nothing.
func NewPreview(ctx context.Context, s *Definition, path string, shard Shard, rt experiment.Runtime) (*Preview, error) {
	rt = forPoints(rt)
	if err := s.settleSeed(ctx, path, shard); err != nil {
		return nil, err
	}
	var db *store.DB
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if db, err = store.Read(ctx, path); err != nil {
			return nil, err
		}
		defer db.Close()
		held, err := db.Experiment(ctx)
		if err := cmp.Or(err, s.fits(held, path, shard)); err != nil {
			return nil, err
		}
	}
	v := &Preview{study: s}
	_, err := s.survey(ctx, rt, func(p store.Point) error {
		c := pointCount{lanes: int64(len(p.Lanes)), repeats: p.Repeats}
		for _, l := range p.Lanes {
			c.jobs += shard.jobs(dealOf(l.Key), p.Repeats)
			if db != nil {
				done, err := db.DoneOf(ctx, l.Key, p.Repeats)
				c.done += done
				if err != nil {
					return err
				}
			}
		}
		c.done = min(c.done, c.jobs)
		v.points, v.total.jobs, v.total.done = append(v.points, c), v.total.jobs+c.jobs, v.total.done+c.done
		return nil
	})
	if err != nil {
		return nil, err
	}
	return v, v.estimate(ctx, rt)
}

func (v *Preview) row(id int) report.Object {
	c := v.points[id]
	return sweep(v.study.at(int64(id))).With("lanes", c.lanes).With("repeats", c.repeats).With("jobs", c.jobs).With("done", c.done)
}

// CSV makes Preview a report.
func (v *Preview) CSV() report.Table {
	return tabulate("", func(yield func([]report.Cell) bool) {
		for id := range v.points {
			if object, _ := report.Marshal(v.row(id)); !yield(report.Flatten(object)) {
				return
			}
		}
	})
}

// Text makes Preview a report.
func (v *Preview) Text() []report.Table {
	return []report.Table{v.CSV(), report.Paragraph(fmt.Sprintf("%s at %s: %d done, %d to run",
		report.Count(v.total.jobs, "job"), report.Count(len(v.points), "point"), v.total.done, v.total.jobs-v.total.done))}
}

// JSON makes Preview a report.
func (v *Preview) JSON() report.Object {
	return report.Object{}.With("jobs", v.total.jobs).With("done", v.total.done).With("points", report.ListOf(len(v.points), v.row))
}

// Left counts the jobs that a run would play.
func (v *Preview) Left() int64 { return v.total.jobs - v.total.done }

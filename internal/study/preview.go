package study

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/store"
)

// A Preview is the jobs that a run would play. It is a report.
type Preview struct {
	study  *Study
	points []pointCount
	total  pointCount
	// Seconds estimates the time for those that are left, on one thread. It is too low if Cut is set.
	Seconds float64
	Cut     bool
}

type pointCount struct{ lanes, repeats, jobs, done int64 }

// NewPreview checks a study and counts its jobs. It plays a few of them to time them, and writes nothing.
func NewPreview(ctx context.Context, s *Study, path string, shard Shard, rt experiment.Runtime) (*Preview, error) {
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
	}
	v := &Preview{study: s}
	_, err := s.survey(ctx, rt, func(p store.Point) error {
		c := pointCount{lanes: int64(len(p.Lanes)), repeats: p.Repeats}
		for _, l := range p.Lanes {
			if c.jobs += shard.jobs(dealOf(l.Key), p.Repeats); db != nil {
				done, err := db.DoneOf(ctx, l.Key, p.Repeats)
				if c.done += done; err != nil {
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

const (
	probes     = 12
	probeTime  = 40 * time.Millisecond
	probeLimit = time.Second
	// allProbes ends the timing early, for jobs that are slow to start.
	allProbes = 3 * time.Second
)

// estimate times jobs picked evenly from those that are left.
func (v *Preview) estimate(ctx context.Context, rt experiment.Runtime) error {
	left, sum, n := v.total.jobs-v.total.done, 0.0, 0
	for began := time.Now(); left > 0 && n < probes && time.Since(began) < allProbes; n++ {
		// Multiples of the golden ratio are spread evenly however many there are.
		fraction := float64(uint32(n+1)*0x9e3779b9) / (1 << 32)
		job, id := int64(fraction*float64(left)), 0
		for ; job >= v.points[id].jobs-v.points[id].done; id++ {
			job -= v.points[id].jobs - v.points[id].done
		}
		c := v.points[id]
		seconds, err := v.probe(ctx, rt, int64(id), int(float64(job)/float64(c.jobs-c.done)*float64(c.lanes)))
		if sum += seconds; err != nil {
			return err
		}
	}
	v.Seconds = sum / float64(max(1, n)) * float64(left)
	return nil
}

// probe returns the seconds that one of a lane's jobs takes. It times a short form of a long job, and several of a short one.
func (v *Preview) probe(ctx context.Context, rt experiment.Runtime, id int64, lane int) (float64, error) {
	s := v.study
	length, full := s.kind().Length, 1
	for _, one := range s.kind().New().Settings() {
		if one.Name == length {
			full, _ = strconv.Atoi(one.String())
		}
	}
	for _, a := range slices.Concat(s.Settings, s.at(id)) {
		if a.Name == length {
			full, _ = exact.ParseInt(a.Values[0][0], 0, maxRepeats)
		}
	}
	var before, beforeLength float64
	for short, count := min(full, 4), int64(1); ; {
		overrides := map[string]string{}
		if short < full {
			overrides[length], overrides["burn-in"] = strconv.Itoa(short), "0"
		}
		p, err := s.plan(ctx, rt, id, overrides)
		if err != nil {
			return 0, err
		}
		count = min(count, p.design.Repeats)
		batch := experiment.Batch{Lane: min(lane, len(p.design.Lanes)-1), Count: count, Threads: 1, Keep: p.keep}
		took, cut, err := timeBatch(ctx, p, batch)
		if err == nil && !cut && count == 1 { // the first may have had tables to build
			took, cut, err = timeBatch(ctx, p, batch)
		}
		if v.Cut = v.Cut || cut; err != nil {
			return 0, err
		}
		switch each := took.Seconds() / float64(count); {
		case short < full && !cut && (took < probeTime || beforeLength == 0):
			before, beforeLength, short = each, float64(short), min(full, 4*short)
		case short < full && !cut: // what does not grow with the length counts once
			return each + max(each-before, each/4)/(float64(short)-beforeLength)*float64(full-short), nil
		case took < probeTime && count < p.design.Repeats:
			count *= 8
		default:
			return each * float64(max(1, full)) / float64(max(1, short)), nil
		}
	}
}

func timeBatch(ctx context.Context, p *point, batch experiment.Batch) (took time.Duration, cut bool, err error) {
	limited, cancel := context.WithTimeout(ctx, probeLimit)
	defer cancel()
	began := time.Now()
	err = contained(func() error { return p.plan.Play(limited, batch, func(experiment.Outcome) error { return nil }) })
	if limited.Err() != nil {
		return time.Since(began), true, ctx.Err()
	}
	return time.Since(began), false, err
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

package sweep

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
)

// A Preview is a report on the jobs that a run would play.
type Preview struct {
	definition *Definition
	points     []pointCount
	total      pointCount
	probed     *point
	// Seconds estimates the time for those that are left, on one thread. It is too low if Cut is set.
	Seconds float64
	Cut     bool
}

// A pointCount holds the size of a point, and how many of its jobs are done.
type pointCount struct{ lanes, repeats, jobs, done int64 }

// NewPreview checks a sweep and counts its jobs. It plays a few of them to time them, and writes nothing.
func NewPreview(ctx context.Context, s *Definition, path string, shard Shard, rt experiment.Runtime) (*Preview, error) {
	rt = withUniqueNotes(rt)
	if err := s.chooseSeed(ctx, path, shard); err != nil {
		return nil, err
	}
	var db *store.DB
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		if db, err = store.Read(ctx, path); err != nil {
			return nil, err
		}
		defer db.Close()
		held, err := db.Experiment(ctx)
		if err := cmp.Or(err, s.checkDatabase(held, path, shard)); err != nil {
			return nil, err
		}
	}
	v := &Preview{definition: s}
	err := s.planAll(ctx, rt, func(p plannedPoint) error {
		c := pointCount{lanes: int64(len(p.Lanes)), repeats: p.Repeats}
		for _, l := range p.Lanes {
			c.jobs += shard.jobs(assignmentOf(l.Key), p.Repeats)
			if db != nil {
				done, err := db.CountDone(ctx, l.Key, p.Repeats)
				c.done += done
				if err != nil {
					return err
				}
			}
		}
		c.done = min(c.done, c.jobs)
		v.points = append(v.points, c)
		v.total.jobs += c.jobs
		v.total.done += c.done
		return nil
	})
	if err != nil {
		return nil, err
	}
	return v, v.estimate(ctx, rt)
}

func (v *Preview) row(id int) report.Object {
	c := v.points[id]
	return sweptObject(v.definition.at(int64(id))).With("lanes", c.lanes).With("repeats", c.repeats).With("jobs", c.jobs).With("done", c.done)
}

// CSV makes Preview a report.
func (v *Preview) CSV() report.Table {
	return report.Tabulate(func(yield func([]report.Cell) bool) {
		for id := range v.points {
			object, _ := report.Marshal(v.row(id))
			if !yield(report.Flatten(object)) {
				return
			}
		}
	})
}

// Text makes Preview a report.
func (v *Preview) Text() []report.Table {
	return []report.Table{v.CSV(), report.Paragraph(fmt.Sprintf("%s at %s: %d done, %d to run",
		report.Count(v.total.jobs, "job"), report.Count(len(v.points), "point"), v.total.done, v.Left()))}
}

// JSON makes Preview a report.
func (v *Preview) JSON() report.Object {
	return report.Object{}.With("jobs", v.total.jobs).With("done", v.total.done).With("points", report.ListOf(len(v.points), v.row))
}

// Left counts the jobs that a run would play.
func (v *Preview) Left() int64 { return v.total.jobs - v.total.done }

const (
	probes     = 12
	probeTime  = 40 * time.Millisecond
	probeLimit = time.Second
	// allProbes ends the timing early, for jobs that are slow to start.
	allProbes = 3 * time.Second
)

// estimate times jobs picked evenly from those that are left.
func (v *Preview) estimate(ctx context.Context, rt experiment.Runtime) error {
	left, sum, n := v.Left(), 0.0, 0
	for began := time.Now(); left > 0 && n < probes && time.Since(began) < allProbes; n++ {
		// Multiples of the golden ratio are spread evenly however many there are.
		fraction := float64(uint32(n+1)*0x9e3779b9) / (1 << 32)
		job, id := int64(fraction*float64(left)), 0
		for ; job >= v.points[id].jobs-v.points[id].done; id++ {
			job -= v.points[id].jobs - v.points[id].done
		}
		c := v.points[id]
		seconds, err := v.probe(ctx, rt, int64(id), int(float64(job)/float64(c.jobs-c.done)*float64(c.lanes)))
		sum += seconds
		if err != nil {
			return err
		}
	}
	v.Seconds = sum / float64(max(1, n)) * float64(left)
	return nil
}

// probe returns the seconds that one of a lane's jobs takes. It times a short form of a long job, and several of a short one.
func (v *Preview) probe(ctx context.Context, rt experiment.Runtime, id int64, lane int) (float64, error) {
	s := v.definition
	length, full := s.command().Length, 1
	for _, one := range s.command().settings() {
		if one.Name == length {
			full, _ = strconv.Atoi(one.String())
		}
	}
	for _, a := range slices.Concat(s.Settings, s.at(id)) {
		if a.Name == length {
			full, _ = num.ParseInt(a.Values[0][0], 0, maxRepeats)
		}
	}
	if s.HasPrograms() {
		return v.probePrograms(ctx, rt, id, lane)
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
		count = min(count, p.jobs.Repeats)
		batch := experiment.Batch{Lane: min(lane, len(p.jobs.Lanes)-1), Count: count, Threads: 1, Keep: p.keep}
		took, _, cut, err := timeBatch(ctx, p, batch, probeLimit)
		if err == nil && !cut && count == 1 { // the first may have had tables to build
			took, _, cut, err = timeBatch(ctx, p, batch, probeLimit)
		}
		v.Cut = v.Cut || cut
		if err != nil {
			return 0, err
		}
		switch each := took.Seconds() / float64(count); {
		case short < full && !cut && (took < probeTime || beforeLength == 0):
			before, beforeLength = each, float64(short)
			short = min(full, 4*short)
		case short < full && !cut: // what does not grow with the length counts once
			return each + max(each-before, each/4)/(float64(short)-beforeLength)*float64(full-short), nil
		case took < probeTime && count < p.jobs.Repeats:
			count *= 8
		default:
			return each * float64(max(1, full)) / float64(max(1, short)), nil
		}
	}
}

// probePrograms times a block of whole jobs, since starting a program may cost more than playing.
func (v *Preview) probePrograms(ctx context.Context, rt experiment.Runtime, id int64, lane int) (float64, error) {
	if v.probed == nil || v.probed.id != id {
		p, err := v.definition.plan(ctx, rt, id, nil)
		if err == nil { // this compiles the programs
			_, _, _, err = timeBatch(ctx, p, experiment.Batch{Count: 1, Threads: 1}, 10*probeLimit)
		}
		v.probed = p
		if err != nil {
			return 0, err
		}
	}
	p := v.probed
	batch := experiment.Batch{Lane: min(lane, len(p.jobs.Lanes)-1), Count: min(tournament.ProcessGames, p.jobs.Repeats), Threads: 1, Keep: p.keep}
	took, done, _, err := timeBatch(ctx, p, batch, 2*probeLimit)
	v.Cut = v.Cut || done == 0
	return took.Seconds() / float64(max(1, done)), err
}

func timeBatch(ctx context.Context, p *point, batch experiment.Batch, limit time.Duration) (took time.Duration, done int, cut bool, err error) {
	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began := time.Now()
	err = parallel.Contain(func() error {
		return p.plan.Play(limited, batch, func(experiment.Outcome) error { done++; return nil })
	})
	cut = limited.Err() != nil
	if cut {
		err = ctx.Err()
	}
	return time.Since(began), done, cut, err
}

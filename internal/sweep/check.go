package sweep

import (
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"sync"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/sweep/store"
)

// manyPoints take long enough to plan that the user should see it.
const manyPoints = 20_000

// planAll plans every point, and so finds any mistake in the sweep. It passes the points on in order.
func (s *Definition) planAll(ctx context.Context, rt experiment.Runtime, f func(plannedPoint) error) error {
	var progress experiment.Monitor = experiment.Silent{}
	if m, ok := rt.Monitor.(*uniqueNotes); ok && s.Points() >= manyPoints {
		progress = m.to
	}
	progress.Begin(s.Points(), "points planned")
	defer progress.End(0, "")
	lanes := 0
	return parallel.Ordered(ctx, rt.Threads, s.Points(), func(ctx context.Context, _ int, id int64) (out plannedPoint, _ error) {
		p, err := s.plan(ctx, rt, id, nil)
		if err != nil {
			return out, err
		}
		out.Point, err = s.toStored(p)
		out.named = p.named
		if s.Points() <= int64(cachedPlans(rt)) {
			out.plan = p
		}
		return out, err
	}, func(_ int64, p plannedPoint) error {
		progress.Advance(1)
		lanes += len(p.Lanes)
		if lanes > maxLanes {
			return input.Place{Source: s.path}.Errorf("the sweep is past the limit of %d lanes (points times pairings or entrants); split it into several files", maxLanes)
		}
		return f(p)
	})
}

// A plannedPoint is a point as the database keeps it, with the games and agents that it names.
type plannedPoint struct {
	store.Point
	named map[string]bool
	// plan is nil unless an executor has room for the plans of the whole sweep.
	plan *point
}

// A checkedSweep is a sweep whose every point has been planned, and is ready to be stored.
type checkedSweep struct {
	digest string
	lanes  int
	// named holds the names of games and agents that are no files.
	named map[string]bool
	// A few points wait in held, with their plans. Many wait in packed, as deflated gobs.
	held   []plannedPoint
	packed bytes.Buffer
}

// check plans every point once, and touches no database.
func (s *Definition) check(ctx context.Context, rt experiment.Runtime) (*checkedSweep, error) {
	c := &checkedSweep{named: map[string]bool{}}
	sum := sha256.New()
	packer, _ := flate.NewWriter(&c.packed, flate.BestSpeed) // only a bad level fails
	encoder := gob.NewEncoder(packer)
	err := s.planAll(ctx, rt, func(p plannedPoint) error {
		c.lanes += len(p.Lanes)
		fmt.Fprintln(sum, p.Sweep, p.Repeats, p.Metadata)
		for _, l := range p.Lanes {
			sum.Write(l.Key)
		}
		maps.Copy(c.named, p.named)
		if p.plan == nil {
			return encoder.Encode(p.Point)
		}
		c.held = append(c.held, p)
		return nil
	})
	c.digest = hex.EncodeToString(sum.Sum(nil))
	return c, cmp.Or(err, packer.Close())
}

// eachPoint passes on the points in order. It can be called only once.
func (c *checkedSweep) eachPoint(ctx context.Context, f func(store.Point) error) error {
	for _, p := range c.held {
		if err := f(p.Point); err != nil {
			return err
		}
	}
	decoder := gob.NewDecoder(flate.NewReader(&c.packed))
	for ctx.Err() == nil {
		var p store.Point
		err := decoder.Decode(&p)
		if err == io.EOF {
			return nil
		}
		if err == nil {
			err = f(p)
		}
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// mostNotes bounds the remarks that are passed on, since each point of a sweep, or any stranger on the network, may cause one.
const mostNotes = 100

// OnceEach returns a function that passes on each remark once, and only so many. It is safe for concurrent use.
func OnceEach(note func(string)) func(string) {
	var mu sync.Mutex
	said := map[string]bool{}
	return func(text string) {
		mu.Lock()
		defer mu.Unlock()
		if !said[text] && len(said) < mostNotes {
			said[text] = true
			note(text)
		}
	}
}

// A uniqueNotes is the monitor of points. It passes on each remark once, and none of their progress.
type uniqueNotes struct {
	experiment.Silent
	to   experiment.Monitor
	note func(string)
}

func (m *uniqueNotes) Note(text string) { m.note(text) }

func withUniqueNotes(rt experiment.Runtime) experiment.Runtime {
	if _, already := rt.Monitor.(*uniqueNotes); !already {
		rt.Monitor = &uniqueNotes{to: rt.Monitor, note: OnceEach(rt.Monitor.Note)}
	}
	return rt
}

package sweep

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"sync"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/sweep/store"
)

// manyPoints take long enough to plan that the user should see it.
const manyPoints = 20_000

// walk plans every point, and passes them on in order.
func (s *Definition) walk(ctx context.Context, rt experiment.Runtime, f func(p store.Point, named []string) error) error {
	type planned struct {
		store.Point
		named []string
	}
	var progress experiment.Monitor = experiment.Silent{}
	if m, ok := rt.Monitor.(*onceEach); ok && s.Points() >= manyPoints {
		progress = m.to
	}
	progress.Begin(s.Points(), "points planned")
	defer progress.End(0, "")
	return parallel.Ordered(ctx, rt.Threads, s.Points(), func(ctx context.Context, _ int, id int64) (out planned, _ error) {
		p, err := s.plan(ctx, rt, id, nil)
		if err == nil {
			out.Point, err = s.stored(p)
			out.named = p.named
		}
		return out, err
	}, func(_ int64, p planned) error {
		progress.Advance(1)
		return f(p.Point, p.named)
	})
}

// A survey is what is learnt from checking every point.
type survey struct {
	digest string
	lanes  int
	// named holds the names of games and agents that are no files.
	named map[string]bool
	// only is the point of a study with no sweep, which then need not be planned again to be stored.
	only *store.Point
}

// survey finds any fault in the study. It shows each point to see, unless that is nil.
func (s *Definition) survey(ctx context.Context, rt experiment.Runtime, see func(store.Point) error) (*survey, error) {
	v, sum := &survey{named: map[string]bool{}}, sha256.New()
	err := s.walk(ctx, rt, func(p store.Point, named []string) error {
		v.lanes += len(p.Lanes)
		if v.lanes > maxLanes {
			return input.Place{Source: s.path}.Errorf("the sweep is past the limit of %d lanes (points times pairings or entrants); split it into several files", maxLanes)
		}
		fmt.Fprintln(sum, p.Sweep, p.Repeats, p.Metadata)
		for _, l := range p.Lanes {
			sum.Write(l.Key)
		}
		for _, name := range named {
			v.named[name] = true
		}
		if s.Points() == 1 {
			v.only = &p
		}
		if see == nil {
			return nil
		}
		return see(p)
	})
	v.digest = hex.EncodeToString(sum.Sum(nil))
	return v, err
}

// mostNotes bounds the remarks of a sweep, whose points may each have one.
const mostNotes = 50

// onceEach passes on each remark once, and keeps a point's own progress to itself.
type onceEach struct {
	experiment.Silent
	to   experiment.Monitor
	mu   sync.Mutex
	said map[string]bool
}

func forPoints(rt experiment.Runtime) experiment.Runtime {
	if _, already := rt.Monitor.(*onceEach); !already {
		rt.Monitor = &onceEach{to: rt.Monitor, said: map[string]bool{}}
	}
	return rt
}

func (m *onceEach) Note(text string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.said[text] && len(m.said) < mostNotes {
		m.said[text] = true
		m.to.Note(text)
	}
}

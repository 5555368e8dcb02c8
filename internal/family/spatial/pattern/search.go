package pattern

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/random"
)

// MaxBox is the side of the largest square of starts, whose cells fill a word.
const MaxBox = 8

const (
	startsPerJob = 1024
	// maxRemembered bounds the shapes that a thread keeps, to save sorting them out again.
	maxRemembered = 1 << 16
)

// Starts are the patterns that a search begins with: all that fit in a square of
// side Box if there are at most Most, or else Most random ones.
type Starts struct {
	Box  int
	Most int64
	Seed random.Seed
}

// Exhaustive reports whether the starts are all that fit.
func (s Starts) Exhaustive() bool { return s.Box < MaxBox && 1<<(s.Box*s.Box) <= s.Most }

// Count returns the number of starts.
func (s Starts) Count() int64 {
	if s.Exhaustive() {
		return 1 << (s.Box * s.Box)
	}
	return s.Most
}

// start returns the square whose cells, in reading order, are the bits of a word.
func (s Starts) start(cells uint64) Pattern {
	var rows [MaxBox]uint64
	for y := range s.Box {
		rows[y] = cells >> (y * s.Box) & (1<<s.Box - 1)
	}
	return Pattern{Width: s.Box, Height: s.Box, words: rows[:s.Box]}.trimmed(nil)
}

// A Discovery is an object that cannot be divided, in its standard form.
type Discovery struct {
	Cycle
	// Interval is the values of b for which it goes through the same phases.
	Interval Interval
	// Starts counts those that led to it.
	Starts int64
}

// Search returns the walkers and oscillators that arise from some starts:
// walkers first, and then the smallest first. advance is told of starts as they are done.
func Search(ctx context.Context, rule Rule, starts Starts, limits Limits, threads int, advance func(starts int64)) ([]Discovery, error) {
	classes, symmetric := newRuleClasses(rule), rule.symmetric()
	searchers := make([]*searcher, max(1, threads))
	all := discoveries{}
	err := parallel.Ordered(ctx, threads, (starts.Count()+startsPerJob-1)/startsPerJob, func(ctx context.Context, thread int, job int64) (discoveries, error) {
		if searchers[thread] == nil {
			searchers[thread] = &searcher{automaton: classes.automata[classes.class(rule.B)], limits: limits, byStart: memo{}, byPiece: memo{}}
		}
		draws := starts.Seed.Derive("figure", "starts").Stream()
		draws.Skip(uint64(job * startsPerJob))
		found, end := discoveries{}, min((job+1)*startsPerJob, starts.Count())
		for i := job * startsPerJob; i < end && ctx.Err() == nil; i++ {
			if !starts.Exhaustive() {
				searchers[thread].try(starts.start(draws.Uint64()), 1, found)
			} else if f := starts.start(uint64(i)); !f.empty() && f.X == 0 && f.Y == 0 {
				// One pattern stands for all its places in the square, and perhaps for its images.
				if n := (starts.Box - f.Width + 1) * (starts.Box - f.Height + 1) * images(f, symmetric); n > 0 {
					searchers[thread].try(f, int64(n), found)
				}
			}
		}
		advance(end - job*startsPerJob)
		return found, ctx.Err()
	}, func(_ int64, found discoveries) error {
		for _, find := range found {
			all.add(find.Cycle, find.Starts)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	finds := slices.SortedFunc(maps.Values(all), compareDiscoveries)
	for i, find := range finds {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		same := classes.fullRange()
		same.requireCycle(find.Cycle)
		finds[i].Interval = same.interval()
	}
	return finds, nil
}

// images returns the number of different images that f stands for, which is 0
// if another stands for it.
func images(f Pattern, symmetric bool) int {
	if !symmetric {
		return 1
	}
	same := 1
	for sym := symmetry(1); sym < symmetries; sym++ {
		switch compareShapes(sym.pattern(f), f) {
		case -1:
			return 0
		case 0:
			same++
		}
	}
	return symmetries / same
}

func compareDiscoveries(f, g Discovery) int {
	return cmp.Or(-cmp.Compare(min(1, f.Shift.length()), min(1, g.Shift.length())),
		cmp.Compare(f.Phases[0].Cells(), g.Phases[0].Cells()), cmp.Compare(f.Period(), g.Period()), compareShapes(f.Phases[0], g.Phases[0]))
}

// A discoveries map holds each discovery by the key of its first phase.
type discoveries map[string]Discovery

func (t discoveries) add(c Cycle, starts int64) {
	key := c.Phases[0].key()
	t[key] = Discovery{Cycle: c, Starts: t[key].Starts + starts}
}

// A searcher is one thread of a search.
type searcher struct {
	*automaton
	limits  Limits
	scratch scratch
	byStart memo // of starts, after their head start
	byPiece memo
}

// headStart is the number of steps after which most starts have become the same as some other.
const headStart = 2

// try tallies the objects that a start leaves. Even one that grows may have thrown some off.
func (s *searcher) try(f Pattern, weight int64, found discoveries) {
	for range headStart {
		f = s.step(f, &s.scratch)
	}
	for _, c := range s.byStart.get(f, s.leftBy) {
		found.add(c, weight)
	}
}

func (s *searcher) leftBy(f Pattern) (objects []Cycle) {
	for _, piece := range s.run(f.clone(), s.limits, &s.scratch).pieces(reach) {
		if max(piece.Width, piece.Height) > s.limits.Spread {
			continue // the part that grew
		}
		for _, c := range s.byPiece.get(piece, s.objectsIn) {
			if !slices.ContainsFunc(objects, func(d Cycle) bool { return c.Phases[0].sameShape(d.Phases[0]) }) {
				objects = append(objects, c)
			}
		}
	}
	return objects
}

func (s *searcher) objectsIn(piece Pattern) (objects []Cycle) {
	if c, ok := s.cycle(piece, s.limits.Steps, &s.scratch); ok && c.Behavior() != Still {
		for _, object := range s.objects(c, &s.scratch) {
			if object.Behavior() != Still {
				objects = append(objects, s.standard(object, &s.scratch))
			}
		}
	}
	return objects
}

// A memo remembers the objects that come of a shape. They depend on nothing
// else, so what a thread happens to remember never shows in the result.
type memo map[string][]Cycle

func (m memo) get(f Pattern, find func(Pattern) []Cycle) []Cycle {
	key := f.key()
	objects, ok := m[key]
	if !ok {
		if len(m) == maxRemembered {
			clear(m)
		}
		objects = find(f)
		m[key] = objects
	}
	return objects
}

package pattern

import (
	"context"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
)

// A Behavior is what becomes of a pattern.
type Behavior string

// The behaviors. All but the last two are proved.
const (
	Dies       Behavior = "dies"
	Still      Behavior = "still"
	Oscillates Behavior = "oscillates"
	Walks      Behavior = "walks"
	Splits     Behavior = "splits"    // into cycles that part for ever
	Grows      Behavior = "grows"     // past the limit of spread
	Unsettled  Behavior = "unsettled" // at the limit of steps
)

// Proved reports whether the behavior holds for all time, and not only as far as it was followed.
func (b Behavior) Proved() bool { return b != Grows && b != Unsettled }

func periodic(period int, shift Point) Behavior {
	switch {
	case shift != Point{}:
		return Walks
	case period > 1:
		return Oscillates
	}
	return Still
}

// Limits says how far to follow a pattern.
type Limits struct {
	Steps int
	// Spread is how many cells wider or taller than at the start it may become.
	Spread int
}

func (l Limits) outgrown(start, f Pattern) bool {
	return f.Width > start.Width+l.Spread || f.Height > start.Height+l.Spread
}

// Growth is how many cells each side of a pattern's rectangle moved outward in
// the second half of its run. A side that moved inward has a negative number.
type Growth struct {
	Left, Right, Up, Down int
	Steps                 int
}

func edgesOf(f Pattern) Growth {
	return Growth{Left: -f.X, Right: f.X + f.Width, Up: -f.Y, Down: f.Y + f.Height}
}

func (g Growth) since(h Growth, steps int) Growth {
	return Growth{Left: g.Left - h.Left, Right: g.Right - h.Right, Up: g.Up - h.Up, Down: g.Down - h.Down, Steps: steps}
}

// Sides names the sides that moved out at least a quarter as far as the fastest.
func (g Growth) Sides() []string {
	fastest := max(g.Left, g.Right, g.Up, g.Down)
	var sides []string
	for i, cells := range []int{g.Up, g.Down, g.Left, g.Right} {
		if cells > 0 && 4*cells >= fastest {
			sides = append(sides, []string{"up", "down", "left", "right"}[i])
		}
	}
	return sides
}

// Direction puts Sides in words, as in "toward the lower right".
func (g Growth) Direction() string {
	sides := g.Sides()
	switch {
	case len(sides) == 4:
		return "in all directions"
	case len(sides) == 2 && sides[1] != "down" && sides[0] != "left":
		return "toward the " + map[string]string{"up": "upper ", "down": "lower "}[sides[0]] + sides[1]
	}
	return input.List(sides, "and")
}

// An Outcome is what a pattern did under one rule.
type Outcome struct {
	Behavior Behavior
	// Transient is the first step at which a proved behavior holds.
	Transient int
	// Period and Shift are those of a pattern that stands still, oscillates or walks.
	Period int
	Shift  Point
	// Parts are what it splits into: each walker, and then all that stays in place.
	Parts []Cycle
	// Growth is that of a pattern that grows.
	Growth Growth
	// Steps is how long it was followed, and Last is what it then was.
	Steps int
	Last  Pattern
}

// alike reports whether two outcomes have the same behavior, motion and direction.
func (o Outcome) alike(p Outcome) bool {
	sameMotion := func(c, d Cycle) bool { return c.Period() == d.Period() && c.Shift == d.Shift }
	return o.Behavior == p.Behavior && o.Period == p.Period && o.Shift == p.Shift &&
		slices.EqualFunc(o.Parts, p.Parts, sameMotion) && o.Growth.Direction() == p.Growth.Direction()
}

// follow steps a pattern until its behavior is proved or it passes a limit.
func (a *automaton) follow(ctx context.Context, start Pattern, limits Limits, s *scratch) (Outcome, error) {
	seen := map[uint64]int{} // the step at which a hash was last seen
	var edges []Growth
	f := start
	for t := 0; ; t++ {
		if err := ctx.Err(); err != nil {
			return Outcome{}, err
		}
		if f.empty() {
			return Outcome{Behavior: Dies, Transient: t, Steps: t}, nil
		}
		hash := f.hash()
		if before, ok := seen[hash]; ok {
			// Equal hashes prove nothing, so the earlier pattern is made again.
			earlier, err := a.replay(ctx, start, before, func(int, Pattern) {})
			if err != nil {
				return Outcome{}, err
			}
			if earlier.sameShape(f) {
				period, shift := t-before, Point{f.X - earlier.X, f.Y - earlier.Y}
				return Outcome{Behavior: periodic(period, shift), Transient: before, Period: period, Shift: shift, Steps: t, Last: f.clone()}, nil
			}
		}
		seen[hash] = t
		edges = append(edges, edgesOf(f))
		outgrown := limits.outgrown(start, f)
		if last := outgrown || t == limits.Steps; last || t >= firstSplit && t&(t-1) == 0 {
			o := Outcome{Behavior: Unsettled, Steps: t, Last: f.clone()}
			if parts := a.split(ctx, o.Last, min(max(t, firstSplit), maxPartPeriod)); parts != nil {
				return a.dateSplit(ctx, start, o, parts)
			}
			if outgrown {
				o.Behavior, o.Growth = Grows, edges[t].since(edges[t/2], t-t/2)
			}
			if last {
				return o, ctx.Err()
			}
		}
		f = a.step(f, s)
	}
}

// replay shows visit the pattern at each step from 0, and returns the last.
func (a *automaton) replay(ctx context.Context, f Pattern, steps int, visit func(step int, f Pattern)) (Pattern, error) {
	var s scratch
	visit(0, f)
	for t := 1; t <= steps && ctx.Err() == nil; t++ {
		f = a.step(f, &s)
		visit(t, f)
	}
	return f, ctx.Err()
}

// A Result is an outcome, and the values of b for which it holds.
type Result struct {
	Outcome
	// Alike is the interval in which the behavior, period, shift and direction are
	// the same. Identical is the part of it in which every step is the same.
	Alike, Identical Interval
}

// Classify says what becomes of a pattern under a rule.
func Classify(ctx context.Context, f Pattern, rule Rule, limits Limits) (result Result, err error) {
	var s scratch
	classes := newRuleClasses(rule)
	a := classes.automata[classes.class(rule.B)]
	if result.Outcome, err = a.follow(ctx, f, limits, &s); err != nil {
		return result, err
	}
	same, before := classes.fullRange(), f
	_, err = a.replay(ctx, f, result.Steps, func(t int, f Pattern) {
		if t > 0 {
			same.require(before, f)
		}
		before = f
	})
	if err != nil {
		return result, err
	}
	for _, part := range result.Parts {
		same.requireCycle(part)
	}
	ends := [2]int{same.low, same.high}
	for i, way := range []int{-1, 1} {
		for next := ends[i] + way; next >= 0 && next < len(classes.automata); next += way {
			o, err := classes.automata[next].follow(ctx, f, limits, &s)
			if err != nil {
				return result, err
			}
			if !o.alike(result.Outcome) {
				break
			}
			ends[i] = next
		}
	}
	result.Alike, result.Identical = classes.interval(ends[0], ends[1]), same.interval()
	return result, nil
}

// A Range is an interval of b in which a pattern's outcomes are alike. Its
// Outcome is that of the lowest b, but with the latest of the transients.
type Range struct {
	Interval
	Outcome
}

// ClassifyAll says what becomes of a pattern for every b, in order. It ignores the rule's own.
func ClassifyAll(ctx context.Context, f Pattern, rule Rule, limits Limits, threads int) ([]Range, error) {
	classes := newRuleClasses(rule)
	var ranges []Range
	low := 0
	err := parallel.Ordered(ctx, threads, int64(len(classes.automata)), func(ctx context.Context, _ int, class int64) (Outcome, error) {
		return classes.automata[class].follow(ctx, f, limits, new(scratch))
	}, func(class int64, o Outcome) error {
		if len(ranges) == 0 || !o.alike(ranges[len(ranges)-1].Outcome) {
			ranges = append(ranges, Range{Outcome: o})
			low = int(class)
		}
		r := &ranges[len(ranges)-1]
		r.Interval, r.Transient = classes.interval(low, int(class)), max(r.Transient, o.Transient)
		return nil
	})
	return ranges, err
}

package pattern

import (
	"cmp"
	"context"
	"math"
	"slices"
)

const (
	// firstSplit is the first step at which it is worth looking for a split.
	firstSplit = 32
	// maxPartPeriod keeps that look short.
	maxPartPeriod = 256
	// gap is more than reach, so that a walker whose phases come apart is still one piece.
	gap = 2 * reach
)

// split returns the cycles of a pattern if they have different velocities and
// can be proved never to meet. It looks for periods of up to so many steps.
func (a *automaton) split(ctx context.Context, f Pattern, steps int) []Cycle {
	pieces := f.pieces(gap)
	if len(pieces) < 2 {
		return nil
	}
	var s scratch
	var groups [][]Cycle // by velocity
	for _, piece := range pieces {
		c, ok := a.cycle(piece, steps, &s)
		if !ok || ctx.Err() != nil {
			return nil
		}
		i := slices.IndexFunc(groups, func(g []Cycle) bool { return g[0].sameVelocity(c) })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], c)
	}
	if len(groups) < 2 {
		return nil
	}
	// Pieces that keep their distance might still touch in some phase, so each group is tried as one.
	var cycles []Cycle
	for _, group := range groups {
		var first []Pattern
		for _, c := range group {
			first = append(first, c.Phases[0])
		}
		c, ok := a.cycle(union(first...), steps, &s)
		if !ok || slices.ContainsFunc(cycles, func(d Cycle) bool { return !c.leaves(d) && !d.leaves(c) }) {
			return nil
		}
		cycles = append(cycles, c)
	}
	return cycles
}

func (c Cycle) sameVelocity(d Cycle) bool {
	return c.Shift.X*d.Period() == d.Shift.X*c.Period() && c.Shift.Y*d.Period() == d.Shift.Y*c.Period()
}

// leaves reports whether c is out of reach to the right of d or below it, and will stay so.
func (c Cycle) leaves(d Cycle) bool {
	for _, axis := range []Point{{1, 0}, {0, 1}} {
		near, _, speed := c.track(axis)
		_, far, chase := d.track(axis)
		if speed*d.Period() >= chase*c.Period() && near*d.Period()-far*c.Period() > reach*c.Period()*d.Period() {
			return true
		}
	}
	return false
}

// track bounds a cycle along an axis: at step t its cells lie from
// (low + speed*t) / period to (high + speed*t) / period.
func (c Cycle) track(axis Point) (low, high, speed int) {
	along := func(x, y int) int { return x*axis.X + y*axis.Y }
	low, high, speed = math.MaxInt, math.MinInt, along(c.Shift.X, c.Shift.Y)
	for t, f := range c.Phases {
		low = min(low, along(f.X, f.Y)*c.Period()-speed*t)
		high = max(high, along(f.X+f.Width-1, f.Y+f.Height-1)*c.Period()-speed*t)
	}
	return low, high, speed
}

// dateSplit completes the outcome of a pattern that was found split at its last
// step. The split dates from when it began to be the sum of those cycles.
func (a *automaton) dateSplit(ctx context.Context, start Pattern, o Outcome, cycles []Cycle) (Outcome, error) {
	phases := make([]Pattern, len(cycles))
	_, err := a.replay(ctx, start, o.Steps, func(t int, f Pattern) {
		for i, c := range cycles {
			phases[i] = c.at(t - o.Steps)
		}
		if !union(phases...).equal(f) {
			o.Transient = t + 1
		}
	})
	o.Behavior = Splits
	var s scratch
	for _, c := range cycles {
		if c.Behavior() == Walks {
			o.Parts = append(o.Parts, a.objects(c, &s)...)
		} else {
			o.Parts = append(o.Parts, c)
		}
	}
	slices.SortStableFunc(o.Parts, func(c, d Cycle) int {
		return cmp.Or(-cmp.Compare(min(1, c.Shift.length()), min(1, d.Shift.length())),
			cmp.Compare(c.Shift.Y, d.Shift.Y), cmp.Compare(c.Shift.X, d.Shift.X), cmp.Compare(c.Period(), d.Period()))
	})
	return o, err
}

// length counts king's moves.
func (p Point) length() int { return max(p.X, -p.X, p.Y, -p.Y) }

package pattern

import "context"

// A Fate is what becomes of a figure.
type Fate string

// The fates. All but the last two are proved.
const (
	Dies       Fate = "dies"
	Still      Fate = "still"
	Oscillates Fate = "oscillates"
	Walks      Fate = "walks"
	Splits     Fate = "splits"    // into cycles that part for ever
	Grows      Fate = "grows"     // past the limit of spread
	Unsettled  Fate = "unsettled" // at the limit of steps
)

// Proved reports whether the fate holds for all time, and not only as far as it was followed.
func (f Fate) Proved() bool { return f != Grows && f != Unsettled }

func periodic(period int, shift Point) Fate {
	switch {
	case shift != Point{}:
		return Walks
	case period > 1:
		return Oscillates
	}
	return Still
}

// Limits says how far to follow a figure.
type Limits struct {
	Steps int
	// Spread is how many cells wider or taller than at the start it may become.
	Spread int
}

func (l Limits) outgrown(start, f Figure) bool {
	return f.Width > start.Width+l.Spread || f.Height > start.Height+l.Spread
}

// An Outcome is what a figure did under one rule.
type Outcome struct {
	Fate Fate
	// Transient is the first step at which a proved fate holds.
	Transient int
	// Period and Shift are those of a figure that stands still, oscillates or walks.
	Period int
	Shift  Point
	// Parts are what it splits into: each walker, and then all that stays in place.
	Parts []Cycle
	// Growth is that of a figure that grows.
	Growth Growth
	// Steps is how long it was followed, and Last is what it then was.
	Steps int
	Last  Figure
}

// alike reports whether two outcomes have the same fate, motion and direction.
func (o Outcome) alike(p Outcome) bool {
	if o.Fate != p.Fate || o.Period != p.Period || o.Shift != p.Shift || len(o.Parts) != len(p.Parts) {
		return false
	}
	for i, part := range o.Parts {
		if part.Period() != p.Parts[i].Period() || part.Shift != p.Parts[i].Shift {
			return false
		}
	}
	return o.Growth.Direction() == p.Growth.Direction()
}

// follow steps a figure until its fate is proved or it passes a limit.
func (a *automaton) follow(ctx context.Context, start Figure, limits Limits, s *scratch) (Outcome, error) {
	seen := map[uint64]int{} // the step at which a hash was last seen
	var edges []Growth
	for t, f := 0, start; ; t, f = t+1, a.step(f, s) {
		if err := ctx.Err(); err != nil {
			return Outcome{}, err
		}
		if f.empty() {
			return Outcome{Fate: Dies, Transient: t, Steps: t}, nil
		}
		hash := f.hash()
		if before, ok := seen[hash]; ok {
			// Equal hashes prove nothing, so the earlier figure is made again.
			earlier, err := a.replay(ctx, start, before, func(int, Figure) {})
			if err != nil {
				return Outcome{}, err
			}
			if earlier.sameShape(f) {
				period, shift := t-before, Point{f.X - earlier.X, f.Y - earlier.Y}
				return Outcome{Fate: periodic(period, shift), Transient: before, Period: period, Shift: shift, Steps: t, Last: f.clone()}, nil
			}
		}
		seen[hash], edges = t, append(edges, edgesOf(f))
		outgrown := limits.outgrown(start, f)
		if last := outgrown || t == limits.Steps; last || t >= firstSplit && t&(t-1) == 0 {
			o := Outcome{Fate: Unsettled, Steps: t, Last: f.clone()}
			if parts := a.split(ctx, o.Last, min(max(t, firstSplit), maxPartPeriod)); parts != nil {
				return a.dateSplit(ctx, start, o, parts)
			}
			if outgrown {
				o.Fate, o.Growth = Grows, edges[t].since(edges[t/2], t-t/2)
			}
			if last {
				return o, ctx.Err()
			}
		}
	}
}

// replay shows visit the figure at each step from 0, and returns the last.
func (a *automaton) replay(ctx context.Context, f Figure, steps int, visit func(step int, f Figure)) (Figure, error) {
	var s scratch
	visit(0, f)
	for t := 1; t <= steps && ctx.Err() == nil; t++ {
		f = a.step(f, &s)
		visit(t, f)
	}
	return f, ctx.Err()
}

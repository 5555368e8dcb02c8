package pattern

import (
	"cmp"
	"slices"
)

// A Cycle is a pattern that comes back, perhaps elsewhere.
type Cycle struct {
	// Phases has the pattern at each step of one period.
	Phases []Pattern
	// Shift is how far it moves in a period.
	Shift Point
}

// Period returns the number of steps after which the pattern is back.
func (c Cycle) Period() int { return len(c.Phases) }

// Behavior is [Still], [Oscillates] or [Walks].
func (c Cycle) Behavior() Behavior { return periodic(c.Period(), c.Shift) }

// at returns the pattern at any step, even one before the first.
func (c Cycle) at(step int) Pattern {
	phase := (step%c.Period() + c.Period()) % c.Period()
	turns := (step - phase) / c.Period()
	return c.Phases[phase].moved(turns*c.Shift.X, turns*c.Shift.Y)
}

// run steps a pattern until it is seen to repeat itself or passes a limit, and
// returns a copy of it then. It remembers only the start and the latest step that
// was a power of two, as in Brent's way of finding a cycle.
func (a *automaton) run(start Pattern, limits Limits, s *scratch) Pattern {
	f, mark := start, start
	for t := 1; t <= limits.Steps; t++ {
		if f = a.step(f, s); f.empty() || f.sameShape(start) || f.sameShape(mark) || limits.outgrown(start, f) {
			break
		}
		if t&(t-1) == 0 {
			mark = f.clone()
		}
	}
	return f.clone()
}

// maxCycleSpread is how much a pattern may widen before cycle gives up on its coming back.
const maxCycleSpread = 24

// cycle reports whether a pattern itself comes back within so many steps.
func (a *automaton) cycle(first Pattern, steps int, s *scratch) (Cycle, bool) {
	last := a.run(first, Limits{Steps: steps, Spread: maxCycleSpread}, s)
	if first.empty() || !last.sameShape(first) {
		return Cycle{}, false
	}
	c := Cycle{Phases: []Pattern{first}, Shift: Point{last.X - first.X, last.Y - first.Y}}
	for f := a.step(first, s); !f.sameShape(first); f = a.step(f, s) {
		c.Phases = append(c.Phases, f.clone())
	}
	return c, true
}

// maxIslands bounds the islands of which objects tries every grouping.
const maxIslands = 8

// objects divides a cycle into the smallest that each do alone what they do in it.
func (a *automaton) objects(c Cycle, s *scratch) []Cycle {
	for step, whole := range c.Phases {
		islands := whole.pieces(1)
		if len(islands) == 1 {
			continue
		}
		parts := slices.Concat(whole.pieces(reach), whole.pieces(2), islands)
		if len(islands) <= maxIslands {
			parts = groupings(islands)
		}
		for _, part := range parts {
			if one, other, ok := a.divide(c, step, part, s); ok {
				return append(a.objects(one, s), a.objects(other, s)...)
			}
		}
	}
	return []Cycle{c}
}

// groupings returns one side of each way to divide the islands in two.
func groupings(islands []Pattern) []Pattern {
	all := []Pattern{{}}
	for _, island := range islands[1:] {
		for _, others := range all {
			all = append(all, union(others, island))
		}
	}
	return all[1:]
}

// divide reports whether a part of one phase and the rest of it are cycles that add up to c.
func (a *automaton) divide(c Cycle, step int, part Pattern, s *scratch) (one, other Cycle, ok bool) {
	if one, ok = a.cycle(part, c.Period(), s); !ok {
		return one, other, false
	}
	if other, ok = a.cycle(c.at(step).without(part), c.Period(), s); !ok {
		return one, other, false
	}
	for t := 1; t <= c.Period(); t++ {
		if !union(one.at(t), other.at(t)).equal(c.at(step + t)) {
			return one, other, false
		}
	}
	// Each must be back in its own place in the whole, or the sum might not last.
	return one, other, one.at(c.Period()).equal(part.moved(c.Shift.X, c.Shift.Y)) &&
		other.at(c.Period()).equal(other.at(0).moved(c.Shift.X, c.Shift.Y))
}

// standard returns one form for all of a cycle's phases, places and mirror
// images. An image counts only if the rule takes it through the images of the
// phases, which under ties in reading order it may not.
func (a *automaton) standard(c Cycle, s *scratch) Cycle {
	best, first := c, 0
	for sym := range symmetry(symmetries) {
		image := Cycle{Shift: sym.point(c.Shift)}
		for _, f := range c.Phases {
			image.Phases = append(image.Phases, sym.pattern(f))
		}
		if !a.follows(image, s) {
			continue
		}
		for step, f := range image.Phases {
			// Walkers head right, or else down, and start from their fewest cells.
			if cmp.Or(cmp.Compare(best.Shift.X, image.Shift.X), cmp.Compare(best.Shift.Y, image.Shift.Y),
				cmp.Compare(f.Cells(), best.Phases[first].Cells()), compareShapes(f, best.Phases[first])) < 0 {
				best, first = image, step
			}
		}
	}
	result, origin := Cycle{Shift: best.Shift}, best.Phases[first]
	for t := range best.Period() {
		result.Phases = append(result.Phases, best.at(first+t).moved(-origin.X, -origin.Y))
	}
	return result
}

func (a *automaton) follows(c Cycle, s *scratch) bool {
	for t, f := range c.Phases {
		if !a.step(f, s).equal(c.at(t + 1)) {
			return false
		}
	}
	return true
}

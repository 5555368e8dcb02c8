package player

import "github.com/agon/agon/gather"

// straightLimit is how many sightings of a straight trail in a row make a hunter
// drop it. A sweeper laid it, and cannot be caught from behind.
const straightLimit = 3

// leastOpened is how many cells a step must open to be worth taking.
const leastOpened = 2

// A tracker is how a hunter follows the marks of units that it lacks.
type tracker struct {
	ignored  gather.Set
	straight int // sightings in a row
}

// follow returns the step along a trail that opens most ground, if there is one.
func (n *tracker) follow(v *gather.View, c *chart) (gather.Move, bool) {
	dull := v.Units().Union(n.ignored)
	best, most, ties := gather.Stay, leastOpened, 0
	for place := gather.North; place < gather.NumMoves; place++ {
		if c.stoodOn(place) || v.Marks(place).Minus(dull).Empty() {
			continue
		}
		opened := c.opens(place)
		if opened > most {
			most, ties = opened, 0
		}
		// Ties go by lot. In a fixed order, all would follow a trail the same
		// way, and never meet head-on.
		if opened == most {
			ties++
			if v.Random().IntN(ties) == 0 {
				best = place
			}
		}
	}
	if best == gather.Stay {
		n.straight = 0
		return best, false
	}
	line := straightTrail(v).Minus(dull)
	n.straight++
	if line.Empty() {
		n.straight = 0
	} else if n.straight == straightLimit {
		n.ignored, n.straight = n.ignored.Union(line), 0
	}
	return best, true
}

// straightTrail returns the units that fill the middle row or column of the view.
func straightTrail(v *gather.View) gather.Set {
	row := v.Marks(gather.West).Intersect(v.Marks(gather.East))
	column := v.Marks(gather.North).Intersect(v.Marks(gather.South))
	return row.Union(column).Intersect(v.Marks(gather.Stay))
}

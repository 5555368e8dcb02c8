package champion

import "github.com/agon/agon/gather"

const (
	straightLimit = 2  // sightings in a row of a straight trail, before it is dropped
	ignoreTurns   = 30 // turns for which it is then ignored
	leastOpened   = 2  // cells that a step along a trail must open to be worth taking
)

// A tracker makes use of the marks of units that the player lacks. A random walker
// leaves a tangle and is never far from it, so a tangle is scented on the chart
// for the sweep to comb. A thinner trail is followed, unless it runs straight:
// then whoever laid it is as quick as the player, and cannot be caught from behind.
type tracker struct {
	straight     int // sightings in a row
	ignored      gather.Set
	ignoredUntil int
}

// isTangle reports whether the places that bear a unit look like a random walk.
// Hunters cross their own trails too, but along diagonals, which keep to one colour of a chessboard.
func isTangle(trail places) bool {
	const black = diagonal | antidiagonal
	return trail.count() >= 4 && trail&black != 0 && trail&^black != 0
}

// scent notes on the chart that a unit's marks make a tangle.
func scent(c *chart, unit int, tangle places) {
	for place := range gather.NumMoves {
		if tangle.has(place) {
			for _, cell := range c.around(place) {
				if cell.scent != uint16(unit) {
					cell.scent, cell.combed = uint16(unit), 0
				}
			}
		}
	}
}

// follow returns the step along a trail that opens most ground, if there is one.
func (n *tracker) follow(s *sight, c *chart) (gather.Move, bool) {
	if s.news == 0 {
		n.straight = 0
		return gather.Stay, false
	}
	if s.turn > n.ignoredUntil {
		n.ignored = gather.Set{}
	}
	dull := s.units.Union(n.ignored)
	best, most, ties := gather.Stay, leastOpened, 0
	for place := gather.North; place < gather.NumMoves; place++ {
		if !s.news.has(place) || c.at(c.sheet.Step(c.here, place)).stood || s.marks[place].Minus(dull).Empty() {
			continue
		}
		opened := opens(c, place)
		if opened > most {
			most, ties = opened, 0
		}
		// Ties go by lot, or all would follow a trail the same way and never meet.
		if opened == most {
			ties++
			if s.Random().IntN(ties) == 0 {
				best = place
			}
		}
	}
	var line gather.Set
	for _, p := range [...]places{middleRow, middleColumn, diagonal, antidiagonal} {
		if s.news.covers(p) {
			line = line.Union(s.common(p, &dull))
		}
	}
	n.straight++
	if best == gather.Stay || line.Empty() {
		n.straight = 0
	} else if n.straight == straightLimit {
		n.straight = 0
		n.ignored, n.ignoredUntil = n.ignored.Union(line), s.turn+ignoreTurns
	}
	return best, best != gather.Stay
}

// opens counts the cells in view from a place that have not been seen lately.
func opens(c *chart, place gather.Move) (count int) {
	for _, cell := range c.around(place) {
		if c.age(cell) > c.sheet.L+c.sheet.W {
			count++
		}
	}
	return count
}

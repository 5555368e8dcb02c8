package player

import "github.com/agon/agon/gather"

// leader is the id that a protocol sets apart, and so also that player's unit.
const leader = 1

// A line is a protocol in which the leader draws a straight line and waits at
// its end. The others walk across its direction until they see it, and follow it.
type line struct {
	draw   gather.Move
	length int
	search gather.Move
}

func (l line) Move(v *gather.View) gather.Move {
	if v.ID() == leader {
		if v.Turn() <= l.length {
			return l.draw
		}
		return gather.Stay
	}
	// Take the marked place that is furthest along. At the end that is Stay.
	x, y := l.draw.Delta()
	best, furthest := l.search, -3
	for place := range gather.NumMoves {
		dx, dy := place.Delta()
		if along := dx*x + dy*y; along > furthest && v.Marks(place).Has(leader) {
			best, furthest = place, along
		}
	}
	return best
}

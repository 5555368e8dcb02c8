package champion

import "github.com/agon/agon/gather"

// ruled reports whether one unit fills a row or a column of the view. Those who
// keep to the diagonals never draw that.
func ruled(s *sight) bool {
	if b := s.Board(); min(b.L, b.W) <= 3 {
		return false
	}
	for _, line := range [...][3]gather.Move{
		{gather.NorthWest, gather.North, gather.NorthEast},
		{gather.West, gather.Stay, gather.East},
		{gather.SouthWest, gather.South, gather.SouthEast},
		{gather.NorthWest, gather.West, gather.SouthWest},
		{gather.North, gather.Stay, gather.South},
		{gather.NorthEast, gather.East, gather.SouthEast},
	} {
		if s.marked.has(line[1]) && !s.shared(line[0], line[1], line[2]).Minus(s.units).Empty() {
			return true
		}
	}
	return false
}

// A search is the walk across the leader's line. Searchers keep in step, so
// whoever comes into view is on that line or is a stranger.
type search struct {
	heading gather.Move
	abreast gather.Set // in view from the start
	greeted bool
}

// move returns the next step for a player who sees no line, or false if it has found a stranger.
func (w *search) move(s *sight) (gather.Move, bool) {
	if w.greeted {
		return gather.Stay, false
	}
	for id, place := range s.Others() {
		if s.turn == 1 {
			w.abreast = w.abreast.Union(gather.SetOf(id))
		} else if !w.abreast.Has(id) {
			// From its cell, any line that it is drawing will be in view.
			w.greeted = true
			return place, true
		}
	}
	return w.heading, true
}

// A courtesy keeps two who walk a line head-on from swapping cells: the one who
// is going down waits a turn.
type courtesy struct{ waitedFor int }

func (c *courtesy) step(s *sight, heading gather.Move) gather.Move {
	for id, place := range s.Others() {
		if place == heading {
			if id == c.waitedFor {
				break
			}
			c.waitedFor = id
			return gather.Stay
		}
	}
	return heading
}

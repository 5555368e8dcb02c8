package champion

import "github.com/agon/agon/gather"

// leader is the id that draws the line, and so also the unit that marks it.
const leader = 1

// The directions along the leader's line. Going up, both x and y rise.
const (
	up   = gather.SouthEast
	down = gather.NorthWest
)

// across returns the direction that crosses the line, and is against up along the longer side.
func across(b gather.Board) gather.Move {
	if b.L > b.W {
		return gather.SouthWest
	}
	return gather.NorthEast
}

// reach returns the length of the shortest line that nobody going across can
// miss for ever. Each step cuts two of their paths, and sight adds a cell at each end.
func reach(b gather.Board) int { return max(max(b.L, b.W)/2-2, 0) }

// A rightOfWay keeps two who walk the line head-on from swapping cells: the one
// who is going down waits a turn.
type rightOfWay struct{ waitedFor int }

func (c *rightOfWay) descend(s *sight) gather.Move {
	for id, place := range s.Others() {
		if place != down {
			continue
		}
		if id == c.waitedFor {
			break // it is not coming this way
		}
		c.waitedFor = id
		return gather.Stay
	}
	return down
}

// strange reports whether there are marks in view that a team which keeps to
// the diagonals would not make. The line is the places that bear the leader's unit.
func strange(s *sight, line places) bool {
	for _, ruled := range [...]places{topRow, middleRow, bottomRow, leftColumn, middleColumn, rightColumn} {
		if s.threads(ruled) {
			return true
		}
	}
	// On a narrower board, two coils of the line can be in view at once.
	b := s.Board()
	return line != 0 && min(b.L, b.W) > 4 && crooked(line)
}

// crooked reports whether some places are not all on one line that goes up.
func crooked(p places) bool {
	for _, straight := range [...]places{
		diagonal, both(gather.North, gather.East), both(gather.West, gather.South), 1 << gather.NorthEast, 1 << gather.SouthWest,
	} {
		if straight.covers(p) {
			return false
		}
	}
	return true
}

// A search is the walk across the line. Searchers keep in step, so whoever comes
// into view is either on the line or a stranger.
type search struct {
	abreast gather.Set // the ids in view at the start
	greeted bool
}

// step returns the move of a player who sees no line, or false if it has found a stranger.
func (w *search) step(s *sight, heading gather.Move) (gather.Move, bool) {
	if w.greeted {
		return gather.Stay, false
	}
	for id, place := range s.Others() {
		if s.turn == 1 {
			w.abreast = w.abreast.Union(gather.SetOf(id))
		} else if !w.abreast.Has(id) {
			w.greeted = true
			return place, true // from there, any line that it is on will be in view
		}
	}
	return heading, true
}

package champion

import "github.com/agon/agon/gather"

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

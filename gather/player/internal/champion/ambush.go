package champion

import "github.com/agon/agon/gather"

// An ambush catches a player who sweeps the board in lanes along its longer
// side. It expects them in reading order: east or south, and each after the
// last. So it crosses the lanes until there are no more, and then walks the next
// one backwards, to meet the sweeper head-on.
type ambush struct {
	unit      int // the sweeper's
	until     int // the last turn of the ambush
	restUntil int // so that a wrong guess is not made again at once
	sighted   int // the last turn in which a lane was in view
}

// notice starts an ambush on the second sight in a row of a lane. The trail is the places that bear the unit.
func (a *ambush) notice(s *sight, unit int, trail places) {
	b := s.Board()
	if s.turn <= a.restUntil || b.L >= b.W && !trail.isRow() || b.L < b.W && !trail.isColumn() {
		return
	}
	if a.sighted == s.turn-1 && s.turn > 1 {
		a.unit, a.until = unit, s.turn+b.L+b.W
		a.restUntil = a.until + (b.L+b.W)/2
	}
	a.sighted = s.turn
}

func (a *ambush) move(s *sight) (gather.Move, bool) {
	if s.turn > a.until {
		return gather.Stay, false
	}
	if s.units.Has(a.unit) {
		*a = ambush{}
		return gather.Stay, false
	}
	over, against := gather.SouthWest, gather.West
	if b := s.Board(); b.L < b.W {
		over, against = gather.NorthEast, gather.North
	}
	if s.bearing(a.unit) != 0 {
		return over, true
	}
	return against, true
}

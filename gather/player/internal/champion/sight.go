package champion

import (
	"math/bits"

	"github.com/agon/agon/gather"
)

// A sight is a view, with the answers that several ideas need.
type sight struct {
	*gather.View
	turn    int
	last    gather.Move // that led here
	units   gather.Set
	grown   bool // units did, in the last turn
	marks   [gather.NumMoves]gather.Set
	marked  places     // with any unit
	news    places     // with a unit that the player lacks
	lacking gather.Set // those units
}

func (s *sight) look(v *gather.View) {
	units := v.Units()
	s.View, s.turn, s.units, s.grown = v, v.Turn(), units, units != s.units
	s.marked, s.news, s.lacking = 0, 0, gather.Set{}
	for place := range gather.NumMoves {
		marks := &s.marks[place]
		*marks = v.Marks(place)
		if marks.Empty() {
			continue
		}
		s.marked.add(place)
		if *marks == units {
			continue // the player's own trail, most often
		}
		if lacking := marks.Minus(units); !lacking.Empty() {
			s.news.add(place)
			s.lacking = s.lacking.Union(lacking)
		}
	}
}

// bearing returns the places marked with a unit.
func (s *sight) bearing(unit int) (p places) {
	for place := range gather.NumMoves {
		if s.marked.has(place) && s.marks[place].Has(unit) {
			p.add(place)
		}
	}
	return p
}

// common returns the units that are marked on all of some places, apart from a few.
func (s *sight) common(p places, except *gather.Set) (units gather.Set) {
	if !s.marked.covers(p) {
		return units
	}
	units = s.marks[bits.TrailingZeros16(uint16(p))].Minus(*except)
	for place := range gather.NumMoves {
		if p.has(place) {
			units = units.Intersect(s.marks[place])
		}
	}
	return units
}

// threads reports whether one unit that the player lacks is marked on all of some places.
func (s *sight) threads(p places) bool { return s.news.covers(p) && !s.common(p, &s.units).Empty() }

// places is a set of the nine places of a view.
type places uint16

// The straight lines in a view.
const (
	topRow       places = 1<<gather.NorthWest | 1<<gather.North | 1<<gather.NorthEast
	middleRow    places = 1<<gather.West | 1<<gather.Stay | 1<<gather.East
	bottomRow    places = 1<<gather.SouthWest | 1<<gather.South | 1<<gather.SouthEast
	leftColumn   places = 1<<gather.NorthWest | 1<<gather.West | 1<<gather.SouthWest
	middleColumn places = 1<<gather.North | 1<<gather.Stay | 1<<gather.South
	rightColumn  places = 1<<gather.NorthEast | 1<<gather.East | 1<<gather.SouthEast
	diagonal     places = 1<<gather.NorthWest | 1<<gather.Stay | 1<<gather.SouthEast
	antidiagonal places = 1<<gather.NorthEast | 1<<gather.Stay | 1<<gather.SouthWest
)

func both(a, b gather.Move) places { return 1<<a | 1<<b }

func (p *places) add(place gather.Move)     { *p |= 1 << place }
func (p places) has(place gather.Move) bool { return p>>place&1 != 0 }
func (p places) covers(q places) bool       { return p&q == q }
func (p places) count() int                 { return bits.OnesCount16(uint16(p)) }
func (p places) isRow() bool                { return p == topRow || p == middleRow || p == bottomRow }
func (p places) isColumn() bool             { return p == leftColumn || p == middleColumn || p == rightColumn }

// bent reports whether there are three places or more, and not in a straight line.
func (p places) bent() bool {
	return p.count() >= 3 && !p.isRow() && !p.isColumn() && p != diagonal && p != antidiagonal
}

// furthest returns the place that lies furthest in a direction. Stay wins ties.
func (p places) furthest(direction gather.Move) gather.Move {
	x, y := direction.Delta()
	best, most := gather.Stay, -3
	for place := range gather.NumMoves {
		if dx, dy := place.Delta(); p.has(place) && dx*x+dy*y > most {
			best, most = place, dx*x+dy*y
		}
	}
	return best
}

func reverse(m gather.Move) gather.Move {
	dx, dy := m.Delta()
	return gather.MoveBy(-dx, -dy)
}

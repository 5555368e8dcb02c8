package champion

import "github.com/agon/agon/gather"

// leader is the id that plans set apart, and so also that player's unit.
const leader = 1

// A sight is a view, with the answers that several ideas need.
type sight struct {
	*gather.View
	turn   int
	units  gather.Set
	marks  [gather.NumMoves]gather.Set
	marked places // with any unit
	news   places // with a unit that the player lacks
}

func (s *sight) look(v *gather.View) {
	s.View, s.turn, s.units, s.marked, s.news = v, v.Turn(), v.Units(), 0, 0
	for place := range gather.NumMoves {
		marks := &s.marks[place]
		if *marks = v.Marks(place); marks.Empty() {
			continue
		}
		s.marked.add(place)
		if !marks.Minus(s.units).Empty() {
			s.news.add(place)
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

// shared returns the units marked on all of three places.
func (s *sight) shared(a, b, c gather.Move) gather.Set {
	if !s.marked.has(a) || !s.marked.has(b) || !s.marked.has(c) {
		return gather.Set{}
	}
	return s.marks[a].Intersect(s.marks[b]).Intersect(s.marks[c])
}

// places is a set of the nine places of a view.
type places uint16

func (p *places) add(place gather.Move)     { *p |= 1 << place }
func (p places) has(place gather.Move) bool { return p>>place&1 != 0 }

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

// plus returns the place a step from another, which is illegal if it is out of view.
func plus(place, step gather.Move) gather.Move {
	x, y := place.Delta()
	dx, dy := step.Delta()
	return gather.MoveBy(x+dx, y+dy)
}

func reverse(m gather.Move) gather.Move {
	dx, dy := m.Delta()
	return gather.MoveBy(-dx, -dy)
}

package champion

import "github.com/agon/agon/gather"

type twoArms struct {
	search   gather.Move
	reach    int // of the upper arm
	muster   int // the turn by which the helper is home again
	relay    int // the first turn in which runners leave home
	deadline int
}

func (p twoArms) join() part { return &twoArmsPart{twoArms: p, walk: search{heading: p.search}} }

type stage int

const (
	searching stage = iota
	descending
	climbing
	oriented // knows where home is
)

type twoArmsPart struct {
	twoArms
	stage stage
	walk  search
	courtesy
	own      gather.Set // the units held while searching
	at, goal int        // in steps up from home
	drawing  bool
	told     gather.Set
}

var kDown, kAll, kLate, kLead = 0, 1, 0, 2

func (p *twoArmsPart) move(s *sight) (gather.Move, bool) {
	if s.turn > p.deadline || ruled(s) {
		return gather.Stay, false
	}
	line := s.bearing(leader)
	if p.stage != oriented && s.turn <= p.reach && s.Players(gather.Stay).Has(leader) {
		// Whoever is with the leader must stay with it, to keep its unit off the lower arm.
		p.stage, p.at, p.goal, p.drawing = oriented, s.turn-1, p.reach, true
	}
	if p.stage == searching {
		p.own = s.units
		if line != 0 {
			p.stage = descending
		} else if place, ok := lowerArm(s); ok {
			p.stage = climbing
			return place, true
		} else {
			return p.walk.move(s)
		}
	}
	switch p.stage {
	case descending:
		if m := line.furthest(down); m != gather.Stay {
			if m == down && s.turn >= p.relay {
				m = p.step(s, m)
			}
			return m, true
		}
		p.stage = oriented
		if length := (p.muster - s.turn + 1) / 2; length > 0 && !s.units.Has(leader) && !p.helped(s) {
			p.goal, p.drawing = -length, true
		}
	case climbing:
		if !line.has(gather.Stay) {
			return up, !s.marks[up].Minus(p.own).Empty()
		}
		p.stage = oriented
		if s.turn >= p.relay+kDown {
			p.goal = p.reach
		}
	}
	return p.travel(s), true
}

func (p *twoArmsPart) travel(s *sight) gather.Move {
	if p.at == p.goal {
		if p.at < 0 {
			p.goal = p.reach
		} else {
			p.goal = 0
		}
		p.drawing = false
	}
	if p.at == 0 && p.goal == 0 {
		here := s.Players(gather.Stay)
		if s.turn > 2*p.reach && s.ID() == leader && !p.helped(s) && p.told.Empty() {
			p.told = s.units
			p.goal = p.reach
		} else if kAll == 1 && s.turn >= p.muster+kLate && s.units != p.told && here.Len() > 1 && s.units.Has(leader) {
			p.told = s.units
			last := 0
			for id := range here.All() {
				last = id
			}
			if last == s.ID() {
				p.goal = p.reach
			}
		}
	}
	m := gather.Stay
	switch {
	case p.at < p.goal:
		m = up
	case p.at > p.goal:
		m = down
	}
	if m == down && !p.drawing && s.turn >= p.relay {
		m = p.step(s, m)
	}
	if m == up && !p.drawing && p.at >= 0 && s.turn <= p.muster+p.at+kLead && crossed(s) {
		m = gather.Stay
	}
	dx, _ := m.Delta()
	p.at += dx
	return m
}

// helped reports, at home, whether someone has drawn the lower arm.
func (p *twoArmsPart) helped(s *sight) bool {
	return !s.marks[gather.Stay].Intersect(s.marks[down]).Minus(p.own).Empty()
}

// lowerArm looks for two places, one above the other, that share a unit which
// the player lacks. Searchers' trails run the other way. It returns the upper.
func lowerArm(s *sight) (gather.Move, bool) {
	for _, pair := range [...][2]gather.Move{
		{gather.Stay, up}, {gather.North, gather.East}, {gather.West, gather.South}, {down, gather.Stay},
	} {
		lower, upper := pair[0], pair[1]
		if s.news.has(lower) && s.news.has(upper) && !s.marks[lower].Intersect(s.marks[upper]).Minus(s.units).Empty() {
			return upper, true
		}
	}
	return gather.Stay, false
}

func crossed(s *sight) bool {
	return s.joins(gather.NorthEast, gather.SouthWest) || s.joins(gather.East, gather.South)
}

// joins reports whether two places share a unit that the player lacks.
func (s *sight) joins(a, b gather.Move) bool {
	return s.news.has(a) && s.news.has(b) && !s.marks[a].Intersect(s.marks[b]).Minus(s.units).Empty()
}

package champion

import "github.com/agon/agon/gather"

// The directions along the leader's line.
const (
	up   = gather.SouthEast
	down = gather.NorthWest
)

// across returns the searchers' direction, which is against the leader's along the longer side.
func across(b gather.Board) gather.Move {
	if b.L > b.W {
		return gather.SouthWest
	}
	return gather.NorthEast
}

type oneArm struct {
	search   gather.Move
	reach    int
	back     int
	early    int
	deadline int
}

func (p oneArm) join() part { return &oneArmPart{oneArm: p, walk: search{heading: p.search}} }

type oneArmPart struct {
	oneArm
	walk search
	courtesy
	seen   gather.Set
	turned bool
	drawn  int
	below  int // the leader's steps from the tip
}

func (p *oneArmPart) move(s *sight) (gather.Move, bool) {
	if s.turn > p.deadline || ruled(s) {
		return gather.Stay, false
	}
	if s.ID() == leader {
		return p.lead(s), true
	}
	if line := s.bearing(leader); line != 0 {
		return line.furthest(up), true
	}
	return p.walk.move(s)
}

func (p *oneArmPart) lead(s *sight) gather.Move {
	if s.turn <= p.reach {
		for place := range gather.NumMoves {
			if s.turn > p.early && s.marked.has(place) {
				p.seen = p.seen.Union(s.marks[place])
			}
		}
		if p.seen.Union(s.units).Len() < s.Board().N {
			return up
		}
		p.reach = 0
	}
	p.turned = p.turned || p.below >= p.back
	switch {
	case !p.turned:
		m := p.step(s, down)
		if m == down {
			p.below++
		}
		return m
	case p.below > 0:
		p.below--
		return up
	}
	return gather.Stay
}

package champion

import "github.com/agon/agon/gather"

// A pair is the plan for two players. Each walks a script until it sees the
// other's trail, and then tries to cut the other off. Every sequence of sights
// that can occur has been rehearsed, so any other proves a stranger.
//
// It is a tree of moments, whose roots are at the players' ids.
type pair []moment

// A moment is all that one player has seen up to a turn.
type moment struct {
	trail          places // where it now sees the other's unit
	move           gather.Move
	child, sibling int32 // or 0
}

// after returns the moment that follows another on a sight of the trail, or 0.
func (p pair) after(before int32, trail places) int32 {
	next := p[before].child
	for next != 0 && p[next].trail != trail {
		next = p[next].sibling
	}
	return next
}

func (p pair) join() part { return &pairPart{pair: p} }

// A pairPart is one player's part in a [pair].
type pairPart struct {
	pair
	now int32
}

func (p *pairPart) move(s *sight) (gather.Move, bool) {
	if s.turn == 1 {
		p.now = int32(s.ID())
	}
	if p.now == 0 {
		return gather.Stay, false
	}
	for id, place := range s.Others() {
		// A handshake ends the game, if the other is a champion.
		p.now = 0
		if id > s.ID() {
			return gather.Stay, true
		}
		return place, true
	}
	p.now = p.after(p.now, s.bearing(3-s.ID()))
	return p.pair[p.now].move, p.now != 0
}

package champion

import "github.com/agon/agon/gather"

// oneArm is the plan for long boards. The leader draws a line, and the others
// come the opposite way, cross it and follow it up to its tip. The leader stops
// early if it has passed them all, and goes back a little to meet them.
type oneArm struct {
	board gather.Board
	back  int // how far the leader goes back
}

func (p oneArm) join() part { return &oneArmPart{oneArm: p, drawUntil: reach(p.board)} }

// A oneArmPart is one player's part in [oneArm].
type oneArmPart struct {
	oneArm
	search
	rightOfWay

	// The rest is the leader's.
	drawUntil int
	passed    gather.Set
	below     int  // steps from the tip
	turned    bool // towards the tip again
}

func (p *oneArmPart) move(s *sight) (gather.Move, bool) {
	line := s.bearing(leader)
	// Whoever just misses the line meets it again, the shorter side behind the leader.
	switch deadline := reach(p.board) + min(p.board.L, p.board.W) + 4; {
	case s.turn > deadline || strange(s, line):
		return gather.Stay, false
	case s.ID() == leader:
		return p.lead(s), true
	case line != 0:
		return line.furthest(up), true
	}
	return p.step(s, across(p.board))
}

func (p *oneArmPart) lead(s *sight) gather.Move {
	if s.turn <= p.drawUntil {
		// A searcher crosses the line again half the shorter side further down.
		// If that is on the line, it needs no more drawn.
		if s.turn > (min(p.board.L, p.board.W)+1)/2 {
			p.passed = p.passed.Union(s.lacking).Union(s.units)
		}
		if p.passed.Len() < p.board.N {
			return up
		}
		p.drawUntil = 0
	}
	p.turned = p.turned || p.below == p.back
	switch {
	case !p.turned:
		m := p.descend(s)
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

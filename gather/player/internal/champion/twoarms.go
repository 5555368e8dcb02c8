package champion

import "github.com/agon/agon/gather"

// twoArms is the plan for boards that are nearly square. Home is the leader's
// start. The leader draws the upper arm and comes back. The first searcher to
// follow it home is the helper, who draws the lower arm and comes back, so that
// the line grows at both ends. Only the upper arm bears the leader's unit, which
// tells a finder which way home lies.
//
// The last to arrive come down the upper arm, because the lower was late. So
// runners take all that is known at home up to meet them.
type twoArms struct {
	board   gather.Board
	heading gather.Move // of the searchers
	muster  int         // the turn by which the helper is home again
}

func (p twoArms) join() part { return &twoArmsPart{twoArms: p} }

// A stage is how far a player has got in [twoArms].
type stage int

const (
	searching  stage = iota
	descending       // the upper arm, to home
	climbing         // the lower arm, to home
	oriented         // it has been home, and counts its steps from there
)

// A twoArmsPart is one player's part in [twoArms].
type twoArmsPart struct {
	twoArms
	search
	rightOfWay
	stage stage
	own   gather.Set // the units held at the start, and so on the player's own trail

	at, goal int        // in steps up from home
	drawing  bool       // an arm, on the way to the goal
	sent     gather.Set // the units with which the last runner left home
}

func (p *twoArmsPart) move(s *sight) (gather.Move, bool) {
	line, arm := s.bearing(leader), reach(p.board)
	// By the deadline a runner has been to the tip, and has waited for a few on the way.
	if deadline := 3*arm + 12; s.turn > deadline || strange(s, line) {
		return gather.Stay, false
	}
	if s.turn == 1 {
		p.own = s.units
	}
	if p.stage != oriented && s.turn <= arm && s.Players(gather.Stay).Has(leader) {
		// Whoever is with the leader stays with it, to keep its unit off the lower arm.
		p.stage, p.at, p.goal, p.drawing = oriented, s.turn-1, arm, true
	}
	if p.stage == searching {
		if line == 0 {
			return p.seek(s)
		}
		p.stage = descending
	}
	switch p.stage {
	case descending:
		if m := line.furthest(down); m == down {
			return p.goDown(s), true
		} else if m != gather.Stay {
			return m, true
		}
		if s.turn > 1 && arm > 0 && !line.has(up) {
			return gather.Stay, false // this is no arm
		}
		if length := (p.muster - s.turn + 1) / 2; length > 0 && !s.units.Has(leader) && !p.helped(s) {
			p.goal, p.drawing = -length, true
		}
	case climbing:
		if !line.has(gather.Stay) {
			return up, !s.marks[up].Minus(p.own).Empty()
		}
		if p.late(s) {
			p.goal = arm
		}
	}
	p.stage = oriented
	return p.travel(s), true
}

// seek looks for the lower arm: two places, one above the other, that share
// someone else's unit. Searchers' trails run the other way.
func (p *twoArmsPart) seek(s *sight) (gather.Move, bool) {
	for _, rung := range [...]struct{ lower, upper gather.Move }{
		{gather.Stay, up}, {gather.North, gather.East}, {gather.West, gather.South}, {down, gather.Stay},
	} {
		if two := both(rung.lower, rung.upper); s.marked.covers(two) && !s.common(two, &p.own).Empty() {
			p.stage = climbing
			return rung.upper, true
		}
	}
	return p.step(s, p.heading)
}

// helped reports, at home, whether someone has drawn the lower arm.
func (p *twoArmsPart) helped(s *sight) bool {
	return !s.common(both(gather.Stay, down), &p.own).Empty()
}

// late reports whether it is time for those who come up the lower arm to run on.
func (p *twoArmsPart) late(s *sight) bool { return 10*s.turn >= 9*(p.muster+3) }

func (p *twoArmsPart) goDown(s *sight) gather.Move {
	if p.late(s) && !p.drawing {
		return p.descend(s)
	}
	return down
}

// travel takes an oriented player to its goal, and from there home.
func (p *twoArmsPart) travel(s *sight) gather.Move {
	if p.at == p.goal {
		p.goal, p.drawing = 0, false
		if p.at < 0 || p.at == 0 && p.dispatched(s) {
			p.goal = reach(p.board)
		}
	}
	switch {
	case p.at > p.goal:
		m := p.goDown(s)
		if m == down {
			p.at--
		}
		return m
	case p.at < p.goal && !p.expects(s):
		p.at++
		return up
	}
	return gather.Stay
}

// dispatched reports whether a player at home is the next runner. One leaves
// whenever there is news, so long as another stays behind.
func (p *twoArmsPart) dispatched(s *sight) bool {
	if s.turn < p.muster || s.units == p.sent || !s.units.Has(leader) {
		return false
	}
	highest := 0
	for id, place := range s.Others() {
		if place == gather.Stay {
			highest = id
		}
	}
	// With no lower arm, nobody comes home without passing the leader.
	if highest == 0 && (s.ID() != leader || p.helped(s)) {
		return false
	}
	p.sent = s.units
	return s.ID() > highest
}

// expects reports whether a runner should wait. A trail that crosses the arm here
// is that of someone who came before it was drawn, and who is back a lap later.
func (p *twoArmsPart) expects(s *sight) bool {
	return !p.drawing && p.at >= 0 && s.turn <= p.muster+p.at+2 &&
		(s.threads(both(gather.NorthEast, gather.SouthWest)) || s.threads(both(gather.East, gather.South)))
}

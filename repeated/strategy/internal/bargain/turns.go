package bargain

import (
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
)

const (
	// openingRounds lets an opponent who reacts to a clash give way first.
	openingRounds = 3
	// maxTosses ends an offer that the opponent only mirrors.
	maxTosses = 8
	// Each round in which the opponent keeps to the turns earns one unit of
	// trust, and a lapse costs lapseCost. So noise is forgiven, and cheating is not.
	lapseCost = 4
	maxTrust  = 4 * lapseCost
)

// A phase is how far the offer to take turns has got.
type phase int

const (
	claiming phase = iota
	tossing
	alternating
	over
)

func (p phase) String() string { return [...]string{"claiming", "tossing", "taking-turns", "over"}[p] }

// turns is the offer to an equal: after an opening in which neither gives way,
// toss a coin until just one does, and from then on give way in turn.
type turns struct {
	*Terms
	phase  phase
	rounds int
	myTurn bool
	trust  int
}

func (t *turns) choose(r *random.Stream) policy {
	if t.phase == tossing && r.IntN(2) == 0 || t.phase == alternating && !t.myTurn {
		return t.mine.concession
	}
	return t.mine.claim
}

func (t *turns) observe(p game.Play) {
	iYielded, theyYielded := t.mine.yielded(p.Type, p.Action), t.theirs.yielded(p.OpponentType, p.OpponentAction)
	t.rounds++
	switch t.phase {
	case claiming:
		if theyYielded {
			t.phase = over
		} else if t.rounds == openingRounds {
			t.phase = tossing
		}
	case tossing:
		if iYielded != theyYielded {
			t.phase, t.myTurn = alternating, iYielded
		} else if t.rounds == openingRounds+maxTosses {
			t.phase = over
		}
	case alternating:
		due := t.theirs.claim
		if t.myTurn {
			due = t.theirs.concession
		}
		if p.OpponentAction == due[p.OpponentType] {
			t.trust = min(t.trust+1, maxTrust)
		} else {
			t.trust -= lapseCost
		}
		if t.trust < 0 {
			t.phase = over
		}
		t.myTurn = !t.myTurn
	}
}

// Package bargain is the play of strategy.Negotiator, which docs/researchers/negotiator.md explains.
//
// [Terms] find each player's claim and concession in the payoffs. The agent
// opens with its claim, and takes turns with an opponent as firm as itself.
// Against any other it learns a forecast of their next action, and plans the
// best reply to that.
//
// Every product of floats that is then added is wrapped in float64, which
// forbids fusing, so that moves are the same on every CPU.
package bargain

import (
	"cmp"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// An opponent who has not once given way by round standFrom faces the claim
// for standRounds in a row, which is further than a forecast can see.
const (
	standFrom   = 16
	standRounds = 13
)

// An agent is the negotiator in one match.
type agent struct {
	*Terms
	turns turns
	// planners holds one that ignores types, and one that heeds them if there are any.
	planners []*planner
	yielded  bool // whether the opponent has ever given way
	state    string
}

// NewAgent returns an agent for one match.
func (t *Terms) NewAgent() repeated.Agent {
	a := &agent{Terms: t, turns: turns{Terms: t}, planners: []*planner{newPlanner(t, false)}}
	if len(t.draws) > 1 {
		a.planners = append(a.planners, newPlanner(t, true))
	}
	return a
}

func (a *agent) Act(v *repeated.View) int {
	if last, ok := v.Last(); ok {
		a.observe(last)
	}
	switch round := v.Played(); {
	case a.turns.phase != over:
		a.state = a.turns.phase.String()
		return a.turns.choose(v.Random())[v.Type()]
	case !a.yielded && round >= standFrom && round < standFrom+standRounds:
		a.state = "standing-firm"
		return a.mine.claim[v.Type()]
	}
	a.state = "replying"
	best := slices.MinFunc(a.planners, func(p, q *planner) int { return cmp.Compare(p.surprise, q.surprise) })
	return best.choose(v.Type())
}

func (a *agent) observe(last game.Play) {
	a.yielded = a.yielded || a.theirs.yielded(last.OpponentType, last.OpponentAction)
	a.turns.observe(last)
	for _, p := range a.planners {
		p.observe(last)
	}
}

func (a *agent) State() string { return a.state }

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

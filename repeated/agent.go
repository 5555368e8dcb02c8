// Package repeated plays a two-player game many times between two agents.
//
// An [Agent] is one method: shown a [View], it returns an action. A [Strategy]
// makes a fresh agent for each match, and a [Match] plays them. An agent may
// also be a [Stater], to label the trace, a [Prompter] or a [fault.Reporter].
// To play a round at a time, see [Match.EngineGame].
package repeated

import (
	"context"
	"errors"

	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
)

// An Agent plays one match, in one role.
type Agent interface {
	// Act returns the index of this round's action. It is called once a round.
	Act(*View) int
}

// An AgentFunc is an agent that is a function.
type AgentFunc func(*View) int

// Act calls f.
func (f AgentFunc) Act(v *View) int { return f(v) }

// A Stater is an agent that can name the state from which it last acted.
type Stater interface {
	State() string
}

// A Prompter is an agent that does its thinking elsewhere. Both agents are
// prompted with a round's view before either is asked to act, so that they can
// think at the same time.
type Prompter interface {
	Prompt(*View)
}

// A Strategy is a way to play. Prepare does the work that all its matches on
// one side of a game can share. The function that it returns makes a fresh
// agent, and may be called from many goroutines at once.
type Strategy interface {
	Prepare(context.Context, game.Side) (func() Agent, error)
}

// ErrOtherRole is what Prepare returns, perhaps wrapped, when the strategy is
// for the game's other role. A tournament then seats it only there.
var ErrOtherRole = errors.New("it plays only the other role")

// A StrategyFunc is a strategy with nothing to prepare.
type StrategyFunc func(game.Side) Agent

// Prepare returns a function that calls f.
func (f StrategyFunc) Prepare(_ context.Context, side game.Side) (func() Agent, error) {
	return func() Agent { return f(side) }, nil
}

// A View is all that an agent may know. It is valid only during its match.
type View struct {
	game.Side
	seat    game.Role
	ownType int
	history *history
	stream  random.Stream
}

// Type returns the agent's own type in this round.
func (v *View) Type() int { return v.ownType }

// Played returns the number of rounds already played.
func (v *View) Played() int { return len(*v.history) }

// Past returns the report of an earlier round, counting from 0. Its actions
// are those played, which noise may have changed from those chosen.
func (v *View) Past(round int) game.Play {
	p, me, opponent := &(*v.history)[round], v.seat&1, v.seat.Other()&1
	return game.Play{
		Action: int(p.actions[me]), OpponentAction: int(p.actions[opponent]),
		Type: int(p.types[me]), OpponentType: int(p.types[opponent]),
	}
}

// Last returns the report of the round before this one, if there was one.
func (v *View) Last() (game.Play, bool) {
	if v.Played() == 0 {
		return game.Play{}, false
	}
	return v.Past(v.Played() - 1), true
}

// Random returns the agent's private stream. An agent that draws from nothing
// else repeats its play for the same seed.
func (v *View) Random() *random.Stream { return &v.stream }

// A history holds a match's outcomes. It is kept small, since a match may have many millions of rounds.
type history []struct{ actions, types [2]uint16 }

func (h *history) add(o game.Outcome) {
	*h = append(*h, struct{ actions, types [2]uint16 }{
		[2]uint16{uint16(o.Actions[0]), uint16(o.Actions[1])},
		[2]uint16{uint16(o.Types[0]), uint16(o.Types[1])},
	})
}

// A Relay keeps the view of an agent whose match is played elsewhere, from that match's reports.
type Relay struct {
	view    View
	history history
}

// NewRelay returns a relay for one side of a new match.
func NewRelay(side game.Side, stream random.Stream) *Relay {
	r := new(Relay)
	r.view = View{Side: side, seat: game.Row, history: &r.history, stream: stream}
	return r
}

// Add takes the report of a round.
func (r *Relay) Add(p game.Play) { r.history.add(p.Outcome(game.Row)) }

// View returns the view for the next round, in which the agent has this type.
func (r *Relay) View(ownType int) *View {
	r.view.ownType = ownType
	return &r.view
}

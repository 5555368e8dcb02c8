// Package engine steps a game of any number of seats.
//
// A [Game] is a set of rules, and a [State] is one play of them in progress. In
// each step the acting seats are shown an [Observation] and their legal
// [Actions], and each one's [Agent] answers with an [Action]. [Play] runs a whole
// game between agents, and a [Runner] runs it a step at a time.
//
// Those interfaces are all that is required. A state may also be a [Forfeiter],
// and an agent a [Stater], a [Prompter], an [Ender] or a [fault.Reporter].
package engine

import (
	"math/big"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// A Game is a set of rules, with its parameters fixed. It is safe to share among goroutines.
type Game interface {
	Info() Info
	// NewState starts a game. The state may keep chance, to draw from in Apply. It draws from nothing else.
	NewState(chance *random.Stream) (State, error)
}

// Info describes a game.
type Info struct {
	Name string
	// Seats is the number of players. Seats count from 0.
	Seats int
	// Lowest and Highest bound every seat's return from a whole game without faults.
	// A game that cannot tell leaves both nil, and its states must then be a [Forfeiter].
	Lowest, Highest *big.Rat
	// LowerIsBetter says that returns are costs.
	LowerIsBetter bool
}

// A State is a game in progress, for use by one goroutine at a time.
//
// So that a step need not allocate, what its methods return may be its own memory, and is
// valid only until the state next changes. Callers must not write to the slices or the numbers.
// Acting, Legal, Observe and Returns may be called any number of times, and must not change the game.
// Rules that can fail, as a script can, do their work in NewState and Apply, and report there.
type State interface {
	// Acting returns the seats that choose now, in rising order: one in a game
	// of turns, several if they choose at once, and none when the game is over.
	Acting() []int
	// Legal returns the actions open to an acting seat. There is at least one.
	Legal(seat int) Actions
	// Observe returns what a seat may know now. It serves any seat, even when the game is over.
	Observe(seat int) Observation
	// Apply plays one step, with an action for each acting seat in order, and does not keep the slice.
	// It refuses what [CheckActions] refuses, and then changes nothing. Any other error spoils the state.
	Apply(actions []Action) error
	// Returns holds each seat's payoff so far: a number for every seat, from the start.
	Returns() []*big.Rat
}

// An Observation is what one seat is shown, and is the only way from a state to an agent.
//
// It is plain data: a value that encoding/json writes in full, usually a pointer to a struct of
// the game's own. An agent that knows the game asserts that type, and any other reads the JSON.
// A state may reuse one for each seat, if Observe fills it afresh: nothing that an agent writes
// to its observation may reach the state or another seat.
type Observation any

// A Forfeiter is a state with its own rule for what a fault costs. In any other
// game, a seat that faults gets the worst return that the game's [Info] allows.
type Forfeiter interface {
	// Forfeit is called once for a seat that has faulted, before that step is applied. It may end
	// the game. Otherwise it leaves the acting seats and their legal actions as they are.
	Forfeit(seat int)
}

// CheckActions returns an error unless there is one legal action for each acting seat.
// A state's Apply starts by calling it.
func CheckActions(s State, actions []Action) error {
	acting := s.Acting()
	if len(acting) == 0 {
		return input.Errorf("the game is over")
	}
	if len(actions) != len(acting) {
		return input.Errorf("the number of actions is %d; give one for each of the seats %v", len(actions), acting)
	}
	for i, seat := range acting {
		if legal := s.Legal(seat); !legal.Contains(actions[i]) {
			return input.Errorf("seat %d cannot play %v; use %v", seat, actions[i], legal)
		}
	}
	return nil
}

// An Agent fills one seat for one game, and may remember what it likes.
// One that panics or returns an illegal action has faulted.
type Agent interface {
	Act(View) Action
}

// An AgentFunc is an agent that is a function.
type AgentFunc func(View) Action

// Act calls f.
func (f AgentFunc) Act(v View) Action { return f(v) }

// A View is all that an agent may know. It leaves out the seat, which a game may keep from
// its players, or put in its observations. To remember part of the observation, copy it.
type View struct {
	Observation Observation
	Legal       Actions
	// Random is the seat's private stream. An agent that draws from nothing else repeats its play for the same seed.
	Random *random.Stream
}

// A Stater is an agent that can name the state from which it last acted, to label a trace.
type Stater interface {
	State() string
}

// A Prompter is an agent that does its thinking elsewhere. All are prompted with a
// step's view before any agent is asked to act, so that they can think at the same time.
type Prompter interface {
	Prompt(View)
}

// An Ender is an agent that wants to see how its game ended. The view has no legal actions.
type Ender interface {
	End(View)
}

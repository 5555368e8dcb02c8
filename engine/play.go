package engine

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// A Setup is what may differ between plays of one game, apart from the agents.
type Setup struct {
	// Seed gives its stream 0 to chance, and its stream 1 + i to seat i.
	Seed random.Seed
	// Watch, if any, is called at the start and after each step, on the
	// goroutine that plays. An error from it stops the game.
	Watch func(Step) error
}

// A Step is what a watcher is shown. It is only for reading, and its slices are overwritten in the next step.
type Step struct {
	// Number counts from 1. It is 0 for the start, at which nobody has acted.
	Number int
	// Seats holds the seats that acted, and Actions what each chose.
	Seats   []int
	Actions []Action
	// Labels holds the state that each of those agents named, or "" for one that is no [Stater].
	Labels []string
	// State is the game after the step.
	State State
}

// A Result is how a game stands. Its slices are by seat.
type Result struct {
	Returns []*big.Rat
	// Steps is the number of steps played.
	Steps int
	// Faults holds nil for an agent that did nothing wrong. A fault's turn is the number of its step.
	Faults []*fault.Error
}

// Play plays one game between fresh agents, one for each seat.
//
// An agent's fault is part of the result. The others play on against a stand-in that picks
// uniformly at random, unless the state is a [Forfeiter] that ends the game. An error is the game's,
// the context's, the watcher's, or a failure of the host that a [fault.Reporter] reported.
func Play(ctx context.Context, g Game, agents []Agent, setup Setup) (Result, error) {
	r, err := NewRunner(g, agents, setup)
	for err == nil && !r.Over() {
		err = r.Step(ctx)
	}
	if err != nil {
		return Result{}, err
	}
	return r.Result(), nil
}

// A Runner is [Play] one step at a time, for a caller that waits between steps, as for a person's move.
type Runner struct {
	state State
	watch func(Step) error
	// penalty is the return of a seat that faults, or nil if the state is a Forfeiter.
	penalty *big.Rat
	seats   []seat
	last    Step
}

// A seat holds one agent, with its latest view and its fault, if any.
type seat struct {
	agent    Agent
	prompter Prompter // nil unless the agent is one
	view     View
	fault    *fault.Error
	// forfeited says that the state has been told of the fault.
	forfeited bool
}

// NewRunner starts a game between fresh agents, one for each seat.
func NewRunner(g Game, agents []Agent, setup Setup) (*Runner, error) {
	info := g.Info()
	if len(agents) != info.Seats {
		return nil, input.Errorf("the number of agents is %d, and %s takes %d; give one for each seat", len(agents), info.Name, info.Seats)
	}
	streams := make([]random.Stream, 1+len(agents))
	setup.Seed.Streams(streams)
	state, err := g.NewState(&streams[0])
	if err != nil {
		return nil, err
	}
	r := &Runner{state: state, watch: setup.Watch, seats: make([]seat, len(agents)), last: Step{State: state}}
	if _, ok := state.(Forfeiter); !ok {
		r.penalty = info.Lowest
		if info.LowerIsBetter {
			r.penalty = info.Highest
		}
		if r.penalty == nil {
			return nil, fmt.Errorf("%s does not say what a fault costs; bound its returns, or make its state a Forfeiter", info.Name)
		}
	}
	for i, agent := range agents {
		r.seats[i] = seat{agent: agent, view: View{Random: &streams[1+i]}}
		r.seats[i].prompter, _ = agent.(Prompter)
	}
	return r, r.announce()
}

// State returns the game in progress, which only the runner may change.
func (r *Runner) State() State { return r.state }

// Over reports whether the game has ended.
func (r *Runner) Over() bool { return len(r.state.Acting()) == 0 }

// Step asks the acting seats for their actions, and applies them. After an error the runner is of no more use.
func (r *Runner) Step(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	step, turn := &r.last, r.last.Number+1
	step.Seats = append(step.Seats[:0], r.state.Acting()...)
	for _, i := range step.Seats {
		s := &r.seats[i]
		s.view.Observation = r.state.Observe(i)
		s.view.Legal = r.state.Legal(i)
		if s.view.Legal.Empty() {
			return fmt.Errorf("seat %d is to act in step %d, but has no legal action", i, turn)
		}
		if s.prompter != nil {
			s.call(turn, func() { s.prompter.Prompt(s.view) })
		}
	}
	step.Actions, step.Labels = step.Actions[:0], step.Labels[:0]
	for _, i := range step.Seats {
		action, label, err := r.seats[i].ask(turn, r.watch != nil)
		if err != nil {
			return err
		}
		step.Actions = append(step.Actions, action)
		step.Labels = append(step.Labels, label)
	}
	if r.forfeit(step.Seats) && r.Over() {
		return r.end()
	}
	if err := r.state.Apply(step.Actions); err != nil {
		return err
	}
	step.Number = turn
	return r.announce()
}

// forfeit tells a Forfeiter which of these seats have newly faulted, and reports whether there were any.
func (r *Runner) forfeit(seats []int) (found bool) {
	for _, i := range seats {
		if s := &r.seats[i]; s.fault != nil && !s.forfeited && r.penalty == nil {
			r.state.(Forfeiter).Forfeit(i)
			s.forfeited, found = true, true
		}
	}
	return found
}

// announce shows the latest step to the watcher, and to the agents if it ended the game.
func (r *Runner) announce() error {
	if r.Over() {
		if err := r.end(); err != nil {
			return err
		}
	}
	if r.watch == nil {
		return nil
	}
	return r.watch(r.last)
}

// end checks the final returns, and shows each [Ender] how the game ended.
func (r *Runner) end() error {
	if returns := r.state.Returns(); len(returns) != len(r.seats) || slices.Contains(returns, nil) {
		return fmt.Errorf("the game ended with the returns %v, and must have a number for each of its %d seats", returns, len(r.seats))
	}
	for i := range r.seats {
		s := &r.seats[i]
		if ender, ok := s.agent.(Ender); ok && s.fault == nil {
			view := View{Observation: r.state.Observe(i), Random: s.view.Random}
			s.call(r.last.Number, func() { ender.End(view) })
			if s.fault != nil {
				s.fault.AtEnd = true
			}
		}
	}
	return nil
}

// Result returns the result so far.
func (r *Runner) Result() Result {
	result := Result{Steps: r.last.Number}
	for i, value := range r.state.Returns() {
		if r.penalty != nil && r.seats[i].fault.Forfeits() {
			value = r.penalty
		}
		result.Returns = append(result.Returns, new(big.Rat).Set(value))
		result.Faults = append(result.Faults, r.seats[i].fault)
	}
	return result
}

// ask returns the agent's action, or a stand-in's once it has faulted. With labelled it also asks for its label.
func (s *seat) ask(turn int, labelled bool) (action Action, label string, err error) {
	s.call(turn, func() {
		action = s.agent.Act(s.view)
		if !s.view.Legal.Contains(action) {
			err = fault.Illegal(s.agent, turn, fmt.Sprintf("it chose %v, and must choose %v", action, s.view.Legal))
		} else if stater, ok := s.agent.(Stater); ok && labelled {
			label = stater.State()
		}
	})
	if f, isFault := errors.AsType[*fault.Error](err); isFault {
		s.fault, err = f, nil
	}
	if s.fault != nil {
		action = s.view.Legal.Random(s.view.Random)
	}
	return action, label, err
}

// call runs the code of an agent that has not yet faulted, and records a panic as its fault.
func (s *seat) call(turn int, code func()) {
	if s.fault != nil {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			s.fault = fault.Panicked(value, turn)
		}
	}()
	code()
}

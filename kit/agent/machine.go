package agent

import "fmt"

// A Machine is a state machine whose states are of type S, such as string or
// int. [FromMachine] makes it an [Agent], and the trace then shows its state in
// each round. It may have an Agent's optional methods.
type Machine[S any] interface {
	// Start returns the state for round 1.
	Start() S
	// Play returns the action for a state. Your mood, if you have one, is match.MyType.
	Play(state S, match *Match) string
	// Next returns the state that follows, given both actions and both types in
	// the round just played.
	Next(state S, last Round) S
}

// FromMachine returns an agent that plays one match by a machine.
func FromMachine[S any](m Machine[S]) Agent { return &running[S]{machine: m} }

type running[S any] struct {
	machine Machine[S]
	state   S
}

func (r *running[S]) Act(match *Match) string {
	if last, ok := match.Last(); ok {
		r.state = r.machine.Next(r.state, last)
	} else {
		r.state = r.machine.Start()
	}
	return r.machine.Play(r.state, match)
}

func (r *running[S]) Label() string {
	if l, ok := r.machine.(labeler); ok {
		return l.Label()
	}
	return fmt.Sprint(r.state)
}

func (r *running[S]) End(match *Match) {
	if e, ok := r.machine.(matchEnder); ok {
		e.End(match)
	}
}

func (r *running[S]) unwrap() any { return r.machine }

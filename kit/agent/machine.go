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
func FromMachine[S any](m Machine[S]) Agent { return &machineAgent[S]{machine: m} }

// A machineAgent is an [Agent] that plays by a [Machine].
type machineAgent[S any] struct {
	machine Machine[S]
	state   S
}

func (a *machineAgent[S]) Act(match *Match) string {
	if last, ok := match.Last(); ok {
		a.state = a.machine.Next(a.state, last)
	} else {
		a.state = a.machine.Start()
	}
	return a.machine.Play(a.state, match)
}

func (a *machineAgent[S]) Label() string {
	if l, ok := a.machine.(labeler); ok {
		return l.Label()
	}
	return fmt.Sprint(a.state)
}

func (a *machineAgent[S]) End(match *Match) {
	if e, ok := a.machine.(matchEnder); ok {
		e.End(match)
	}
}

func (a *machineAgent[S]) unwrap() any { return a.machine }

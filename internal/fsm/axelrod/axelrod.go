// Package axelrod reads the finite-state machines of the Axelrod library for Python.
//
// They have no file format: one is three arguments in Python code, of which the
// first lists tuples of (state, opponent's last move, next state, my move now).
// That code is searched, and never run.
package axelrod

import (
	"fmt"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
)

const (
	// MaxSize is the largest file, in bytes.
	MaxSize = 8 << 20
	// maxStates is half of what a machine file may hold, since each can become two.
	maxStates = 50_000
)

// A Move is a game's first action or its second.
type Move int

// The moves.
const (
	C Move = iota
	D
)

func (m Move) String() string { return "CD"[m : m+1] }

// A step is a state with a move: the opponent's before a transition, and the machine's own after it.
type step struct {
	state int
	move  Move
}

// A Machine plays on its transitions, where agon's play in their states.
type Machine struct {
	// Name is the one that its class gives it, or "".
	Name string
	// Notes are warnings for the user.
	Notes  []string
	start  step
	next   map[step]step
	states int
}

// Overrides come before what the file says. Either may be nil.
type Overrides struct {
	InitialState  *int
	InitialAction *Move
}

// Parse finds the one machine in a file. Messages call the file source.
func Parse(source string, data []byte, o Overrides) (*Machine, error) {
	if len(data) > MaxSize {
		return nil, input.TooLarge(source, MaxSize)
	}
	text, err := input.Text(source, data)
	if err != nil {
		return nil, err
	}
	tokens, err := tokenize(source, text)
	if err != nil {
		return nil, err
	}
	p := &parser{source: source, machine: &Machine{next: map[step]step{}}}
	if err := p.walk(tokens, true); err != nil {
		return nil, err
	}
	if err := p.tabulate(); err != nil {
		return nil, err
	}
	if err := p.findStart(o); err != nil {
		return nil, err
	}
	return p.machine, nil
}

func (p *parser) tabulate() error {
	if len(p.rows) == 0 {
		return p.at(0).Errorf("found no transitions; paste Axelrod's tuples, each of which is %s", rowForm)
	}
	next, states := p.machine.next, map[int]bool{}
	for _, r := range p.rows {
		if old, ok := next[r.from]; ok && old != r.to {
			p.note(r.line, "the state %d already has a transition for %v; this later one is used, as in Axelrod", r.from.state, r.from.move)
		}
		next[r.from], states[r.from.state] = r.to, true
		if len(states) > maxStates {
			return p.at(r.line).Errorf("the machine is past the limit of %d states", maxStates)
		}
	}
	p.machine.states = len(states)
	for _, r := range p.rows {
		if move, ok := p.machine.gap(r.to.state); ok && next[r.from] == r.to {
			return p.at(r.line).Errorf("this leads to the state %[1]d, which has no transition for %[2]v; add one that starts (%[1]d, %[2]v, ...)", r.to.state, move)
		}
	}
	return nil
}

// gap returns a move for which a state has no transition.
func (m *Machine) gap(state int) (Move, bool) {
	for _, move := range []Move{C, D} {
		if _, ok := m.next[step{state, move}]; !ok {
			return move, true
		}
	}
	return 0, false
}

func (p *parser) findStart(o Overrides) (err error) {
	start, line := &p.machine.start, 0
	if o.InitialState != nil {
		start.state = *o.InitialState
	} else if start.state, line, err = argument(p, "initial_state", p.initialStates, ParseState); err != nil {
		return err
	} else if line == 0 {
		start.state = 1
		if _, ok := p.machine.gap(1); ok {
			return p.at(0).Errorf("there is no initial_state, and Axelrod's default of 1 lacks transitions; name the state, as in --initial-state %d", p.rows[0].from.state)
		}
		p.note(0, "there is no initial_state, so it is 1, as in Axelrod; --initial-state changes it")
	}
	if move, ok := p.machine.gap(start.state); ok {
		return p.at(line).Errorf("the initial state %d has no transition for %v; add one, or start in another state, such as %d", start.state, move, p.rows[len(p.rows)-1].to.state)
	}
	if o.InitialAction != nil {
		start.move = *o.InitialAction
	} else if start.move, line, err = argument(p, "initial_action", p.initialActions, ParseMove); err == nil && line == 0 {
		p.note(0, "there is no initial_action, so it is C, as in Axelrod; --initial-action changes it")
	}
	return err
}

// States returns the number of states that have transitions.
func (m *Machine) States() int { return m.states }

// Table converts the machine for a side on which both players have two actions.
// It has a state, named as in s3-d, for each state and own move that can occur together.
func (m *Machine) Table(side game.Side) (*fsm.Table, error) {
	if side.NumActions() != 2 || side.NumOpponentActions() != 2 {
		return nil, input.Errorf("Axelrod's machines cannot play %s; they need a game with two actions for each player, such as ipd", side.Game().Name())
	}
	t := &fsm.Table{Side: side, Sight: fsm.NewSight(side, [fsm.Parts]bool{fsm.OpponentAction: true})}
	numbers := map[step]int32{m.start: 0}
	for todo := []step{m.start}; len(todo) > 0; todo = todo[1:] {
		now := todo[0]
		t.States = append(t.States, fmt.Sprintf("s%d-%s", now.state, strings.ToLower(now.move.String())))
		for range side.NumTypes() {
			t.Choices = append(t.Choices, int32(now.move))
		}
		for _, seen := range []Move{C, D} {
			next := m.next[step{now.state, seen}]
			if _, ok := numbers[next]; !ok {
				numbers[next] = int32(len(numbers))
				todo = append(todo, next)
			}
			t.Next = append(t.Next, numbers[next])
		}
	}
	return t, nil
}

// Package machine reads finite-state machines from files, and plays them.
//
// A machine names its actions and types, and plays any game that has those
// names. For each side of a game it is compiled to a table.
package machine

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
)

// A Machine is the contents of a machine file. It is a [repeated.Strategy].
type Machine struct {
	name, description, game string
	source                  []byte
	// Either anyRole is set, or one or both of byRole.
	anyRole *diagram
	byRole  [2]*diagram
}

// A diagram is one machine as written, with names that no game has checked yet.
type diagram struct {
	place  input.Place
	start  int
	states []state
}

// A word is a name as written, and where. The zero word is one that was left out.
type word struct {
	text  string
	place input.Place
}

type state struct {
	name word
	// choices has one entry with no ownType, or one for each type.
	choices []choice
	rules   []rule
}

// A choice plays actions with probabilities.
type choice struct {
	ownType       word
	actions       []word
	probabilities []*big.Rat
}

// A rule leads to a state when the outcome has all that it names.
type rule struct {
	parts [automaton.Parts]word
	// eitherType belongs to whichever player has types.
	eitherType word
	to         int
}

// Name returns the machine's name.
func (m *Machine) Name() string { return m.name }

// Description returns a line about the machine, or "".
func (m *Machine) Description() string { return m.description }

// Game returns the game that the file names, or "". It is only a suggestion.
func (m *Machine) Game() string { return m.game }

// Source returns the file that the machine was read from.
func (m *Machine) Source() []byte { return slices.Clone(m.source) }

// Fits reports whether a game has all of the machine's actions and types, in
// one role at least. The machine may still lack a transition.
func (m *Machine) Fits(g *game.Game) bool {
	for role, d := range m.byRole {
		if d = cmp.Or(d, m.anyRole); d != nil {
			if _, err := resolve(d, g.Side(game.Role(role))); err == nil {
				return true
			}
		}
	}
	return false
}

// Prepare compiles the machine for one side of a game.
func (m *Machine) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	table, err := m.compile(side)
	if err != nil {
		return nil, err
	}
	return table.NewAgent, nil
}

func (m *Machine) compile(side game.Side) (*automaton.Table, error) {
	g, role := side.Game(), side.Role()
	own, other := m.byRole[role], m.byRole[role.Other()]
	switch {
	case m.anyRole != nil:
		return compileAnyRole(m.anyRole, side)
	case own == nil && g.Symmetric():
		return compile(other, side)
	case own == nil:
		return nil, repeated.ErrOtherRole
	}
	table, err := compile(own, side)
	if err == nil && other != nil && g.Symmetric() {
		table.Notes = append(table.Notes, fmt.Sprintf(
			"%v: warning: the column machine never plays, since both agents see %s from the row's side", other.place, g.Name()))
	}
	return table, err
}

// compileAnyRole lets a machine's names decide its role, but never lets a slip
// of the pen do so: the names must all fit the other role.
func compileAnyRole(d *diagram, side game.Side) (*automaton.Table, error) {
	r, err := resolve(d, side)
	if err == nil {
		return r.tabulate()
	}
	other, otherErr := resolve(d, side.Game().Side(side.Role().Other()))
	switch {
	case otherErr == nil:
		return nil, fmt.Errorf("%w (%w)", repeated.ErrOtherRole, err)
	case other.found > r.found:
		return nil, otherErr
	}
	return nil, err
}

func compile(d *diagram, side game.Side) (*automaton.Table, error) {
	r, err := resolve(d, side)
	if err != nil {
		return nil, err
	}
	return r.tabulate()
}

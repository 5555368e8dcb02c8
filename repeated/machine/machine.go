// Package machine reads finite-state machines from files, and plays them.
//
// A machine names its actions and types, and plays any game that has those
// names. For each side of a game it is compiled to a table.
//
// [Load] and [Parse] return a [Machine], which is a [repeated.Strategy].
// docs/researchers/repeated.md describes the file.
package machine

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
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

// A Maker is a strategy that plays each game as a machine. A [Machine] is the
// same in all of them. Other makers work theirs out from the payoffs.
type Maker interface {
	repeated.Strategy
	// Game names the game to play if none is chosen, or is "".
	Game() string
	// MachineFor returns the machine for a game, or the reason why there is none.
	MachineFor(*game.Game) (*Machine, error)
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

// A state is one state of a diagram: what it plays, and where it goes next.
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
	parts [fsm.Parts]word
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

// MachineFor returns the machine itself, which makes it a [Maker].
func (m *Machine) MachineFor(*game.Game) (*Machine, error) { return m, nil }

// Source returns the file that the machine was read from.
func (m *Machine) Source() []byte { return slices.Clone(m.source) }

// ClosestGame returns the first of the games that have most of the machine's
// actions and types, or nil if none has any. Preparing the machine for it shows
// what else is wrong.
func (m *Machine) ClosestGame(games []*game.Game) (closest *game.Game) {
	most := 0
	for _, g := range games {
		row, column := g.Player(game.Row), g.Player(game.Column)
		known, found := input.Index(slices.Concat(row.Actions, column.Actions, row.TypeNames(), column.TypeNames())), 0
		for _, d := range []*diagram{m.anyRole, m.byRole[game.Row], m.byRole[game.Column]} {
			for _, w := range d.words() {
				if _, ok := known[input.Fold(w.text)]; ok {
					found++
				}
			}
		}
		if found > most {
			closest, most = g, found
		}
	}
	return closest
}

// words returns each use of an action or type, among words that were left out.
func (d *diagram) words() (all []word) {
	if d == nil {
		return nil
	}
	for _, s := range d.states {
		for _, c := range s.choices {
			all = append(append(all, c.actions...), c.ownType)
		}
		for _, r := range s.rules {
			all = append(append(all, r.parts[:]...), r.eitherType)
		}
	}
	return all
}

// Prepare compiles the machine for one side of a game.
func (m *Machine) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	table, err := m.compile(side)
	if err != nil {
		return nil, err
	}
	return table.NewAgent, nil
}

func (m *Machine) compile(side game.Side) (*fsm.Table, error) {
	g, role := side.Game(), side.Role()
	own, other := m.byRole[role], m.byRole[role.Other()]
	switch {
	case m.anyRole != nil:
		return compileAnyRole(m.anyRole, side)
	case own == nil && g.Symmetric():
		own, other = other, nil
	case own == nil:
		return nil, repeated.ErrOtherRole
	}
	r, err := resolve(own, side)
	if err != nil {
		return nil, err
	}
	table, err := r.tabulate()
	if err == nil && other != nil && g.Symmetric() {
		table.Notes = append(table.Notes, fmt.Sprintf(
			"%v: warning: the column machine never plays, since both agents see %s from the row's side", other.place, g.Name()))
	}
	return table, err
}

// compileAnyRole lets a machine's names decide its role, but never lets a slip
// of the pen do so: the names must all fit the other role.
func compileAnyRole(d *diagram, side game.Side) (*fsm.Table, error) {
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

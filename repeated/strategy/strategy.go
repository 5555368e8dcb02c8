// Package strategy holds the built-in strategies for repeated games.
//
// [Machines] are ordinary machine files. [Random], [Equilibrium] and the learners
// [FictitiousPlay] and [ExponentialWeights] play any game, and [Negotiator] those
// like the Battle of the Sexes. Package ipd has the Prisoner's Dilemma's classics.
package strategy

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy/internal/bargain"
)

//go:embed machines/*.yaml
var machineFiles embed.FS

// Machines returns the built-in machines, in the order of their names.
func Machines() []*machine.Machine {
	files, _ := fs.ReadDir(machineFiles, "machines")
	var machines []*machine.Machine
	for _, file := range files {
		data, _ := machineFiles.ReadFile("machines/" + file.Name())
		m, err := machine.Parse(file.Name(), data)
		if err != nil {
			panic(err) // the files are part of the program
		}
		machines = append(machines, m)
	}
	return machines
}

// Random picks each action with the same probability.
type Random struct{}

// Prepare makes Random a [repeated.Strategy].
func (Random) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	uniform := slices.Repeat([]*big.Rat{big.NewRat(1, int64(side.NumActions()))}, side.NumActions())
	return fsm.Stationary(side, slices.Repeat([][]*big.Rat{uniform}, side.NumTypes())).NewAgent, nil
}

// Negotiator plays games like the Battle of the Sexes, with or without types.
// It opens by claiming its favourite outcome, takes turns with an opponent as
// firm as itself, and otherwise learns how the opponent reacts and plans the
// best reply. It knows nothing of any particular opponent.
type Negotiator struct{}

// Prepare returns an input error unless the game has two actions a side, at most
// four combinations of types, and players who both prefer having their way to
// giving way, and giving way to a clash.
func (Negotiator) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	terms, err := bargain.NewTerms(side)
	if err != nil {
		return nil, err
	}
	return terms.NewAgent, nil
}

// Equilibrium plays its part in one Nash or Bayes-Nash equilibrium of a single
// round, every round.
type Equilibrium struct {
	// Index picks from [equilibrium.All], counting from 1. Zero picks
	// [equilibrium.One], which is symmetric in a symmetric game.
	Index int
}

// Prepare solves the game.
func (e Equilibrium) Prepare(ctx context.Context, side game.Side) (func() repeated.Agent, error) {
	chosen, err := e.solve(ctx, side.Game())
	if err != nil {
		return nil, err
	}
	table := fsm.Stationary(side, chosen.Strategies[side.Role()])
	name := "equilibrium"
	if e.Index != 0 {
		name += fmt.Sprint(" ", e.Index)
	}
	if !side.Game().Symmetric() {
		name += " as " + side.Role().String()
	}
	table.Notes = []string{fmt.Sprintf("%s plays %s", name, strings.Join(table.DescribeChoices(0), "; "))}
	return table.NewAgent, nil
}

func (e Equilibrium) solve(ctx context.Context, g *game.Game) (equilibrium.Equilibrium, error) {
	if e.Index == 0 {
		return equilibrium.One(ctx, g)
	}
	all, err := equilibrium.All(ctx, g, equilibrium.Options{})
	if err == nil && (e.Index < 0 || e.Index > len(all)) {
		err = input.Errorf("%s has no equilibrium %d; use an index from 1 to %d", g.Name(), e.Index, len(all))
	}
	if err != nil {
		return equilibrium.Equilibrium{}, err
	}
	return all[e.Index-1], nil
}

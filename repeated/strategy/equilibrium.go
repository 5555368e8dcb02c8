package strategy

import (
	"context"
	"fmt"
	"strings"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
)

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
	seat := ""
	if !side.Game().Symmetric() {
		seat = " as " + side.Role().String()
	}
	table.Notes = []string{fmt.Sprintf("%s%s plays %s", e.name(), seat, strings.Join(table.DescribeChoices(0), "; "))}
	return table.NewAgent, nil
}

func (e Equilibrium) name() string {
	if e.Index == 0 {
		return "equilibrium"
	}
	return fmt.Sprint("equilibrium ", e.Index)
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

package strategy

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/repeated"
)

// Random picks each action with the same probability.
type Random struct{}

// Prepare makes Random a [repeated.Strategy].
func (Random) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	uniform := slices.Repeat([]*big.Rat{big.NewRat(1, int64(side.NumActions()))}, side.NumActions())
	return fsm.Stationary(side, slices.Repeat([][]*big.Rat{uniform}, side.NumTypes())).NewAgent, nil
}

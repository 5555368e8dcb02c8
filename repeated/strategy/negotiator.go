package strategy

import (
	"context"

	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/strategy/internal/bargain"
)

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

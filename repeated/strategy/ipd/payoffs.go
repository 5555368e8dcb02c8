package ipd

import (
	"context"
	"fmt"
	"math/big"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
)

// payoffs holds the reward, the sucker's payoff, the temptation and the punishment.
type payoffs struct{ R, S, T, P *big.Rat }

func (g payoffs) String() string {
	return fmt.Sprintf("R,S,T,P = %s,%s,%s,%s", exact.String(g.R), exact.String(g.S), exact.String(g.T), exact.String(g.P))
}

// A tuning works out a memory-one strategy for the payoffs of a dilemma.
type tuning func(payoffs) (vector, error)

// tuned builds a strategy for the payoffs that its parameter gives. It is the last parameter to be asked for.
func (h heading) tuned(p Params, tune tuning) (repeated.Strategy, error) {
	text := p.Text("payoffs", "3,0,5,1")
	if input.Fold(text) == "game" {
		return adaptive{h, tune}, nil
	}
	var numbers [4]*big.Rat
	parts := strings.Split(text, ",")
	if len(parts) != len(numbers) {
		return nil, input.Errorf("payoffs: %s is neither four numbers R,S,T,P nor the word game", input.Quote(text))
	}
	for i, part := range parts {
		var err error
		if numbers[i], err = exact.Parse(part); err != nil {
			return nil, input.Errorf("payoffs: %v", err)
		}
	}
	return h.machineFor(payoffs{numbers[0], numbers[1], numbers[2], numbers[3]}, tune)
}

func (h heading) machineFor(g payoffs, tune tuning) (repeated.Strategy, error) {
	if g.T.Cmp(g.R) <= 0 || g.R.Cmp(g.P) <= 0 || g.P.Cmp(g.S) <= 0 {
		return nil, input.Errorf("the payoffs %v are no Prisoner's Dilemma, which has T > R > P > S", g)
	}
	v, err := tune(g)
	if err != nil {
		return nil, err
	}
	h.description += fmt.Sprintf(", for %v", g)
	return h.machine(memoryOne(always(), v))
}

// An adaptive strategy becomes a machine once it knows its game.
type adaptive struct {
	heading
	tune tuning
}

func (a adaptive) Prepare(ctx context.Context, side game.Side) (func() repeated.Agent, error) {
	m, err := findMoves(side)
	if err != nil {
		return nil, err
	}
	if !side.Game().Symmetric() || side.NumTypes() > 1 {
		return nil, input.Errorf("payoffs=game needs a symmetric game without types; give payoffs=R,S,T,P")
	}
	pay := func(mine, theirs move) *big.Rat {
		return side.ExactPayoff(game.Play{Action: m.action(mine), OpponentAction: m.action(theirs)})
	}
	s, err := a.machineFor(payoffs{pay(cooperate, cooperate), pay(cooperate, defect), pay(defect, cooperate), pay(defect, defect)}, a.tune)
	if err != nil {
		return nil, err
	}
	return s.Prepare(ctx, side)
}

package equilibrium

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/equilibrium/internal/linear"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// Correlated returns a correlated equilibrium with the highest total payoff, as
// the probability of each outcome by [game.Game.Index]. Of several it always
// returns the same one.
//
// It refuses a game with types, for which there are several rival definitions.
// The usual one is the correlated equilibrium of [game.Game.StrategicForm].
func Correlated(ctx context.Context, g *game.Game) ([]*big.Rat, error) {
	if g.NumTypes(game.Row)*g.NumTypes(game.Column) > 1 {
		return nil, input.Errorf("the game has types; use its strategic form")
	}
	var budget linear.Budget
	if err := budget.Hold(ctx, int64(g.NumOutcomes())*int64(g.NumActions(game.Row)+g.NumActions(game.Column))); err != nil {
		return nil, err
	}
	f, err := newAgentForm(ctx, g)
	if err != nil {
		return nil, err
	}
	totals, unit := make([]*big.Int, g.NumOutcomes()), g.Denominator()
	for i := range totals {
		p := g.Payoff(game.Row, g.Outcome(i))
		totals[i] = num.Scale(p.Add(p, g.Payoff(game.Column, g.Outcome(i))), unit)
	}
	if !slices.ContainsFunc(totals, func(total *big.Int) bool { return total.Cmp(totals[0]) != 0 }) {
		return constantSum(ctx, g)
	}
	return linear.Minimize(ctx, &budget, shortfalls(totals), slices.Concat(linear.SumToOne(0, len(totals)), f.obedience(game.Row), f.obedience(game.Column)))
}

// obedience returns the constraints that a role who is told to play one action gains nothing by another.
func (f *agentForm) obedience(role game.Role) (constraints []linear.Constraint) {
	s := &f.seats[role]
	for told := range s.actions {
		for _, gains := range s.switchingFrom(told, f.game.NumActions(role.Other())).gains {
			terms := make([]linear.Term, len(gains))
			for j, gain := range gains {
				terms[j].Variable = f.game.Index(game.Play{Action: told, OpponentAction: j}.Outcome(role))
				terms[j].Coefficient = gain.Neg(gain)
			}
			constraints = append(constraints, linear.Constraint{Terms: terms})
		}
	}
	return constraints
}

// constantSum solves a constant-sum game, where no equilibrium has a higher
// total than minimax play, which is far quicker to find.
func constantSum(ctx context.Context, g *game.Game) ([]*big.Rat, error) {
	var strategies [2][][]*big.Rat
	for role := range game.Role(2) {
		var err error
		if _, strategies[role], err = Minimax(ctx, g, role); err != nil {
			return nil, err
		}
	}
	var joint []*big.Rat
	for _, p := range strategies[game.Row][0] {
		for _, q := range strategies[game.Column][0] {
			joint = append(joint, new(big.Rat).Mul(p, q))
		}
	}
	return joint, nil
}

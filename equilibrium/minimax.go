package equilibrium

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/equilibrium/internal/linear"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
)

// Minimax returns the most that a role can expect whatever its opponent does,
// which is also the least that the opponent can hold it to, and a strategy
// that makes sure of it, by type and action. Both players may mix, and each
// sees only its own type. The value is that before the types are drawn.
func Minimax(ctx context.Context, g *game.Game, role game.Role) (value *big.Rat, strategy [][]*big.Rat, err error) {
	f, budget := withTypes(g), new(linear.Budget)
	if err := budget.Hold(ctx, int64(g.NumOutcomes())); err != nil {
		return nil, nil, err
	}
	actions, replies := g.NumActions(role), g.NumActions(role.Other())
	columns := g.NumTypes(role.Other()) * replies
	weighted := []*big.Rat{big.NewRat(1, 1)} // which becomes the scale
	for move := range g.NumTypes(role) * actions {
		for j := range columns {
			weighted = append(weighted, f.weightedPayoff(role, move/actions, move%actions, j/replies, j%replies))
		}
	}
	whole := num.Whole(weighted)
	c := zeroSum{slices.Collect(slices.Chunk(whole[1:], columns)), actions, replies}
	value, mix, err := c.solve(ctx, budget)
	if err != nil {
		return nil, nil, err
	}
	return value.Quo(value, new(big.Rat).SetInt(whole[0])), slices.Collect(slices.Chunk(mix, actions)), nil
}

// weightedPayoff is a payoff times the probability of both types.
func (f *agentForm) weightedPayoff(role game.Role, myType, myAction, otherType, otherAction int) *big.Rat {
	p := f.payoff(role, myType, myAction, otherType, otherAction)
	if f.game.NumTypes(game.Row)*f.game.NumTypes(game.Column) == 1 {
		return p
	}
	p.Mul(p, f.game.TypeProbability(role, myType))
	return p.Mul(p, f.game.TypeProbability(role.Other(), otherType))
}

// A zeroSum is a zero-sum game. Each type of one player mixes its actions, each
// type of the other picks a reply, and the gains of all pairs of types are summed.
type zeroSum struct {
	gains            [][]*big.Int // by type and action, then by type and reply
	actions, replies int
}

func (c zeroSum) repliers() int { return len(c.gains[0]) / c.replies }

// constraints returns a program with variables for the probability of each move, and then for how
// far each replier holds the mixer below a ceiling, and the sum of the ceilings.
func (c zeroSum) constraints() (constraints []linear.Constraint, ceiling *big.Int) {
	top := slices.MaxFunc(slices.Concat(c.gains...), (*big.Int).Cmp)
	one := big.NewInt(1)
	for first := 0; first < len(c.gains); first += c.actions {
		constraints = append(constraints, linear.SumToOne(first, c.actions)...)
	}
	for j := range c.gains[0] {
		terms := []linear.Term{{Variable: len(c.gains) + j/c.replies, Coefficient: one}}
		for move, row := range c.gains {
			terms = append(terms, linear.Term{Variable: move, Coefficient: new(big.Int).Sub(row[j], top)})
		}
		constraints = append(constraints, linear.Constraint{Terms: terms})
	}
	ceiling = big.NewInt(int64(len(c.gains) / c.actions * c.repliers()))
	return constraints, ceiling.Mul(ceiling, top)
}

// solve returns the game's value, and probabilities that make sure of it.
func (c zeroSum) solve(ctx context.Context, budget *linear.Budget) (value *big.Rat, mix []*big.Rat, err error) {
	moves := len(c.gains)
	constraints, ceiling := c.constraints()
	costs := slices.Concat(slices.Repeat([]*big.Int{new(big.Int)}, moves), slices.Repeat([]*big.Int{big.NewInt(1)}, c.repliers()))
	point, err := linear.Minimize(ctx, budget, costs, constraints)
	if err != nil {
		return nil, nil, err
	}
	value = new(big.Rat).SetInt(ceiling)
	for _, shortfall := range point[moves:] {
		value.Sub(value, shortfall)
	}
	return value, point[:moves:moves], nil
}

// shortfalls turns gains into costs for [linear.Minimize]: how far each is below the best.
func shortfalls(gains []*big.Int) []*big.Int {
	best, costs := slices.MaxFunc(gains, (*big.Int).Cmp), make([]*big.Int, len(gains))
	for i, gain := range gains {
		costs[i] = new(big.Int).Sub(best, gain)
	}
	return costs
}

package equilibrium

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/equilibrium/internal/linear"
	"github.com/agon/agon/game"
)

// A Domination is an action that a type of one role has no reason to play.
type Domination struct {
	Role         game.Role
	Type, Action int
	// Strict says that By pays more against every strategy of the opponent.
	// Otherwise nothing does, but By never pays less and sometimes more.
	Strict bool
	// By holds a probability for each action. It is pure if a pure one will do.
	By []*big.Rat
}

// Dominated lists the actions that a pure or mixed strategy dominates, by role,
// type and action. It does not go on to remove them and look again.
//
// A type compares what it expects over the opponent's types, each of which may
// act differently. Types of probability 0 are left out.
func Dominated(ctx context.Context, g *game.Game) ([]Domination, error) {
	f, err := newAgentForm(ctx, g)
	if err != nil {
		return nil, err
	}
	var found []Domination
	var budget linear.Budget
	for role := range game.Role(2) {
		s := &f.seats[role]
		for move := range s.moves() {
			if err := budget.Hold(ctx, int64(s.actions*len(s.payoffs[move]))); err != nil {
				return nil, err
			}
			by, strict, err := s.switchingFrom(move, g.NumActions(role.Other())).dominator(ctx, &budget)
			if err != nil {
				return nil, err
			}
			if by != nil {
				action := move % s.actions
				found = append(found, Domination{role, s.types[move/s.actions], action, strict, slices.Insert(by, action, new(big.Rat))})
			}
		}
	}
	return found, nil
}

// switchingFrom returns what a type gains by each action other than a move's.
func (s *seat) switchingFrom(move, replies int) zeroSum {
	c := zeroSum{actions: s.actions - 1, replies: replies}
	first := move - move%s.actions
	for rival := first; rival < first+s.actions; rival++ {
		if rival == move {
			continue
		}
		gains := make([]*big.Int, len(s.payoffs[move]))
		for j := range gains {
			gains[j] = new(big.Int).Sub(&s.payoffs[rival][j], &s.payoffs[move][j])
		}
		c.gains = append(c.gains, gains)
	}
	return c
}

// dominator returns a mix that always gains, or else one that sometimes gains
// and never loses, or else nil. The mixer has one type.
func (c zeroSum) dominator(ctx context.Context, budget *linear.Budget) (by []*big.Rat, strict bool, err error) {
	if c.actions == 0 {
		return nil, false, nil
	}
	// A mix that never loses sometimes gains just when its total over all replies is positive.
	totals := make([]*big.Int, c.actions)
	for a, gains := range c.gains {
		totals[a] = new(big.Int)
		for _, gain := range gains {
			totals[a].Add(totals[a], gain)
		}
		worst := new(big.Int)
		for replies := range slices.Chunk(gains, c.replies) {
			worst.Add(worst, slices.MinFunc(replies, (*big.Int).Cmp))
		}
		if worst.Sign() > 0 {
			return pure(c.actions, a), true, nil
		}
		if by == nil && worst.Sign() == 0 && totals[a].Sign() > 0 {
			by = pure(c.actions, a)
		}
	}
	switch value, mix, err := c.solve(ctx, budget); {
	case err != nil || value.Sign() < 0:
		return nil, false, err
	case value.Sign() > 0:
		return mix, true, nil
	case by != nil:
		return by, false, nil
	}
	by, err = c.weakDominator(ctx, budget, totals)
	return by, false, err
}

// weakDominator returns the mix with the greatest total among those that never
// lose, of which there must be one, or nil if that total is 0.
func (c zeroSum) weakDominator(ctx context.Context, budget *linear.Budget, totals []*big.Int) ([]*big.Rat, error) {
	constraints, ceiling := c.constraints()
	costs := shortfalls(totals)
	neverLoses := linear.Constraint{Constant: ceiling}
	for k := range c.repliers() {
		costs = append(costs, new(big.Int))
		neverLoses.Terms = append(neverLoses.Terms, linear.Term{Variable: c.actions + k, Coefficient: big.NewInt(-1)})
	}
	point, err := linear.Minimize(ctx, budget, costs, append(constraints, neverLoses))
	if err != nil {
		return nil, err
	}
	var total, term big.Rat
	for a := range totals {
		total.Add(&total, term.Mul(term.SetInt(totals[a]), point[a]))
	}
	if total.Sign() == 0 {
		return nil, nil
	}
	return point[:c.actions:c.actions], nil
}

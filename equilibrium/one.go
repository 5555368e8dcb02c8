package equilibrium

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
)

// One returns an equilibrium of a game, always the same one. If the game is
// symmetric then so is the equilibrium: both roles have the same strategy.
//
// It follows the linear tracing procedure from the uniform prior, by Lemke's
// algorithm. Each player starts with a best reply to an opponent who picks at
// random, and keeps to best replies as belief shifts from that prior to what
// the opponent is really doing. Ties at the start go to the earlier action.
//
// The path is usually short, but can be exponentially long, as when both sides
// have dozens of types with unrelated payoffs. The only error is the context's.
func One(ctx context.Context, g *game.Game) (Equilibrium, error) {
	f, err := newAgentForm(ctx, g)
	if err != nil {
		return Equilibrium{}, err
	}
	t := newTracing(f)
	// The path cannot run off to infinity, as the weights are bounded, nor
	// return to its start, where the perturbed best replies are unique.
	for {
		b, err := t.invert(ctx)
		if err != nil {
			return Equilibrium{}, err
		}
		point, edge := b.restoreTies(t.origin()), b.restoreTies(t.entering())
		leaving, err := b.ratioTest(ctx, point, edge)
		if err != nil {
			return Equilibrium{}, err
		}
		if leaving.kind == doubt {
			return t.finish(ctx, point, edge)
		}
		t.exchange(leaving)
	}
}

// finish returns the equilibrium where an edge from a point leaves no doubt.
func (t *tracing) finish(ctx context.Context, point, edge *vector) (Equilibrium, error) {
	end, fall := t.newVector(), edge.value(variable{kind: doubt})
	end.add(point, fall.Neg(fall))
	end.add(edge, point.value(variable{kind: doubt}))
	return t.form.equilibrium(ctx, func(role game.Role, move int) *big.Rat {
		total := big.NewInt(int64(t.form.seats[role].actions))
		return new(big.Rat).SetFrac(end.value(variable{weight, t.first[role] + move}), total.Mul(total, &end.belief))
	})
}

// A candidate is a basic variable that falls along an edge.
type candidate struct {
	variable
	fall *big.Int
}

// ratioTest returns the variable that first falls to zero along an edge.
//
// Ties are broken by the lexicographic rule, so that the path cannot cycle:
// as if each move paid a vanishing amount more, the first by far the most, and
// each type had a still smaller amount of extra weight.
func (b *basis) ratioTest(ctx context.Context, point, edge *vector) (variable, error) {
	var tied []candidate
	for v := range b.basic() {
		if err := ctx.Err(); err != nil {
			return variable{}, err
		}
		if rate := edge.value(v); rate.Sign() < 0 {
			tied = append(tied, candidate{v, rate.Neg(rate)})
		}
	}
	// The doubt comes first and wins a tie, since it ends the path.
	tied = leastRatio(tied, point)
	if tied[0].kind == doubt {
		return tied[0].variable, nil
	}
	for move := 0; move < len(b.moves) && len(tied) > 1; move++ {
		if err := ctx.Err(); err != nil {
			return variable{}, err
		}
		if !b.hasRegret(move) {
			tied = leastRatio(tied, b.restoreTies(b.bonus(move)))
		} else if slices.ContainsFunc(tied, func(c candidate) bool { return c.variable == variable{regret, move} }) {
			// The bonus lessens this regret and changes nothing else.
			return variable{regret, move}, nil
		}
	}
	for k := 0; len(tied) > 1; k++ {
		if err := ctx.Err(); err != nil {
			return variable{}, err
		}
		tied = leastRatio(tied, b.restoreTies(b.extraWeight(b.agents[k].key)))
	}
	return tied[0].variable, nil
}

// leastRatio keeps the candidates with the least ratio of value to fall.
func leastRatio(candidates []candidate, p *vector) []candidate {
	kept := candidates[:0]
	var least *big.Int
	var left, right big.Int
	for _, c := range candidates {
		value, order := p.value(c.variable), -1
		if len(kept) > 0 {
			order = left.Mul(value, kept[0].fall).Cmp(right.Mul(least, c.fall))
		}
		if order < 0 {
			kept, least = kept[:0], value
		}
		if order <= 0 {
			kept = append(kept, c)
		}
	}
	return kept
}

package equilibrium

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/equilibrium/internal/integer"
	"github.com/agon/agon/equilibrium/internal/linear"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
)

// Stable reports whether an equilibrium of g is evolutionarily stable: the game
// is symmetric, both roles play one strategy x, and x earns more against any
// other best reply y than y does against itself. Every such equilibrium is among
// those of [All].
//
// With types, a strategy has a mix for each type that can occur, and payoffs are
// those expected before the types are drawn.
func Stable(ctx context.Context, g *game.Game, e Equilibrium) (bool, error) {
	x := e.Strategies[game.Row]
	if !g.Symmetric() || compareStrategies(x, e.Strategies[game.Column]) != 0 {
		return false, nil
	}
	f, budget := withTypes(g), new(linear.Budget)
	free, oneWay := f.mutations(x)
	all := slices.Concat(free, oneWay)
	if len(all) == 0 {
		return true, nil
	}
	if err := budget.Hold(ctx, 16*int64(len(all)*len(all))); err != nil {
		return false, err
	}
	// With y = x + z, the condition is that z loses against itself.
	n := len(all)
	var gains []*big.Rat
	for _, a := range all {
		for _, b := range all {
			gains = append(gains, f.gain(a, b))
		}
	}
	var m integer.Matrix
	m.Reset(0, n, 1)
	whole, row := num.Whole(gains), make([]big.Int, n)
	for i := range n {
		for j := range row {
			row[j].Neg(row[j].Add(whole[i*n+j], whole[j*n+i]))
		}
		m.AppendRow(row)
	}
	// The form must be positive definite in the free directions. Pivoting on them
	// leaves its least value for each amount of the others.
	for k := range free {
		if m.Sign(k, k) <= 0 {
			return false, nil
		}
		if err := budget.Pivot(ctx, &m, k, k); err != nil {
			return false, err
		}
	}
	return copositive(ctx, budget, &m, nil, len(free), n)
}

// A mutation shifts a type's probability from one best reply to another.
type mutation struct{ typ, from, to int }

// mutations returns directions that span the best replies to x. The free ones
// stay among the actions in use, and so can also be reversed.
func (f *agentForm) mutations(x [][]*big.Rat) (free, oneWay []mutation) {
	against := f.movesMade(game.Column, x)
	for _, t := range f.seats[game.Row].types {
		from := slices.IndexFunc(x[t], func(p *big.Rat) bool { return p.Sign() > 0 })
		best := f.expected(game.Row, t, from, against)
		for to, p := range x[t] {
			switch {
			case to == from:
			case p.Sign() > 0:
				free = append(free, mutation{t, from, to})
			case f.expected(game.Row, t, to, against).Cmp(best) == 0:
				oneWay = append(oneWay, mutation{t, from, to})
			}
		}
	}
	return free, oneWay
}

// gain returns what one direction earns against another.
func (f *agentForm) gain(a, b mutation) *big.Rat {
	payoff := func(mine, other int) *big.Rat { return f.weightedPayoff(game.Row, a.typ, mine, b.typ, other) }
	p := payoff(a.to, b.to)
	return p.Add(p, payoff(a.from, b.from)).Sub(p, payoff(a.to, b.from)).Sub(p, payoff(a.from, b.to))
}

// copositive reports whether a symmetric matrix's form is positive at every
// non-negative vector but zero. It has been pivoted on the chosen variables, and
// those from first to end remain.
//
// If not, take a vector that shows it with the fewest variables. The form is
// positive definite in any but one of them. So pivots on all but the last are
// positive, and the last's column then gives such a vector. The search tries
// every set of variables that could begin in this way.
func copositive(ctx context.Context, budget *linear.Budget, m *integer.Matrix, chosen []int, first, end int) (bool, error) {
	var next integer.Matrix
	for k := first; k < end; k++ {
		if m.Sign(k, k) <= 0 {
			if !slices.ContainsFunc(chosen, func(i int) bool { return m.Sign(i, k) < 0 }) {
				return false, nil
			}
			continue
		}
		// That vector's other variables must pull this one up from zero.
		pulled := false
		for j := k + 1; j < end; j++ {
			pulled = pulled || m.Sign(k, j) < 0
		}
		if !pulled {
			continue
		}
		// Every level of the search keeps a matrix.
		if err := budget.Hold(ctx, int64(m.Words()*(1+len(chosen))/16)); err != nil {
			return false, err
		}
		next.Copy(m)
		if err := budget.Pivot(ctx, &next, k, k); err != nil {
			return false, err
		}
		if ok, err := copositive(ctx, budget, &next, append(chosen, k), k+1, end); !ok {
			return false, err
		}
	}
	return true, nil
}

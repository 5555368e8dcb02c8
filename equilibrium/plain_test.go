package equilibrium_test

import (
	"math/big"
	"math/bits"
	"slices"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
)

type strategy = [][]*big.Rat

// plainAll is All by the definition: it tries every pair of vertices of the
// two best-response polyhedra.
func plainAll(g *game.Game) []equilibrium.Equilibrium {
	var found []equilibrium.Equilibrium
	rows, columns := vertices(g, game.Row), vertices(g, game.Column)
	for _, x := range rows {
		for _, y := range columns {
			e := equilibrium.Equilibrium{Strategies: [2]strategy{withImpossibleTypes(g, game.Row, x, y), withImpossibleTypes(g, game.Column, y, x)}}
			if isEquilibrium(g, e.Strategies) {
				e.Payoffs = payoffs(g, e.Strategies)
				found = append(found, e)
			}
		}
	}
	order := func(a, b equilibrium.Equilibrium) int {
		flat := func(e equilibrium.Equilibrium) []*big.Rat {
			return slices.Concat(slices.Concat(e.Strategies[:]...)...)
		}
		return slices.CompareFunc(flat(b), flat(a), (*big.Rat).Cmp)
	}
	slices.SortFunc(found, order)
	return slices.CompactFunc(found, func(a, b equilibrium.Equilibrium) bool { return order(a, b) == 0 })
}

func zeros(n int) []*big.Rat {
	v := make([]*big.Rat, n)
	for i := range v {
		v[i] = new(big.Rat)
	}
	return v
}

func product(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

func dot(a, b []*big.Rat) *big.Rat {
	sum := new(big.Rat)
	for i := range a {
		if a[i].Sign() != 0 {
			sum.Add(sum, product(a[i], b[i]))
		}
	}
	return sum
}

// actionValues returns what each action pays a type against the opponent's strategy.
func actionValues(g *game.Game, role game.Role, t int, opponent strategy) []*big.Rat {
	values := zeros(g.NumActions(role))
	for u, mix := range opponent {
		for b, p := range mix {
			if p.Sign() == 0 {
				continue
			}
			p = product(p, g.TypeProbability(role.Other(), u))
			for a, v := range values {
				v.Add(v, product(p, g.Payoff(role, outcome(role, t, a, u, b))))
			}
		}
	}
	return values
}

func isEquilibrium(g *game.Game, strategies [2]strategy) bool {
	for role := range game.Role(2) {
		for t := range g.NumTypes(role) {
			values := actionValues(g, role, t, strategies[role.Other()])
			best, sum := slices.MaxFunc(values, (*big.Rat).Cmp), new(big.Rat)
			for a, p := range strategies[role][t] {
				if p.Sign() < 0 || p.Sign() > 0 && values[a].Cmp(best) < 0 {
					return false
				}
				sum.Add(sum, p)
			}
			if sum.Cmp(whole(1)) != 0 {
				return false
			}
		}
	}
	return true
}

func payoffs(g *game.Game, strategies [2]strategy) [2]*big.Rat {
	sums := [2]*big.Rat(zeros(2))
	for role := range game.Role(2) {
		for t, mix := range strategies[role] {
			value := dot(mix, actionValues(g, role, t, strategies[role.Other()]))
			sums[role].Add(sums[role], product(value, g.TypeProbability(role, t)))
		}
	}
	return sums
}

// withImpossibleTypes gives each type of probability 0 its first best reply.
func withImpossibleTypes(g *game.Game, role game.Role, own, opponent strategy) strategy {
	own = slices.Clone(own)
	for t := range own {
		if own[t] == nil {
			values := actionValues(g, role, t, opponent)
			own[t] = unit(len(values), slices.Index(values, slices.MaxFunc(values, (*big.Rat).Cmp)))
		}
	}
	return own
}

func possibleTypes(g *game.Game, role game.Role) []int {
	var types []int
	for t := range g.NumTypes(role) {
		if g.TypeProbability(role, t).Sign() > 0 {
			types = append(types, t)
		}
	}
	return types
}

// vertices returns the strategies at the vertices of a role's best-response
// polyhedron. Its coordinates are the role's probabilities and a ceiling on
// the payoff of each of the opponent's types. A vertex is a feasible point
// that is fixed by making some of the inequalities equations.
func vertices(g *game.Game, role game.Role) []strategy {
	own, others := possibleTypes(g, role), possibleTypes(g, role.Other())
	actions := g.NumActions(role)
	moves := len(own) * actions
	n := moves + len(others)
	var sums, inequalities [][]*big.Rat // n coefficients, then the right-hand side
	for k := range own {
		sum := unit(n+1, n)
		for a := range actions {
			sum[k*actions+a].SetInt64(1)
			inequalities = append(inequalities, unit(n+1, k*actions+a))
		}
		sums = append(sums, sum)
	}
	for k, u := range others {
		for b := range g.NumActions(role.Other()) {
			ceiling := zeros(n + 1)
			ceiling[moves+k].SetInt64(1)
			for move := range moves {
				t := own[move/actions]
				ceiling[move].Neg(product(g.TypeProbability(role, t), g.Payoff(role.Other(), outcome(role, t, move%actions, u, b))))
			}
			inequalities = append(inequalities, ceiling)
		}
	}
	var found []strategy
	for _, point := range corners(sums, inequalities) {
		s := make(strategy, g.NumTypes(role))
		for k, t := range own {
			s[t] = point[k*actions : (k+1)*actions]
		}
		found = append(found, s)
	}
	return found
}

// corners returns the vertices of a polyhedron. Each row ends with its right-hand side, which is 0 for an inequality.
func corners(equations, inequalities [][]*big.Rat) (points [][]*big.Rat) {
	for tight := range uint(1) << len(inequalities) {
		if bits.OnesCount(tight)+len(equations) != len(equations[0])-1 {
			continue
		}
		system := slices.Clone(equations)
		for i, inequality := range inequalities {
			if tight>>i&1 == 1 {
				system = append(system, inequality)
			}
		}
		point := solve(system)
		same := func(p []*big.Rat) bool { return slices.CompareFunc(p, point, (*big.Rat).Cmp) == 0 }
		if point != nil && meets(point, inequalities) && !slices.ContainsFunc(points, same) {
			points = append(points, point)
		}
	}
	return points
}

// solve returns the only solution of square equations, or nil. It replaces
// their rows, and changes none.
func solve(equations [][]*big.Rat) []*big.Rat {
	n := len(equations)
	for j := range n {
		k := slices.IndexFunc(equations[j:], func(row []*big.Rat) bool { return row[j].Sign() != 0 })
		if k < 0 {
			return nil
		}
		equations[j], equations[j+k] = equations[j+k], equations[j]
		for i, row := range equations {
			if i == j || row[j].Sign() == 0 {
				continue
			}
			factor := new(big.Rat).Quo(row[j], equations[j][j])
			equations[i] = slices.Clone(row)
			for l, x := range equations[j] {
				if x.Sign() != 0 {
					equations[i][l] = new(big.Rat).Sub(row[l], product(factor, x))
				}
			}
		}
	}
	point := make([]*big.Rat, n)
	for j, row := range equations {
		point[j] = new(big.Rat).Quo(row[n], row[j])
	}
	return point
}

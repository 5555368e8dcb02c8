// Package equilibrium solves two-player games exactly.
//
// [All] lists every extreme Nash equilibrium. [One] finds a single
// equilibrium, also of games too large to list. For a game with types both
// give Bayes-Nash equilibria, in which each type plays a best reply to the
// opponent's types weighted by their probabilities.
//
// A type of probability 0 affects no payoff, so any play of its own would be
// an equilibrium. Here it plays its first best reply, and adds nothing to the
// list.
//
// [Dominated], [Minimax], [Correlated] and [Stable] each give up with an error
// after a fixed amount of arithmetic, the same on every machine.
package equilibrium

import (
	"math/big"
	"slices"
)

// An Equilibrium is a pair of strategies, each a best reply to the other.
// It shares no memory with any other.
type Equilibrium struct {
	// Strategies holds probabilities by role, type and action. A player
	// without types has one vector.
	Strategies [2][][]*big.Rat
	// Payoffs holds what each role expects before the types are drawn.
	Payoffs [2]*big.Rat
}

// compareStrategies orders strategies by their probabilities, by type and then action.
func compareStrategies(a, b [][]*big.Rat) int {
	return slices.CompareFunc(a, b, func(x, y []*big.Rat) int { return slices.CompareFunc(x, y, compareProbabilities) })
}

// compareProbabilities spares the many zeros the products that Cmp allocates.
func compareProbabilities(a, b *big.Rat) int {
	if a.Sign() == 0 || b.Sign() == 0 {
		return a.Sign() - b.Sign()
	}
	return a.Cmp(b)
}

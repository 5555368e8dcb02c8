package equilibrium_test

import (
	"cmp"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/testutil"
)

// player returns a player with a type for each weight.
func player(actions int, weights ...int64) game.Player {
	var p game.Player
	for a := range actions {
		p.Actions = append(p.Actions, fmt.Sprint("a", a))
	}
	var sum int64
	for _, w := range weights {
		sum += w
	}
	for t, w := range weights {
		p.Types = append(p.Types, game.Type{Name: fmt.Sprint("t", t), Probability: big.NewRat(w, sum)})
	}
	return p
}

// evenPlayer returns a player whose types are equally likely.
func evenPlayer(actions, types int) game.Player {
	return player(actions, slices.Repeat([]int64{1}, types)...)
}

func newGame(row, column game.Player, payoffs func(game.Outcome) (row, column *big.Rat)) *game.Game {
	return testutil.Must(game.New(game.Definition{Name: "test", Row: row, Column: column, Payoffs: payoffs}))
}

func whole(n int64) *big.Rat { return big.NewRat(n, 1) }

// randomGame draws every payoff from 0 to limit-1.
func randomGame(seed uint64, row, column game.Player, limit int64) *game.Game {
	r := rand.New(rand.NewPCG(seed, 0))
	return newGame(row, column, func(game.Outcome) (*big.Rat, *big.Rat) {
		return whole(r.Int64N(limit)), whole(r.Int64N(limit))
	})
}

// symmetrized gives the column the row's payoffs. Both must have the same actions and types.
func symmetrized(g *game.Game) *game.Game {
	return newGame(g.Player(game.Row), g.Player(game.Row), func(o game.Outcome) (*big.Rat, *big.Rat) {
		return g.Payoff(game.Row, o), g.Payoff(game.Row, outcome(game.Column, o.Types[0], o.Actions[0], o.Types[1], o.Actions[1]))
	})
}

func outcome(role game.Role, myType, myAction, otherType, otherAction int) game.Outcome {
	return game.Play{Action: myAction, OpponentAction: otherAction, Type: myType, OpponentType: otherType}.Outcome(role)
}

// bos returns the Battle of the Sexes, with Bob in a good and a bad mood if
// they are given weights.
func bos(moods ...int64) *game.Game {
	alice := [2][2]int64{{0, 7}, {3, 0}}
	bob := [2][2][2]int64{{{0, 3}, {7, 0}}, {{7, 0}, {0, 3}}}
	return newGame(player(2), player(2, moods...), func(o game.Outcome) (*big.Rat, *big.Rat) {
		a, b := o.Actions[0], o.Actions[1]
		return whole(alice[a][b]), whole(bob[o.Types[1]][a][b])
	})
}

// auction returns a first-price auction in which each bidder's type is its
// value, and the bids are evenly spaced up to half the highest.
func auction(values, bids int) *game.Game {
	bidder := evenPlayer(bids, values)
	gain := func(o game.Outcome, role game.Role) *big.Rat {
		mine, other := o.Actions[role], o.Actions[role.Other()]
		halves := 1 + cmp.Compare(mine, other)
		return whole(int64(halves * (2*bids*o.Types[role] - values*mine)))
	}
	return newGame(bidder, bidder, func(o game.Outcome) (*big.Rat, *big.Rat) {
		return gain(o, game.Row), gain(o, game.Column)
	})
}

func text(e equilibrium.Equilibrium) string {
	var strategies [2][][]string
	for role, strategy := range e.Strategies {
		for _, mix := range strategy {
			var words []string
			for _, p := range mix {
				words = append(words, p.RatString())
			}
			strategies[role] = append(strategies[role], words)
		}
	}
	return fmt.Sprint(strategies[0], " ", strategies[1], " ", e.Payoffs[0].RatString(), " ", e.Payoffs[1].RatString())
}

func texts(equilibria []equilibrium.Equilibrium) []string {
	var lines []string
	for _, e := range equilibria {
		lines = append(lines, text(e))
	}
	return lines
}

func all(t testing.TB, g *game.Game, threads int) []equilibrium.Equilibrium {
	return testutil.Must(equilibrium.All(t.Context(), g, equilibrium.Options{Threads: threads}))
}

func one(t testing.TB, g *game.Game) equilibrium.Equilibrium {
	return testutil.Must(equilibrium.One(t.Context(), g))
}

// Package fsmtest makes random problems for tests of machines, and solves them the plain way.
package fsmtest

import (
	"fmt"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func probabilities(s *random.Stream, n int) []*big.Rat {
	all := make([]*big.Rat, n)
	for i := range all {
		all[i] = new(big.Rat)
	}
	for range 3 {
		p := all[s.IntN(n)]
		p.Add(p, big.NewRat(1, 3))
	}
	return all
}

// Game returns a game of up to three actions and two types a side, with many tied payoffs.
func Game(s *random.Stream) *game.Game {
	var players [2]game.Player
	for role := range players {
		for a := range []int{1, 2, 2, 2, 3}[s.IntN(5)] {
			players[role].Actions = append(players[role].Actions, fmt.Sprint("action", a))
		}
		if s.IntN(3) == 0 {
			for i, p := range probabilities(s, 2) {
				players[role].Types = append(players[role].Types, game.Type{Name: fmt.Sprint("type", i), Probability: p})
			}
		}
	}
	payoff := func() *big.Rat { return big.NewRat(int64(s.IntN(7)-2), 2) }
	payoffs := func(game.Outcome) (_, _ *big.Rat) { return payoff(), payoff() }
	return testutil.Must(game.New(game.Definition{Name: "random", Row: players[0], Column: players[1], Payoffs: payoffs}))
}

// Noise returns a probability that is often 0, and sometimes 1.
func Noise(s *random.Stream) *big.Rat { return big.NewRat([]int64{0, 0, 0, 1, 1, 10}[s.IntN(6)], 10) }

// Table returns a machine of up to four states.
func Table(s *random.Stream, side game.Side) *fsm.Table {
	looks := [fsm.Parts]bool{s.IntN(4) == 0, true, side.NumTypes() > 1, side.NumOpponentTypes() > 1}
	t := &fsm.Table{Side: side, States: make([]string, 1+s.IntN(4)), Sight: fsm.NewSight(side, looks)}
	for range len(t.States) * side.NumTypes() {
		choice := int32(s.IntN(side.NumActions()))
		if s.IntN(5) == 0 {
			choice = t.Choice(probabilities(s, side.NumActions()))
		}
		t.Choices = append(t.Choices, choice)
	}
	for range len(t.States) * t.Sight.Width() {
		t.Next = append(t.Next, int32(s.IntN(len(t.States))))
	}
	t.Start = s.IntN(len(t.States))
	return t
}

// Plays returns the probability that one of n actions is played, when another or the same is chosen.
func Plays(played, chosen, n int, noise *big.Rat) *big.Rat {
	switch {
	case n == 1:
		return big.NewRat(1, 1)
	case played == chosen:
		return new(big.Rat).Sub(big.NewRat(1, 1), noise)
	}
	return new(big.Rat).Quo(noise, big.NewRat(int64(n-1), 1))
}

// Moves returns the probability that a machine has an outcome's type and plays its action.
func Moves(t *fsm.Table, state int, p game.Play, noise *big.Rat) *big.Rat {
	sum := new(big.Rat)
	for chosen := range t.Side.NumActions() {
		sum.Add(sum, Product(t.Probability(state, p.Type, chosen), Plays(p.Action, chosen, t.Side.NumActions(), noise)))
	}
	return Product(sum, t.Side.TypeProbability(p.Type))
}

// Product returns a new number.
func Product(a, b *big.Rat) *big.Rat { return new(big.Rat).Mul(a, b) }

// Totals returns two machines' expected scores by role, in fractions, straight from the rules.
func Totals(row, column *fsm.Table, rounds int, noise *big.Rat) [2]*big.Rat {
	g, totals := row.Side.Game(), [2]*big.Rat{new(big.Rat), new(big.Rat)}
	now := map[[2]int]*big.Rat{{row.Start, column.Start}: big.NewRat(1, 1)}
	for range rounds {
		next := map[[2]int]*big.Rat{}
		for states, reached := range now {
			for i := range g.NumOutcomes() {
				o := g.Outcome(i)
				p := Product(reached, Product(Moves(row, states[0], o.Play(game.Row), noise), Moves(column, states[1], o.Play(game.Column), noise)))
				for role, total := range totals {
					total.Add(total, Product(p, g.Payoff(game.Role(role), o)))
				}
				after := [2]int{row.After(states[0], o.Play(game.Row)), column.After(states[1], o.Play(game.Column))}
				if earlier := next[after]; earlier != nil {
					p.Add(p, earlier)
				}
				if p.Sign() > 0 {
					next[after] = p
				}
			}
		}
		now = next
	}
	return totals
}

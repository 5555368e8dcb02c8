package fsm

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

func randomProbabilities(s *random.Stream, n int) []*big.Rat {
	weights, total := make([]int64, n), int64(1)
	weights[s.IntN(n)] = 1
	for i := range weights {
		w := int64(s.IntN(4) * s.IntN(1000))
		weights[i], total = weights[i]+w, total+w
	}
	var all []*big.Rat
	for _, w := range weights {
		all = append(all, big.NewRat(w, total))
	}
	return all
}

func randomGame(s *random.Stream) *game.Game {
	var players [2]game.Player
	for role := range players {
		for a := range 1 + s.IntN(4) {
			players[role].Actions = append(players[role].Actions, fmt.Sprint(a))
		}
		if types := s.IntN(4); types > 1 {
			for i, p := range randomProbabilities(s, types) {
				players[role].Types = append(players[role].Types, game.Type{Name: fmt.Sprint(i), Probability: p})
			}
		}
	}
	size := []int{10, 1 << 22, 1 << 40}[s.IntN(3)]
	payoff := func() *big.Rat { return big.NewRat(int64(s.IntN(2*size)-size), int64(1+s.IntN(2))) }
	d := game.Definition{Name: "random", Row: players[0], Column: players[1], Payoffs: func(game.Outcome) (_, _ *big.Rat) { return payoff(), payoff() }}
	if seen := map[game.Play]*big.Rat{}; s.IntN(3) == 0 {
		own := func(p game.Play) *big.Rat {
			if seen[p] == nil {
				seen[p] = payoff()
			}
			return seen[p]
		}
		d.Column, d.Payoffs = d.Row, func(o game.Outcome) (_, _ *big.Rat) { return own(o.Play(game.Row)), own(o.Play(game.Column)) }
	}
	return testutil.Must(game.New(d))
}

func randomTable(s *random.Stream, side game.Side) *Table {
	var looks [Parts]bool
	for part := range looks {
		looks[part] = s.IntN(2) == 0
	}
	states, mixes := 1+s.IntN(6), s.IntN(3) == 0
	t := &Table{Side: side, States: make([]string, states), Start: s.IntN(states), Sight: NewSight(side, looks)}
	for range states * side.NumTypes() {
		choice := int32(s.IntN(side.NumActions()))
		if mixes && s.IntN(3) == 0 {
			choice = t.Choice(randomProbabilities(s, side.NumActions()))
		}
		t.Choices = append(t.Choices, choice)
	}
	for range states * t.Sight.Width() {
		t.Next = append(t.Next, int32(s.IntN(states)))
	}
	return t
}

func TestRunnerEqualsTheGeneralPath(t *testing.T) {
	var runner Runner
	paths := map[string]int{}
	for trial := range uint64(600) {
		seed := random.NewSeed(trial).Derive()
		s := seed.Stream()
		g, rules := randomGame(s), repeated.Rules{Rounds: 1 + s.IntN(800), Noise: big.NewRat(int64(s.IntN(3)*s.IntN(51)), 100)}
		row, column := randomTable(s, g.Side(game.Row)), randomTable(s, g.Side(game.Column))
		match, _ := repeated.NewMatch(g, rules)
		arena := NewArena(matchrand.NewModel(g, rules.Rounds, rules.Noise), rules.Rounds)
		pair, matches, played := Pair{arena, arena.Contender(row, game.Row), arena.Contender(column, game.Column)}, 1+s.IntN(9), uint64(0)
		runner.Play(t.Context(), pair, seed, matches, func(got [2]int64) {
			want, _ := match.Play(t.Context(), seed.Plus(played), row.NewAgent(), column.NewAgent())
			for role, score := range want.Scores {
				if num.Scale(score, g.Denominator()).Int64() != got[role] {
					t.Fatalf("trial %d, match %d: got %v over %v, want %v", trial, played, got, g.Denominator(), want.Scores)
				}
			}
			played++
		})
		if int(played) != matches {
			t.Fatalf("trial %d played %d matches of %d", trial, played, matches)
		}
		paths[fmt.Sprint(runner.joint.tabulate(pair, int64(matches*rules.Rounds/4)), pair.Row.mixes(), pair.Column.mixes())]++
	}
	if len(paths) != 8 {
		t.Errorf("the trials missed a path: %v", paths)
	}
}

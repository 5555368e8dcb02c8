package strategy_test

import (
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy"
)

// negotiatorGame returns a built-in game, or parses one that is written out.
func negotiatorGame(t testing.TB, text string) *game.Game {
	t.Helper()
	g, err := catalog.Builtin().Games.Get(text)
	if strings.Contains(text, "payoffs") {
		g, err = game.Parse("variant.yaml", []byte(text))
	}
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// negotiate returns a function that plays a match between negotiators, and gives their means a round.
func negotiate(t testing.TB, g *game.Game, rules repeated.Rules) func(seed uint64) [2]float64 {
	t.Helper()
	match, err := repeated.NewMatch(g, rules)
	var seats [2]func() repeated.Agent
	for role := 0; role < 2 && err == nil; role++ {
		seats[role], err = strategy.Negotiator{}.Prepare(t.Context(), g.Side(game.Role(role)))
	}
	if err != nil {
		t.Fatal(err)
	}
	return func(seed uint64) (means [2]float64) {
		r, err := match.Play(t.Context(), random.NewSeed(seed), seats[0](), seats[1]())
		if err != nil || r.Faults[0] != nil || r.Faults[1] != nil {
			t.Fatal(err, r.Faults)
		}
		for role, score := range r.Scores {
			total, _ := score.Float64()
			means[role] = total / float64(r.Rounds)
		}
		return means
	}
}

func TestNegotiatorSharesWithItself(t *testing.T) {
	for _, c := range []struct {
		game  string
		rules repeated.Rules
		least float64 // in each seat
	}{
		{"bos", repeated.Rules{}, 4.7},
		{"bos", repeated.Rules{Noise: big.NewRat(1, 50)}, 4},
		{"bos-classic", repeated.Rules{}, 4.7},
		{"bos-moods", repeated.Rules{}, 3.5},
		{"{actions: [yield, insist], payoffs: [[[-9, -9], [10, 20]], [[20, 10], [0, 0]]]}", repeated.Rules{}, 14},
	} {
		play, sums := negotiate(t, negotiatorGame(t, c.game), c.rules), [2]float64{}
		for seed := range uint64(200) {
			means := play(seed)
			sums[0], sums[1] = sums[0]+means[0]/200, sums[1]+means[1]/200
		}
		t.Logf("%s, noise %v: %.3f", c.game, c.rules.Noise, sums)
		if min(sums[0], sums[1]) < c.least {
			t.Errorf("%s: want at least %v", c.game, c.least)
		}
	}
}

// The constants were tuned on the machines of seed 1.
func TestNegotiatorLearnsRandomMachines(t *testing.T) {
	for _, name := range []string{"bos", "bos-moods"} {
		share := shareOfBest(t, strategy.Negotiator{}, negotiatorGame(t, name), 2718, 300)
		t.Logf("%s: %.3f of the best replies' sum", name, share)
		if share < 0.9 || share > 1 {
			t.Errorf("%s: want from 0.9 to 1", name)
		}
	}
}

func TestNegotiatorRefusesOtherGames(t *testing.T) {
	for _, name := range []string{"ipd", "stag-hunt", "matching-pennies", "rock-paper-scissors", "{actions: [a, b], payoffs: [[[1, 1], [1, 1]], [[1, 1], [1, 1]]]}"} {
		for _, role := range []game.Role{game.Row, game.Column} {
			if _, err := (strategy.Negotiator{}).Prepare(t.Context(), negotiatorGame(t, name).Side(role)); !input.IsBad(err) {
				t.Errorf("%s as %v: %v", name, role, err)
			}
		}
	}
}

// BenchmarkNegotiator plays against random, which keeps it planning in every round.
func BenchmarkNegotiator(b *testing.B) {
	for _, name := range []string{"bos", "bos-moods"} {
		for _, rounds := range []int{100, 1_000_000} {
			b.Run(fmt.Sprint(name, "/", rounds), func(b *testing.B) {
				g := negotiatorGame(b, name)
				match, _ := repeated.NewMatch(g, repeated.Rules{Rounds: rounds})
				row, _ := strategy.Random{}.Prepare(b.Context(), g.Side(game.Row))
				column, _ := strategy.Negotiator{}.Prepare(b.Context(), g.Side(game.Column))
				for seed := uint64(0); b.Loop(); seed++ {
					if _, err := match.Play(b.Context(), random.NewSeed(seed), row(), column()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}

// The machine has few states, so it gets less than the negotiator does.
func TestDiplomatAgainstRandomMachines(t *testing.T) {
	m, err := machine.Load("../../examples/machines/diplomat.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"bos", "bos-moods"} {
		share := shareOfBest(t, m, negotiatorGame(t, name), 2718, 300)
		t.Logf("%s: %.3f of the best replies' sum", name, share)
		if share < 0.7 || share > 1 {
			t.Errorf("%s: want from 0.7 to 1", name)
		}
	}
}

package strategy_test

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy"
)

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
		tb, sums := seat(t, c.game, "negotiator", "negotiator", c.rules), [2]float64{}
		for seed := range uint64(200) {
			r := tb.play(t, seed, nil)
			for role, score := range r.Scores {
				sums[role] += num.Float(score) / float64(r.Rounds) / 200
			}
		}
		t.Logf("%s, noise %v: %.3f", c.game, c.rules.Noise, sums)
		if min(sums[0], sums[1]) < c.least {
			t.Errorf("%s: want at least %v", c.game, c.least)
		}
	}
}

func TestNegotiatorRefusesOtherGames(t *testing.T) {
	for _, name := range []string{"ipd", "stag-hunt", "matching-pennies", "rock-paper-scissors", "{actions: [a, b], payoffs: [[[1, 1], [1, 1]], [[1, 1], [1, 1]]]}"} {
		for _, role := range []game.Role{game.Row, game.Column} {
			if _, err := (strategy.Negotiator{}).Prepare(t.Context(), gameOf(name).Side(role)); !input.IsBad(err) {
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
				tb := seat(b, name, "random", "negotiator", repeated.Rules{Rounds: rounds})
				for seed := uint64(0); b.Loop(); seed++ {
					tb.play(b, seed, nil)
				}
			})
		}
	}
}

// A stranger is a random machine. It starts in state 0 and ignores types.
type stranger []struct {
	action int
	next   [2]int // by its opponent's action
}

// drawStranger draws a size, and then machines until one reaches all its states and uses both actions.
func drawStranger(r *random.Stream) stranger {
	m := make(stranger, 2+r.IntN(4))
	for {
		for i := range m {
			m[i].action, m[i].next = r.IntN(2), [2]int{r.IntN(len(m)), r.IntN(len(m))}
		}
		reached, used := map[int]bool{0: true}, map[int]bool{}
		for todo := []int{0}; len(todo) > 0; todo = todo[1:] {
			used[m[todo[0]].action] = true
			for _, next := range m[todo[0]].next {
				if !reached[next] {
					reached[next], todo = true, append(todo, next)
				}
			}
		}
		if len(reached) == len(m) && len(used) == 2 {
			return m
		}
	}
}

func (m stranger) newAgent() repeated.Agent {
	state := 0
	return repeated.AgentFunc(func(v *repeated.View) int {
		if last, ok := v.Last(); ok {
			state = m[state].next[last.OpponentAction]
		}
		return m[state].action
	})
}

// bestReply returns the most that a side can expect against m, by backward induction.
func (m stranger) bestReply(side game.Side, rounds int) float64 {
	values := make([]float64, len(m))
	var chances []float64
	for own := range side.NumTypes() {
		chances = append(chances, num.Float(side.TypeProbability(own)))
	}
	for range rounds {
		earlier := make([]float64, len(m))
		for i, state := range m {
			for own, chance := range chances {
				best := math.Inf(-1)
				for action, next := range state.next {
					best = max(best, side.Payoff(game.Play{Action: action, OpponentAction: state.action, Type: own})+values[next])
				}
				earlier[i] += chance * best
			}
		}
		values = earlier
	}
	return values[0]
}

// shareOfBest returns a strategy's summed score against n strangers, in each
// role by turns, over the best replies' sum. The opponent's type must not
// change a player's payoff.
func shareOfBest(t *testing.T, s repeated.Strategy, g *game.Game, seed uint64, n int) float64 {
	t.Helper()
	match := testutil.Must(repeated.NewMatch(g, repeated.Rules{}))
	var seats [2]func() repeated.Agent
	for role := range game.Role(2) {
		seats[role] = testutil.Must(s.Prepare(t.Context(), g.Side(role)))
	}
	r, scored, best := random.NewSeed(seed).Stream(), 0.0, 0.0
	for i := range n {
		m, role := drawStranger(r), game.Role(i%2)
		var agents [2]repeated.Agent
		agents[role], agents[role.Other()] = seats[role](), m.newAgent()
		result, err := match.Play(t.Context(), random.NewSeed(r.Uint64()), agents[0], agents[1])
		if err != nil || result.Faults[role] != nil {
			t.Fatal(err, result.Faults)
		}
		scored += num.Float(result.Scores[role])
		best += m.bestReply(g.Side(role), 100)
	}
	return scored / best
}

// The negotiator's constants were tuned on the machines of seed 1. The diplomat has few states, so it gets less.
func TestAgainstRandomMachines(t *testing.T) {
	diplomat := testutil.Must(machine.Load("../../examples/machines/diplomat.yaml"))
	for s, least := range map[repeated.Strategy]float64{strategy.Negotiator{}: 0.9, diplomat: 0.7} {
		for _, name := range []string{"bos", "bos-moods"} {
			share := shareOfBest(t, s, gameOf(name), 2718, 300)
			t.Logf("%T in %s: %.3f of the best replies' sum", s, name, share)
			if share < least || share > 1 {
				t.Errorf("%T in %s: want from %v to 1", s, name, least)
			}
		}
	}
}

package strategy_test

import (
	"math"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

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
		chance, _ := side.TypeProbability(own).Float64()
		chances = append(chances, chance)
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
	match, err := repeated.NewMatch(g, repeated.Rules{})
	var seats [2]func() repeated.Agent
	for role := 0; role < 2 && err == nil; role++ {
		seats[role], err = s.Prepare(t.Context(), g.Side(game.Role(role)))
	}
	if err != nil {
		t.Fatal(err)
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
		score, _ := result.Scores[role].Float64()
		scored, best = scored+score, best+m.bestReply(g.Side(role), 100)
	}
	return scored / best
}

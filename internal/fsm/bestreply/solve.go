package bestreply

import (
	"context"
	"math/big"
	"slices"
)

// A solution is a solved process, with every optimal action.
type solution struct {
	*process
	horizon int
	value   *big.Rat
	// optimal holds an index into sets for each round, opponent's state and own type.
	optimal []int32
	sets    [][]int
}

func (s *solution) best(round, state, ownType int) []int {
	return s.sets[s.optimal[(round*s.states+state)*s.types+ownType]]
}

// solve works backward from the last round. With r rounds to go, values are
// scaled by the denominator to the power r, so that they stay whole.
func (m *process) solve(ctx context.Context, horizon int) (*solution, error) {
	s := &solution{process: m, horizon: horizon, optimal: make([]int32, horizon*m.states*m.types)}
	later, now, ifPlayed := make([]big.Int, m.states), make([]big.Int, m.states), make([]big.Int, m.actions)
	scale, numbers := big.NewInt(1), map[string]int32{}
	var term, all, value, top big.Int
	var key []byte
	var set []int
	for round := horizon - 1; round >= 0; round-- {
		for state := range now {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			now[state].SetInt64(0)
			for ownType, weight := range m.ofType {
				all.SetInt64(0)
				for action := range ifPlayed {
					opt, v := m.option(state, ownType, action), &ifPlayed[action]
					v.Mul(&opt.reward, scale)
					for _, b := range opt.branches {
						v.Add(v, term.Mul(b.weight, &later[b.next]))
					}
					all.Add(&all, v)
				}
				for action := range ifPlayed {
					term.Mul(value.Sub(&all, &ifPlayed[action]), m.swapped)
					value.Add(value.Mul(&ifPlayed[action], m.kept), &term)
					if order := value.Cmp(&top); action == 0 || order > 0 {
						top.Set(&value)
						set, key = set[:0], key[:0]
					} else if order < 0 {
						continue
					}
					set, key = append(set, action), append(key, byte(action), byte(action>>8))
				}
				number, known := numbers[string(key)]
				if !known {
					number = int32(len(s.sets))
					numbers[string(key)] = number
					s.sets = append(s.sets, slices.Clone(set))
				}
				s.optimal[(round*m.states+state)*m.types+ownType] = number
				now[state].Add(&now[state], term.Mul(weight, &top))
			}
		}
		later, now = now, later
		scale.Mul(scale, m.denominator)
	}
	s.value = new(big.Rat).SetFrac(&later[m.start], scale.Mul(scale, m.side.Game().Denominator()))
	return s, nil
}

// A policy picks one of the optimal actions.
type policy func(round, state, ownType int) int

// policies returns ways to break ties, which lead to machines of different sizes.
// The first keeps to what is most often optimal.
func (s *solution) policies() []policy {
	often := make([]int32, s.states*s.types*s.actions)
	for cell, set := range s.optimal {
		for _, action := range s.sets[set] {
			often[cell%(s.states*s.types)*s.actions+action]++
		}
	}
	return []policy{
		func(round, state, ownType int) int {
			counts := often[(state*s.types+ownType)*s.actions:]
			return slices.MaxFunc(s.best(round, state, ownType), func(a, b int) int { return int(counts[a] - counts[b]) })
		},
		func(round, state, ownType int) int { return slices.Min(s.best(round, state, ownType)) },
		func(round, state, ownType int) int { return slices.Max(s.best(round, state, ownType)) },
	}
}

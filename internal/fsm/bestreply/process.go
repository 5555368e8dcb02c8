package bestreply

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

const (
	// maxBranches bounds the opponent's states times the game's outcomes.
	maxBranches = 1 << 22
	// maxCells and maxWork bound backward induction, to 128 MiB and about a minute.
	maxCells = 1 << 25
	maxWork  = 3e10
)

// A process is the decision process that the reply faces. Its probabilities are
// whole weights, over a denominator that is the same in every round.
type process struct {
	side                   game.Side
	sight                  fsm.Sight
	looks                  [fsm.Parts]bool
	start                  int
	states, types, actions int
	// options holds what playing each action leads to, by the opponent's state, own type and action.
	options []option
	// ofType weighs each own type. kept weighs a choice being played, and swapped each other action.
	ofType        []*big.Int
	kept, swapped *big.Int
	denominator   *big.Int
}

// An option is what follows from playing one action, in one state and with one type.
type option struct {
	// reward is the weighted sum of what its branches pay, times the game's denominator.
	reward   big.Int
	branches []branch
}

// A branch is one type and action of the opponent.
type branch struct {
	weight            *big.Int
	observation, next int32
}

func (m *process) option(state, ownType, action int) *option {
	return &m.options[(state*m.types+ownType)*m.actions+action]
}

// played returns the probability that an action is played, given that of choosing it.
func played(chosen, noise *big.Rat, actions int) *big.Rat {
	if actions == 1 {
		return chosen
	}
	one := big.NewRat(1, 1)
	kept, swapped := new(big.Rat).Sub(one, noise), new(big.Rat).Sub(one, chosen)
	swapped.Mul(swapped, noise).Quo(swapped, big.NewRat(int64(actions-1), 1))
	return kept.Mul(kept, chosen).Add(kept, swapped)
}

func sum(weights []*big.Int) *big.Int {
	total := new(big.Int)
	for _, w := range weights {
		total.Add(total, w)
	}
	return total
}

func newProcess(p Problem) (*process, error) {
	opponent, g := p.Opponent, p.Opponent.Side.Game()
	side := g.Side(p.Role)
	m := &process{side: side, start: opponent.Start, states: len(opponent.States), types: side.NumTypes(), actions: side.NumActions()}
	if m.states > maxBranches/g.NumOutcomes() {
		return nil, input.Errorf("%d states in a game of %d outcomes are past the limit of %d in all; minimize the machine", m.states, g.NumOutcomes(), maxBranches)
	}
	m.looks = [fsm.Parts]bool{p.Noise.Sign() > 0, true, m.types > 1, side.NumOpponentTypes() > 1}
	m.sight = fsm.NewSight(side, m.looks)
	var ofType []*big.Rat
	for t := range m.types {
		ofType = append(ofType, side.TypeProbability(t))
	}
	noise := num.Whole([]*big.Rat{played(big.NewRat(1, 1), p.Noise, m.actions), played(new(big.Rat), p.Noise, m.actions)})
	m.ofType, m.kept, m.swapped = num.Whole(ofType), noise[0], noise[1]
	weights, moves := opponentsWeights(opponent, p.Noise), side.NumOpponentTypes()*side.NumOpponentActions()
	m.denominator = new(big.Int).Mul(m.swapped, big.NewInt(int64(m.actions-1)))
	m.denominator.Add(m.denominator, m.kept).Mul(m.denominator, sum(m.ofType)).Mul(m.denominator, sum(weights[:moves]))

	m.options = make([]option, m.states*m.types*m.actions)
	unit := g.Denominator()
	for i := range g.NumOutcomes() {
		o := g.Outcome(i)
		mine, gain := o.Play(p.Role), g.Payoff(p.Role, o)
		if p.Margin {
			gain.Sub(gain, g.Payoff(p.Role.Other(), o))
		}
		reward := num.Scale(gain, unit)
		for state := range m.states {
			if w := weights[state*moves+mine.OpponentType*side.NumOpponentActions()+mine.OpponentAction]; w.Sign() > 0 {
				opt := m.option(state, mine.Type, mine.Action)
				opt.reward.Add(&opt.reward, new(big.Int).Mul(w, reward))
				opt.branches = append(opt.branches, branch{w, int32(m.sight.Observe(mine)), int32(opponent.After(state, o.Play(p.Role.Other())))})
			}
		}
	}
	return m, nil
}

// opponentsWeights weighs a machine's moves, by state, type and action as played.
func opponentsWeights(t *fsm.Table, noise *big.Rat) []*big.Int {
	var all []*big.Rat
	for state := range t.States {
		for ownType := range t.Side.NumTypes() {
			for action := range t.Side.NumActions() {
				p := t.Side.TypeProbability(ownType)
				chosen := t.Probability(state, ownType, action)
				all = append(all, p.Mul(p, played(chosen, noise, t.Side.NumActions())))
			}
		}
	}
	return num.Whole(all)
}

// each calls f with each branch that can follow a choice, until it returns false.
func (m *process) each(state, ownType, chosen int, f func(branch) bool) bool {
	for action := range m.actions {
		if action == chosen && m.kept.Sign() > 0 || action != chosen && m.swapped.Sign() > 0 {
			for _, b := range m.option(state, ownType, action).branches {
				if !f(b) {
					return false
				}
			}
		}
	}
	return true
}

// longestHorizon returns the most rounds to solve for. The numbers grow by a
// denominator each round, so the work grows with the square of the rounds.
func (m *process) longestHorizon(work float64) int {
	terms, words := 0.0, float64(m.denominator.BitLen()-1)/64
	for i := range m.options {
		terms += float64(3 + len(m.options[i].branches))
	}
	rounds := max(1, maxCells/(m.states*m.types))
	cost := func(t float64) float64 { return terms * t * (30 + t*words*max(1, words)) }
	for rounds > 1 && cost(float64(rounds)) > work {
		rounds = rounds * 9 / 10
	}
	return rounds
}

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

package strategy

import (
	"context"
	"math"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/repeated"
)

// ExponentialWeights picks each action with probability proportional to
// exp(Rate x its average reward). It keeps averages apart for each revealed
// type, and weights the opponent's types by how often it has seen them. An
// average of nothing is 0.
type ExponentialWeights struct {
	// Rate is not negative. Zero picks uniformly.
	Rate float64
	// OwnFeedback counts an action's reward only when it was played. Otherwise
	// every action is credited with what it would have earned.
	OwnFeedback bool
}

// Prepare makes ExponentialWeights a [repeated.Strategy].
func (w ExponentialWeights) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	if !(w.Rate >= 0) || math.IsInf(w.Rate, 0) {
		return nil, input.Errorf("the rate is %v; use a number from 0 up", w.Rate)
	}
	return func() repeated.Agent {
		return &weights{w, make([][]rewards, side.NumTypes()), make([]int, side.NumOpponentTypes()), make([]float64, side.NumActions())}
	}, nil
}

// A weights is the agent that plays ExponentialWeights in one match.
type weights struct {
	ExponentialWeights
	rewards [][]rewards // by own type, then opponent's type and action; nil until that type has played
	seen    []int       // rounds, by opponent's type
	scratch []float64   // by action
}

// A rewards holds the sum and the number of the rewards credited to one action.
type rewards struct{ sum, count float64 }

func (w *weights) Act(v *repeated.View) int {
	if last, ok := v.Last(); ok {
		w.learn(v, last)
	}
	averages := w.averages(v)
	top, total := slices.Max(averages), 0.0
	for action, average := range averages {
		total += num.Exp(float64(w.Rate * (average - top))) // less top, so that it cannot overflow
		w.scratch[action] = total
	}
	draw := v.Random().Float64() * total
	for action, below := range w.scratch {
		if draw < below {
			return action
		}
	}
	return slices.Index(w.scratch, total) // the product was rounded up
}

func (w *weights) learn(v *repeated.View, last game.Play) {
	actions := v.NumActions()
	if w.rewards[last.Type] == nil {
		w.rewards[last.Type] = make([]rewards, len(w.seen)*actions)
	}
	w.seen[last.OpponentType]++
	for action := range actions {
		if !w.OwnFeedback || action == last.Action {
			p := last
			p.Action = action
			r := &w.rewards[p.Type][p.OpponentType*actions+action]
			r.sum, r.count = r.sum+v.Payoff(p), r.count+1
		}
	}
}

func (w *weights) averages(v *repeated.View) []float64 {
	clear(w.scratch)
	for opponentType, byAction := 0, w.rewards[v.Type()]; len(byAction) > 0; opponentType++ {
		frequency := float64(w.seen[opponentType]) / float64(v.Played())
		for action := range w.scratch {
			if r := byAction[action]; r.count > 0 {
				w.scratch[action] += float64(frequency * (r.sum / r.count)) // the conversion forbids fusing
			}
		}
		byAction = byAction[len(w.scratch):]
	}
	return w.scratch
}

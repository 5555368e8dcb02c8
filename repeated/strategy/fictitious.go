package strategy

import (
	"context"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/repeated"
)

// FictitiousPlay plays a best reply to the opponent's actions so far, counted
// apart for each revealed type, and breaks ties at random. It weights the
// opponent's types by how often it has seen them. With nothing counted yet, it
// expects the types by their probabilities and every action equally.
type FictitiousPlay struct{}

// Prepare makes FictitiousPlay a [repeated.Strategy].
func (FictitiousPlay) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	g, unit := side.Game(), side.Game().Denominator()
	payoffs := make([]*big.Int, g.NumOutcomes())
	priors := make([][]big.Int, side.NumTypes())
	var probabilities []*big.Rat
	for t := range side.NumOpponentTypes() {
		probabilities = append(probabilities, side.OpponentTypeProbability(t))
	}
	weights := num.Whole(probabilities)
	for i := range payoffs {
		p := g.Outcome(i).Play(side.Role())
		payoffs[i] = num.Scale(side.ExactPayoff(p), unit)
		if priors[p.Type] == nil {
			priors[p.Type] = make([]big.Int, side.NumActions())
		}
		sum := &priors[p.Type][p.Action]
		sum.Add(sum, new(big.Int).Mul(weights[p.OpponentType], payoffs[i]))
	}
	return func() repeated.Agent {
		return &fictitious{payoffs: payoffs, priors: priors, earned: make([][]big.Int, len(priors))}
	}, nil
}

// A fictitious is the agent that plays FictitiousPlay in one match.
//
// Weighting each type's action frequencies by the type's own frequency comes
// to weighting all past rounds equally. So the best reply is the action that
// would have earned most, and whole numbers decide ties exactly.
type fictitious struct {
	payoffs []*big.Int  // by outcome, scaled to whole numbers
	priors  [][]big.Int // by own type and action: the expected payoff, scaled
	earned  [][]big.Int // by own type and action; nil until that type has played
	best    []int
	unused  uint64 // draws of the rounds since the last tie
}

func (f *fictitious) Act(v *repeated.View) int {
	if last, ok := v.Last(); ok {
		f.learn(v, last)
	}
	values := f.earned[v.Type()]
	if values == nil {
		values = f.priors[v.Type()]
	}
	f.best = append(f.best[:0], 0)
	for action := 1; action < len(values); action++ {
		switch values[action].Cmp(&values[f.best[0]]) {
		case 1:
			f.best = append(f.best[:0], action)
		case 0:
			f.best = append(f.best, action)
		}
	}
	// Each round has its own draw, but the stream moves only for a tie, so that a match with none is seen to have no chance in it.
	if len(f.best) == 1 {
		f.unused++
		return f.best[0]
	}
	v.Random().Skip(f.unused)
	f.unused = 0
	return f.best[v.Random().IntN(len(f.best))]
}

func (f *fictitious) learn(v *repeated.View, p game.Play) {
	if f.earned[p.Type] == nil {
		f.earned[p.Type] = make([]big.Int, v.NumActions())
	}
	for p.Action = 0; p.Action < v.NumActions(); p.Action++ {
		sum := &f.earned[p.Type][p.Action]
		sum.Add(sum, f.payoffs[v.Game().Index(p.Outcome(v.Role()))])
	}
}

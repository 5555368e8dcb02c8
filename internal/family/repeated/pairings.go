package repeated

import (
	"context"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
)

// The ways in which a pairing's payoff is found.
const (
	ExactPairing    = "exact"    // nothing in the match is left to chance
	ComputedPairing = "computed" // the expected value of two machines' Markov chain
	SampledPairing  = "sampled"
)

// computedParts is the parts of a match's whole score to which an expected value is
// rounded. That is far coarser than its error, so values that are equal still tie.
const computedParts = 1_000_000

// A Pairing is what a cell with one agent earns, a round, from a neighbour with another.
type Pairing struct {
	Agent    string      `json:"agent"`
	Opponent string      `json:"opponent"`
	Payoff   float64     `json:"payoff"`
	Fraction *big.Rat    `json:"fraction"`
	Method   string      `json:"method"`
	CI95     *[2]float64 `json:"ci95,omitempty"`
}

// Pairings works out what each agent of a symmetric game earns against each, row by row.
func (t *RoundRobin) Pairings(ctx context.Context, rt experiment.Runtime) ([]Pairing, error) {
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	p := newPayoffMatrix(run)
	// A match that is played gives a fraction, where a computed one would be rounded.
	err = p.settle(ctx, run, rt.Threads, func(ctx context.Context, row, column int) (PayoffCell, error) {
		a, b := run.agents[row].Tables[game.Row], run.agents[column].Tables[game.Column]
		if a != nil && b != nil && len(a.Mixes)+len(b.Mixes) > 0 { // Machines that mix are always computed.
			return PayoffCell{}, nil
		}
		return PlayCertain(ctx, run.selfMatch, run.model, run.agents[row], run.agents[column])
	})
	if err != nil {
		return nil, err
	}
	if err := p.fill(ctx, rt, run); err != nil {
		return nil, err
	}
	var all []Pairing
	for a, cells := range p.Cells {
		for b, cell := range cells {
			one := Pairing{Agent: p.Names[a], Opponent: p.Names[b], Fraction: cell.fraction[game.Row], Method: ExactPairing}
			switch mean := cell.Mean[game.Row]; {
			case !cell.Exact:
				one.Method, one.CI95 = SampledPairing, &cell.CI95[game.Row]
			case one.Fraction == nil:
				unit := run.game.Denominator()
				one.Method, one.Fraction = ComputedPairing, Nearest(new(big.Rat).SetFloat64(mean), unit.Mul(unit, big.NewInt(computedParts*int64(run.Rounds))))
			}
			one.Payoff = num.Float(one.Fraction)
			all = append(all, one)
		}
	}
	return all, nil
}

// Nearest returns the fraction with this denominator that is nearest to x.
func Nearest(x *big.Rat, denominator *big.Int) *big.Rat {
	r := new(big.Rat).SetInt(denominator)
	r.Mul(r, x).Add(r, big.NewRat(1, 2))
	return r.SetFrac(new(big.Int).Div(r.Num(), r.Denom()), denominator)
}

// A Field describes a round robin's agents before any match is sampled.
type Field struct {
	Names       []string
	HasPrograms bool
	// NeedsSampling says that some pairing is neither exact nor computed.
	NeedsSampling bool
	// Range holds the game's lowest and highest payoffs.
	Range [2]float64
}

// Survey finds the agents, and whether all their pairings can be found without sampling.
func (t *RoundRobin) Survey(ctx context.Context, rt experiment.Runtime) (Field, error) {
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return Field{}, err
	}
	p := newPayoffMatrix(run)
	if err := p.compute(ctx, run, rt.Threads); err != nil {
		return Field{}, err
	}
	return Field{Names: p.Names, HasPrograms: run.hasPrograms(), NeedsSampling: len(run.listLanes()) > 0, Range: run.model.Range}, nil
}

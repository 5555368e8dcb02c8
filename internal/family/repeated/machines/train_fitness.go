package machines

import (
	"context"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// jobCandidates is how many machines one job tries against one opponent.
const jobCandidates = 10

func (c *camp) open(ctx context.Context, opponent *repeatedfamily.Agent) (*protocol.Batch, error) {
	seats := repeatedfamily.ProgramsOf(opponent)
	return c.programs.Open(ctx, tournament.Needs{Seats: seats, Processes: c.Outside.Processes(seats)})
}

// fitness returns each machine's objective for a match, averaged over the opponents.
func (c *camp) fitness(ctx context.Context, tables []*fsm.Table) ([]float64, error) {
	fitnesses, opponents := make([]float64, len(tables)), int64(len(c.opponents))
	err := parallel.Ordered(ctx, c.rt.Threads, opponents*int64((len(tables)+jobCandidates-1)/jobCandidates),
		func(ctx context.Context, _ int, job int64) ([]float64, error) {
			first := int(job/opponents) * jobCandidates
			return c.objectives(ctx, tables[first:min(first+jobCandidates, len(tables))], c.opponents[job%opponents])
		},
		func(job int64, objectives []float64) error {
			for i, objective := range objectives {
				fitnesses[int(job/opponents)*jobCandidates+i] += objective / float64(opponents)
			}
			return nil
		})
	for i, f := range fitnesses {
		fitnesses[i], _ = computed(f).Float64() // so that rounding does not break a tie
	}
	return fitnesses, err
}

func (c *camp) objectives(ctx context.Context, tables []*fsm.Table, opponent *repeatedfamily.Agent) ([]float64, error) {
	b, err := c.open(ctx, opponent)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	objectives := make([]float64, len(tables))
	for i, table := range tables {
		var totals [2]float64
		if known := opponent.Tables[c.role.Other()]; known != nil {
			totals, err = expectAs(ctx, c.model, c.role, table, known, c.Rounds)
		} else {
			err = c.sample(ctx, b, table, opponent, "training", c.Repeats, func(own, theirs *big.Rat) {
				totals[0] += num.Float(own) / float64(c.Repeats)
				totals[1] += num.Float(theirs) / float64(c.Repeats)
			})
		}
		if err != nil {
			return nil, err
		}
		objectives[i] = totals[0]
		if c.Objective == largestLead {
			objectives[i] -= totals[1]
		}
	}
	return objectives, nil
}

// A trainingResult is how the winner does against one opponent. Its pairs are its own, then the opponent's.
type trainingResult struct {
	role, opponent string
	totals         [2]float64
	intervals      [2][2]float64
	exact          bool
}

// results judges the winner afresh, since its fitness holds the luck for which it was chosen.
func (c *camp) results(ctx context.Context) (results []trainingResult, err error) {
	winner, _ := c.Best()
	n, unit := matchrand.NewModel(c.game, c.Rounds, c.Noise), c.game.Denominator()
	err = parallel.Ordered(ctx, c.rt.Threads, int64(len(c.opponents)), func(ctx context.Context, _ int, job int64) (r trainingResult, err error) {
		opponent := c.opponents[job]
		r.role, r.opponent = c.role.String(), opponent.Name
		if known := opponent.Tables[c.role.Other()]; known != nil {
			r.totals, err = expectAs(ctx, c.model, c.role, winner, known, c.Rounds)
			r.exact, r.intervals = true, [2][2]float64{{r.totals[0], r.totals[0]}, {r.totals[1], r.totals[1]}}
			return r, err
		}
		seated := c.seat(winner, opponent)
		cell, err := repeatedfamily.PlayCertain(ctx, c.match, n, seated[game.Row], seated[game.Column])
		if err != nil {
			return r, err
		}
		r.exact = cell.Exact
		b, err := c.open(ctx, opponent)
		if err != nil {
			return r, err
		}
		defer b.Close()
		var samples [2]stats.Sample
		matches := finalRepeats * c.Repeats
		if err := c.sample(ctx, b, winner, opponent, "final", matches, func(own, theirs *big.Rat) {
			samples[0].AddBig(num.Scale(own, unit), 1)
			samples[1].AddBig(num.Scale(theirs, unit), 1)
		}); err != nil {
			return r, err
		}
		for i := range samples {
			stratum := stats.Stratum{Sample: &samples[i], Certain: r.exact, Brittle: true}
			e := stats.Mean([]stats.Stratum{stratum}, new(big.Int).Mul(unit, big.NewInt(int64(matches))), n.Range[0]*float64(c.Rounds), n.Range[1]*float64(c.Rounds))
			r.totals[i], r.intervals[i] = num.Float(e.Mean), [2]float64{e.Low, e.High}
		}
		return r, nil
	}, func(_ int64, r trainingResult) error {
		results = append(results, r)
		return nil
	})
	return results, err
}

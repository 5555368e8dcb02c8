package machines

import (
	"context"
	"fmt"
	"math/big"

	"github.com/agon/agon/game"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated"
)

// jobCandidates is how many machines one job tries against one opponent.
const jobCandidates = 10

func (s *roleSearch) open(ctx context.Context, opponent *repeatedfamily.Agent) (*protocol.Batch, error) {
	seats := repeatedfamily.ProgramsOf(opponent)
	return s.programs.Open(ctx, tournament.Needs{Seats: seats, Processes: s.Outside.Processes(seats)})
}

// fitness returns each machine's objective for a match, averaged over the opponents.
func (s *roleSearch) fitness(ctx context.Context, tables []*fsm.Table) ([]float64, error) {
	fitnesses, opponents := make([]float64, len(tables)), int64(len(s.opponents))
	err := parallel.Ordered(ctx, s.rt.Threads, opponents*int64((len(tables)+jobCandidates-1)/jobCandidates),
		func(ctx context.Context, _ int, job int64) ([]float64, error) {
			first := int(job/opponents) * jobCandidates
			return s.objectives(ctx, tables[first:min(first+jobCandidates, len(tables))], s.opponents[job%opponents])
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

func (s *roleSearch) objectives(ctx context.Context, tables []*fsm.Table, opponent *repeatedfamily.Agent) ([]float64, error) {
	b, err := s.open(ctx, opponent)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	objectives := make([]float64, len(tables))
	for i, table := range tables {
		var totals [2]float64
		if known := opponent.Tables[s.role.Other()]; known != nil {
			totals, err = expectAs(ctx, s.model, s.role, table, known, s.Rounds)
		} else {
			err = s.sample(ctx, b, table, opponent, "training", s.Repeats, func(own, theirs *big.Rat) {
				totals[0] += num.Float(own) / float64(s.Repeats)
				totals[1] += num.Float(theirs) / float64(s.Repeats)
			})
		}
		if err != nil {
			return nil, err
		}
		objectives[i] = totals[0]
		if s.Objective == largestLead {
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
func (s *roleSearch) results(ctx context.Context) (results []trainingResult, err error) {
	winner, _ := s.Best()
	n, unit := matchrand.NewModel(s.game, s.Rounds, s.Noise), s.game.Denominator()
	err = parallel.Ordered(ctx, s.rt.Threads, int64(len(s.opponents)), func(ctx context.Context, _ int, job int64) (r trainingResult, err error) {
		opponent := s.opponents[job]
		r.role, r.opponent = s.role.String(), opponent.Name
		if known := opponent.Tables[s.role.Other()]; known != nil {
			r.totals, err = expectAs(ctx, s.model, s.role, winner, known, s.Rounds)
			r.exact, r.intervals = true, [2][2]float64{{r.totals[0], r.totals[0]}, {r.totals[1], r.totals[1]}}
			return r, err
		}
		seated := s.seat(winner, opponent)
		cell, err := repeatedfamily.PlayCertain(ctx, s.match, n, seated[game.Row], seated[game.Column])
		if err != nil {
			return r, err
		}
		r.exact = cell.Exact
		b, err := s.open(ctx, opponent)
		if err != nil {
			return r, err
		}
		defer b.Close()
		var samples [2]stats.Sample
		matches := finalRepeats * s.Repeats
		if err := s.sample(ctx, b, winner, opponent, "final", matches, func(own, theirs *big.Rat) {
			samples[0].AddBig(num.Scale(own, unit), 1)
			samples[1].AddBig(num.Scale(theirs, unit), 1)
		}); err != nil {
			return r, err
		}
		for i := range samples {
			stratum := stats.Stratum{Sample: &samples[i], Certain: r.exact, Brittle: true}
			e := stats.Mean([]stats.Stratum{stratum}, new(big.Int).Mul(unit, big.NewInt(int64(matches))), n.Range[0]*float64(s.Rounds), n.Range[1]*float64(s.Rounds))
			r.totals[i], r.intervals[i] = num.Float(e.Mean), [2]float64{e.Low, e.High}
		}
		return r, nil
	}, func(_ int64, r trainingResult) error {
		results = append(results, r)
		return nil
	})
	return results, err
}

// seat returns a machine and its opponent, by role.
func (s *roleSearch) seat(table *fsm.Table, opponent *repeatedfamily.Agent) (seated [2]*repeatedfamily.Agent) {
	seated[s.role], seated[s.role.Other()] = &repeatedfamily.Agent{}, opponent
	seated[s.role].NewAgent[s.role] = func(*protocol.Seat) repeated.Agent { return table.NewAgent() }
	return seated
}

// sample plays a machine against an opponent that is none, and returns each match's totals, its own first.
func (s *roleSearch) sample(ctx context.Context, b *protocol.Batch, table *fsm.Table, opponent *repeatedfamily.Agent, purpose string, matches int, each func(own, theirs *big.Rat)) error {
	seated := s.seat(table, opponent)
	// Every candidate meets the same luck.
	seed := s.Seed.Derive(purpose, s.role.String(), opponent.Name)
	for i := range matches {
		result, err := repeatedfamily.PlayMatch(ctx, b, s.match, seed.Plus(uint64(i)), seated, nil)
		if f := result.Faults[s.role.Other()]; f != nil {
			err = fmt.Errorf("cannot train against an agent that faults: %w", tournament.DescribeFault(opponent.Name, f, "round", false))
		}
		if err != nil {
			return err
		}
		each(result.Scores[s.role], result.Scores[s.role.Other()])
	}
	return nil
}

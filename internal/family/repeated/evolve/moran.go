package evolve

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/repeated/population"
)

// maxTallied bounds the samples that all threads hold together, at 40 bytes each.
const maxTallied = 1 << 22

// A moranTally sums runs. Its counts are whole, so it does not matter which thread had which run.
type moranTally struct {
	counts   [][]stats.Sample // by sample, then strategy
	first    [][]float64      // the first run's shares, by strategy and then sample
	times    []float64
	unfixed  int64 // runs that ended with a population still mixed
	fixation fixationTally
}

// A moranRuns is the runs of a Moran process from one start.
type moranRuns struct {
	*populationGame
	process population.Moran
	start   []int
	// intervals is 1 if nobody asked for the trajectory.
	intervals int
}

func (g *populationGame) simulate(ctx context.Context, rt experiment.Runtime) (_ *evolutionReport, err error) {
	s := &moranRuns{populationGame: g, intervals: 1}
	s.process = population.Moran{Payoffs: g.payoffs, Size: g.Size, Selection: num.Float(g.Selection), Mutation: num.Float(g.Mutation)}
	if s.start, err = g.Start.counts(g.populations, g.Size); err != nil {
		return nil, err
	}
	births := int64(g.Generations) * int64(g.Size) * int64(len(g.populations))
	if len(rt.Exports) > 0 {
		s.intervals = int(min(int64(g.Samples), births))
	}
	tally, err := s.runAll(ctx, rt, s.process, g.Runs)
	if err != nil {
		return nil, err
	}
	t, err := s.average(ctx, tally)
	if err != nil {
		return nil, err
	}
	fixations, err := s.fixations(s.process, tally, g.Runs)
	if err != nil {
		return nil, err
	}
	if g.sampled() {
		if err := s.addPayoffError(ctx, rt, t, fixations); err != nil {
			return nil, err
		}
	}
	_, largest := g.extent()
	r := &evolutionReport{populationGame: g, trajectory: t, velocity: s.process.Velocity, noise: 1e-15 * max(1, largest*s.process.Selection)}
	r.heading = fmt.Sprintf("Moran process of size %d with selection %s, %s of %s",
		g.Size, num.String(g.Selection), report.Count(g.Runs, "run"), report.Count(g.Generations, "generation"))
	r.settings = report.Object{}.With("size", g.Size).With("selection", report.Number(g.Selection)).With("generations", g.Generations).With("runs", g.Runs)
	r.finalShares = g.finalSharesOf(t)
	r.unfixed, r.undecided = tally.unfixed, tally.fixation.undecided
	for i := range fixations {
		r.finalShares[i].Fixation = &fixations[i]
	}
	if g.Mutation.Sign() > 0 {
		r.remark = "With mutation no strategy takes over for good."
	} else if r.unfixed > 0 {
		r.remark = fmt.Sprintf("%d of %s had not reached fixation after %s, so the mean end is not yet final.", r.unfixed, report.Count(g.Runs, "run"), report.Count(g.Generations, "generation"))
	}
	r.invasions, err = g.invasions(ctx, rt, s.process)
	return r, err
}

// A moranEnd is how one run ended. Without mutation it has each strategy's chance of taking over.
type moranEnd struct {
	mixed, decided bool
	chances        []float64
}

// runAll plays the first runs of the seed.
func (s *moranRuns) runAll(ctx context.Context, rt experiment.Runtime, process population.Moran, runs int) (*moranTally, error) {
	// Progress is by the interval, so even a run that keeps few is cut into many.
	cuts := max(1, int(min(int64(s.Generations)*int64(s.Size)>>18, 10_000))/s.intervals)
	threads := max(1, min(rt.Threads, runs, maxTallied/((s.intervals+1)*len(s.strategies))))
	counts := make([][][]stats.Sample, threads)
	for i := range counts {
		for range s.intervals + 1 {
			counts[i] = append(counts[i], make([]stats.Sample, len(s.strategies)))
		}
	}
	t := &moranTally{counts: counts[0], first: s.newSeries(s.intervals + 1), times: make([]float64, s.intervals+1), fixation: newFixationTally(len(s.strategies))}
	seed := s.Seed.Derive("moran")
	rt.Monitor.Begin(int64(runs)*int64(s.Generations), "generations")
	err := parallel.Ordered(ctx, threads, int64(runs), func(ctx context.Context, thread int, run int64) (end moranEnd, err error) {
		stream, reported, last := seed.Plus(uint64(run)).Stream(), int64(0), slices.Clone(s.start)
		err = process.Run(ctx, s.start, stream, s.Generations, cuts*s.intervals, func(cut int, generation float64, now []int) {
			rt.Monitor.Advance(int64(generation) - reported)
			reported = int64(generation)
			if cut%cuts != 0 {
				return
			}
			copy(last, now)
			for i, n := range now {
				counts[thread][cut/cuts][i].Add(int64(n))
				if run == 0 {
					t.times[cut/cuts], t.first[i][cut/cuts] = generation, float64(n)/float64(s.Size)
				}
			}
		})
		end.mixed = slices.ContainsFunc(last, func(n int) bool { return n%s.Size != 0 })
		if err == nil && process.Mutation == 0 {
			end.chances, end.decided, err = finish(ctx, process, last, stream)
		}
		return end, err
	}, func(_ int64, end moranEnd) error {
		if end.mixed {
			t.unfixed++
		}
		if end.chances != nil {
			t.fixation.add(end.chances, end.decided)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(0, "generations")
	for _, other := range counts[1:] {
		for sample := range other {
			for i := range other[sample] {
				t.counts[sample][i].Merge(&other[sample][i])
			}
		}
	}
	return t, nil
}

// isConstant reports whether a strategy's share can never change, since it is absent or alone.
func (s *moranRuns) isConstant(index int) bool {
	return s.Mutation.Sign() == 0 && s.start[index]%s.Size == 0
}

// average returns the mean of all the runs.
func (s *moranRuns) average(ctx context.Context, tally *moranTally) (*trajectory, error) {
	n := len(tally.times)
	t := &trajectory{times: tally.times, first: tally.first, shares: s.newSeries(n), low: s.newSeries(n), high: s.newSeries(n)}
	individuals := big.NewInt(int64(s.Runs) * int64(s.Size))
	for sample, counts := range tally.counts {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for i := range counts {
			e := stats.Mean([]stats.Stratum{{Sample: &counts[i], Certain: sample == 0 || s.isConstant(i)}}, individuals, 0, 1)
			t.shares[i][sample], t.low[i][sample], t.high[i][sample] = num.Float(e.Mean), e.Low, e.High
		}
	}
	return t, nil
}

// fixations returns each strategy's fixation, from a formula if there is one. It is nil with mutation.
func (s *moranRuns) fixations(process population.Moran, tally *moranTally, runs int) (all []fixation, _ error) {
	if process.Mutation > 0 {
		return nil, nil
	}
	formula, err := process.Fixation(s.start)
	if err != nil && !errors.Is(err, population.ErrNoFormula) {
		return nil, err
	}
	for i := range s.strategies {
		switch {
		case formula != nil:
			all = append(all, exactFixation(formula[i]))
		case s.isConstant(i):
			all = append(all, exactFixation(float64(s.start[i]/s.Size)))
		default:
			all = append(all, tally.fixation.estimate(i, runs))
		}
	}
	return all, nil
}

// addPayoffError widens the intervals by how far the results move on variants of the payoffs.
// A quarter of the runs serve for that. They draw the same numbers on every variant, so little but the payoffs tells them apart.
func (s *moranRuns) addPayoffError(ctx context.Context, rt experiment.Runtime, t *trajectory, fixations []fixation) error {
	runs := (s.Runs + 3) / 4
	// A strategy's figures are its mean share at each sample, and then any probability of fixation.
	figures := func(ctx context.Context, payoffs population.Payoffs) ([][]float64, error) {
		process := s.process
		process.Payoffs = payoffs
		tally, err := s.runAll(ctx, experiment.Runtime{Threads: 1, Monitor: experiment.Silent{}}, process, runs)
		if err != nil {
			return nil, err
		}
		all := make([][]float64, len(s.strategies))
		for _, counts := range tally.counts {
			for i := range counts {
				sum, _ := counts[i].Sum().Float64()
				all[i] = append(all[i], sum/float64(runs)/float64(s.Size))
			}
		}
		fixations, err := s.fixations(process, tally, runs)
		for i, x := range fixations {
			all[i] = append(all[i], x.Probability)
		}
		return all, err
	}
	own, err := figures(ctx, s.payoffs)
	if err != nil {
		return err
	}
	least, most, err := s.extremes(ctx, rt, own, figures)
	if err != nil {
		return err
	}
	widen := func(index, figure int, value float64, low, high *float64) {
		*low = max(0, value-stats.Combine(value-*low, own[index][figure]-least[index][figure]))
		*high = min(1, value+stats.Combine(*high-value, most[index][figure]-own[index][figure]))
	}
	for i := range s.strategies {
		for sample, share := range t.shares[i] {
			widen(i, sample, share, &t.low[i][sample], &t.high[i][sample])
		}
		if fixations != nil {
			x := &fixations[i]
			widen(i, len(t.times), x.Probability, &x.CI95[0], &x.CI95[1])
			x.Exact = s.isConstant(i)
		}
	}
	return nil
}

package experiment

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/repeated/population"
)

// maxTallied bounds the samples that all threads hold together, at 32 bytes each.
const maxTallied = 1 << 22

// A takeover is the probability that a strategy comes to fill its population.
type takeover struct {
	Probability float64    `json:"probability"`
	CI95        [2]float64 `json:"ci95"`
	Exact       bool       `json:"exact"`
}

// A moranTally sums runs. Its sums are whole, so it does not matter which thread had which run.
type moranTally struct {
	counts  [][]stats.Sample // by sample, then strain
	fixed   []int64          // by strain
	unfixed int64            // runs that ended with a population still mixed
}

func (t *moranTally) merge(other *moranTally) {
	for sample, counts := range other.counts {
		for i := range counts {
			t.counts[sample][i].Merge(&counts[i])
		}
	}
	for i, n := range other.fixed {
		t.fixed[i] += n
	}
	t.unfixed += other.unfixed
}

// A moranStudy is the runs of a Moran process from one start.
type moranStudy struct {
	*ecology
	process population.Moran
	start   []int
	// intervals is 1 if nobody asked for the trajectory.
	intervals int
	*trajectory
}

func (c *ecology) simulate(ctx context.Context, rt Runtime) (_ *evolutionReport, err error) {
	s := &moranStudy{ecology: c, intervals: 1}
	s.process = population.Moran{Payoffs: c.payoffs, Size: c.Size, Selection: exact.Float(c.Selection), Mutation: exact.Float(c.Mutation)}
	if s.start, err = c.Start.counts(c.populations, c.Size); err != nil {
		return nil, err
	}
	births := int64(c.Generations) * int64(c.Size) * int64(len(c.populations))
	if len(rt.Exports) > 0 {
		s.intervals = int(min(int64(c.Samples), births))
	}
	s.trajectory = &trajectory{times: make([]float64, s.intervals+1), first: c.newSeries(s.intervals + 1)}
	_, largest := c.extent()
	r := &evolutionReport{ecology: c, trajectory: s.trajectory, velocity: s.process.Velocity, noise: 1e-15 * max(1, largest*s.process.Selection)}
	r.heading = fmt.Sprintf("Moran process of size %d with selection %s, %s of %s",
		c.Size, exact.String(c.Selection), report.Count(c.Runs, "run"), report.Count(c.Generations, "generation"))
	r.settings = report.Object{}.With("size", c.Size).With("selection", report.Number(c.Selection)).With("generations", c.Generations).With("runs", c.Runs)
	tally, err := s.runAll(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := s.average(ctx, tally); err != nil {
		return nil, err
	}
	fixation, err := s.process.Fixation(s.start)
	if err != nil && !errors.Is(err, population.ErrNoFormula) {
		return nil, err
	}
	for i, strain := range c.strains {
		f := fate{Agent: strain.name, Population: c.populationName(strain.role), Start: s.shares[i][0], End: s.shares[i][s.intervals]}
		f.CI95 = &[2]float64{s.low[i][s.intervals], s.high[i][s.intervals]}
		switch {
		case fixation != nil:
			f.Fixation = &takeover{fixation[i], [2]float64{fixation[i], fixation[i]}, true}
		case c.Mutation.Sign() == 0 && s.start[i]%c.Size == 0: // it is absent, or alone
			f.Fixation = &takeover{f.Start, [2]float64{f.Start, f.Start}, true}
		case c.Mutation.Sign() == 0:
			f.Fixation = &takeover{float64(tally.fixed[i]) / float64(c.Runs), wilson(tally.fixed[i], int64(c.Runs)), false}
		}
		r.fates = append(r.fates, f)
	}
	if r.unfixed = tally.unfixed; c.Mutation.Sign() > 0 {
		r.remark = "With mutation no strategy takes over for good."
	} else if r.unfixed > 0 {
		r.remark = fmt.Sprintf("%d of %s had not reached fixation. Raise --generations, or lower --selection or --size if strategies coexist.", r.unfixed, report.Count(c.Runs, "run"))
	}
	r.invasions, err = s.invasions(ctx, rt)
	return r, err
}

func (s *moranStudy) runAll(ctx context.Context, rt Runtime) (*moranTally, error) {
	// Progress is by the interval, so even a run that keeps few is cut into many.
	cuts := max(1, int(min(int64(s.Generations)*int64(s.Size)>>18, 10_000))/s.intervals)
	threads := max(1, min(rt.Threads, s.Runs, maxTallied/((s.intervals+1)*len(s.strains))))
	tallies, seed := make([]*moranTally, threads), s.Seed.Derive("moran")
	for i := range tallies {
		tallies[i] = &moranTally{fixed: make([]int64, len(s.strains))}
		for range s.intervals + 1 {
			tallies[i].counts = append(tallies[i].counts, make([]stats.Sample, len(s.strains)))
		}
	}
	rt.Monitor.Begin(int64(s.Runs)*int64(s.Generations), "generations")
	err := parallel.Ordered(ctx, threads, int64(s.Runs), func(ctx context.Context, thread int, run int64) (struct{}, error) {
		reported := int64(0)
		return struct{}{}, s.process.Run(ctx, s.start, seed.Plus(uint64(run)).Stream(), s.Generations, cuts*s.intervals, func(cut int, generation float64, counts []int) {
			rt.Monitor.Advance(int64(generation) - reported)
			if reported = int64(generation); cut%cuts == 0 {
				s.record(tallies[thread], run, cut/cuts, generation, counts)
			}
		})
	}, func(int64, struct{}) error { return nil })
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(0, "generations")
	for _, t := range tallies[1:] {
		tallies[0].merge(t)
	}
	return tallies[0], nil
}

func (s *moranStudy) record(t *moranTally, run int64, sample int, generation float64, counts []int) {
	for i, n := range counts {
		t.counts[sample][i].Add(int64(n))
		if run == 0 {
			s.times[sample], s.first[i][sample] = generation, float64(n)/float64(s.Size)
		}
	}
	if sample < s.intervals {
		return
	}
	mixed := len(s.populations)
	for i, n := range counts {
		if n == s.Size {
			t.fixed[i]++
			mixed--
		}
	}
	t.unfixed += int64(min(mixed, 1))
}

// average completes the trajectory.
func (s *moranStudy) average(ctx context.Context, t *moranTally) error {
	s.shares, s.low, s.high = s.newSeries(len(s.times)), s.newSeries(len(s.times)), s.newSeries(len(s.times))
	individuals := big.NewInt(int64(s.Runs) * int64(s.Size))
	for sample, counts := range t.counts {
		if err := ctx.Err(); err != nil {
			return err
		}
		for i := range counts {
			certain := sample == 0 || s.Mutation.Sign() == 0 && s.start[i]%s.Size == 0
			e := stats.Mean([]stats.Stratum{{Sample: &counts[i], Certain: certain}}, individuals, 0, 1)
			mean := exact.Float(e.Mean)
			if !certain && e.Low == e.High {
				// The runs all agree, but a share of others, up to this, might lie anywhere.
				unseen := wilson(0, int64(s.Runs))[1]
				e.Low, e.High = mean-float64(unseen*mean), mean+float64(unseen*(1-mean))
			}
			s.shares[i][sample], s.low[i][sample], s.high[i][sample] = mean, e.Low, e.High
		}
	}
	return nil
}

// wilson returns Wilson's 95% interval for a probability, which keeps its width at 0 and 1.
func wilson(successes, trials int64) [2]float64 {
	const z = 1.959963984540054
	k, n := float64(successes), float64(trials)
	center, margin := k+z*z/2, float64(z*math.Sqrt(k*(n-k)/n+z*z/4))
	ci := [2]float64{(center - margin) / (n + z*z), (center + margin) / (n + z*z)}
	if successes == 0 {
		ci[0] = 0
	}
	if successes == trials {
		ci[1] = 1
	}
	return ci
}

// invasions returns the probability that one mutant takes over, by mutant and then
// resident. It is nil for two populations, where that depends on the other one too.
func (s *moranStudy) invasions(ctx context.Context, rt Runtime) (table [][]float64, err error) {
	n := len(s.strains)
	if s.twoPopulations() || n == 1 {
		return nil, nil
	}
	a, flat := s.payoffs.A, make([]float64, 0, n*n)
	rt.Monitor.Begin(int64(n*n), "invasions")
	err = parallel.Ordered(ctx, rt.Threads, int64(n*n), func(_ context.Context, _ int, job int64) (float64, error) {
		i, j := int(job)/n, int(job)%n
		pair := population.Moran{Size: s.Size, Selection: s.process.Selection}
		pair.A = [][]float64{{a[i][i], a[i][j]}, {a[j][i], a[j][j]}}
		p, err := pair.Fixation([]int{1, s.Size - 1})
		if err != nil {
			return 0, err
		}
		return p[0], nil
	}, func(_ int64, p float64) error {
		flat = append(flat, p)
		rt.Monitor.Advance(1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(0, "invasions")
	return slices.Collect(slices.Chunk(flat, n)), nil
}

package evolve

import (
	"math"
	"math/big"
	"testing"

	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func evolve(t *testing.T, seed uint64, change func(*Evolution), agents ...string) *evolutionReport {
	t.Helper()
	e := NewEvolution()
	e.Settings()
	e.Game, e.Agents, e.Seed = "ipd", agents, random.NewSeed(seed)
	change(e)
	r := testutil.Must(e.Run(t.Context(), experimenttest.Runtime(2)))
	return r.(*evolutionReport)
}

func TestPopulationIntervalsTakeInSampledPayoffs(t *testing.T) {
	const seeds = 20
	var fixations, invasions, shares [][2]float64
	for seed := range uint64(seeds) {
		moran := evolve(t, seed, func(e *Evolution) {
			e.Noise, e.Repeats, e.Process, e.Runs, e.Generations = big.NewRat(1, 50), 30, moranProcess, 1, 1
		}, "gradual", "soft-majority")
		replicator := evolve(t, seed, func(e *Evolution) {
			e.Noise, e.Repeats, e.Time, e.Samples = big.NewRat(1, 50), 30, big.NewRat(10, 1), 1
		}, "gradual", "soft-majority")
		if moran.finalShares[0].Fixation.Exact || moran.invasions[0][1].Exact {
			t.Fatal("a probability from sampled payoffs is called exact")
		}
		fixations = append(fixations, moran.finalShares[0].Fixation.CI95)
		invasions = append(invasions, moran.invasions[0][1].CI95)
		shares = append(shares, *replicator.finalShares[0].CI95)
	}
	// The true values are from 100,000 repeats.
	experimenttest.WantCoverage(t, "fixation", 0.2636, fixations)
	experimenttest.WantCoverage(t, "invasion", 0.0050, invasions)
	experimenttest.WantCoverage(t, "share", 0.249, shares)
}

func TestRunsThatAreCutOffStillCountForFixation(t *testing.T) {
	// Under drift each strategy takes over with its starting share.
	r := evolve(t, 1, func(e *Evolution) {
		e.Process, e.Size, e.Generations, e.Selection = moranProcess, 30, 1, new(big.Rat)
	}, "cooperator", "defector", "tit-for-tat")
	for _, f := range r.finalShares {
		if x := f.Fixation; math.Abs(x.Probability-1.0/3) > 0.06 || x.CI95[1]-x.CI95[0] > 0.1 {
			t.Errorf("%s: got %+v", f.Agent, *x)
		}
	}
	if r.unfixed != int64(r.Runs) || r.undecided != 0 {
		t.Errorf("%d runs were unfixed, and %d undecided", r.unfixed, r.undecided)
	}

	// Defectors die out, and the other two then drift for about as many generations as there are individuals.
	r = evolve(t, 1, func(e *Evolution) {
		e.Process, e.Size, e.Generations, e.Runs = moranProcess, 1000, 1, 30
	}, "cooperator", "defector", "tit-for-tat")
	if x := r.finalShares[0].Fixation; math.Abs(x.Probability-0.18) > 0.08 || x.CI95[0] > 0.18 || x.CI95[1] < 0.18 {
		t.Errorf("cooperators: got %+v", *x)
	}
}

func TestAnUndecidedRunCouldGoEitherWay(t *testing.T) {
	tally := newFixationTally(3)
	for range 100 {
		tally.add([]float64{0.5, 0.5, 0}, false)
	}
	if open, absent := tally.estimate(0, 100), tally.estimate(2, 100); open.CI95 != [2]float64{0, 1} || absent.CI95[1] > 0.04 {
		t.Errorf("got %+v and %+v", open, absent)
	}
}

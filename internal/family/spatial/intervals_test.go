package spatial

import (
	"fmt"
	"math"
	"testing"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/testutil"
)

func intervalsBySeed[E experiment.Experiment](t *testing.T, build func() E, line string) (all [][2]float64) {
	for seed := range 20 {
		all = append(all, resultOf(t, build(), fmt.Sprint(line, " --seed ", seed)).CI95)
	}
	return all
}

func TestIntervalsAllowForSampledPayoffs(t *testing.T) {
	// In one round gradual cooperates, so these are its true payoffs with random.
	const sampled, known = "--agents gradual,random --rounds 1 --samples 4 ", "--payoffs 3,1.5,4,2.25 "
	const run, fixation = "--size 6 --steps 5 --p 0.5 --rule fermi --temperature 5 ", "--size 3 --selection 0.9 --mutant "
	truth := resultOf(t, NewLattice(), known+run+"--repeats 500").Mean
	experimenttest.WantCoverage(t, "lattice", truth, intervalsBySeed(t, NewLattice, sampled+run+"--repeats 30"))
	truth = resultOf(t, NewFixation(), known+fixation+"defector --trials 30000").Relative / 9
	experimenttest.WantCoverage(t, "fixation", truth, intervalsBySeed(t, NewFixation, sampled+fixation+"random --trials 1000"))
}

func TestARepeatWithSampledPayoffsIsARunOfItsOwn(t *testing.T) {
	const line = "--size 6 --agents random,gradual --samples 3 --rounds 5 --rule fermi --steps 5"
	seeds := map[string]bool{}
	for _, run := range resultOf(t, NewLattice(), line+" --repeats 14").Runs {
		seeds[run.Seed] = true
		if alone := resultOf(t, NewLattice(), line+" --seed "+run.Seed); alone.Mean != run.Mean {
			t.Errorf("seed %s gives %v alone, and %v as a repeat", run.Seed, alone.Mean, run.Mean)
		}
	}
	if len(seeds) != 14 {
		t.Errorf("14 runs have %d seeds", len(seeds))
	}
}

func TestFixationHoldsTheMeanOverGraphs(t *testing.T) {
	// A neutral mutant fixes only if the graph is one ring, and then 1 time in 6. Other graphs are two triangles.
	const line = "--graph regular:nodes=6,degree=2 --selection 0 --max-steps 300 "
	tally := testutil.Must(experimenttest.WithFlags(t, NewFixation(), line+"--trials 5000").Run(t.Context(), experimenttest.Runtime(2))).(*fixationTally)
	if tally.Fixed == 0 || tally.Undecided == 0 {
		t.Errorf("the trials met only one kind of graph: %+v", tally.trialCounts)
	}
	const table = "--graph scale-free:nodes=30,degree=4 --game donation --b 8 --selection 0.02 --trials 1000"
	experimenttest.WantCoverage(t, "fixation", 0.039, intervalsBySeed(t, NewFixation, table))
}

func TestTrialsThatEndAlikeOnAGraphCountAsOne(t *testing.T) {
	tally := &fixationTally{fixationMetadata: fixationMetadata{Redrawn: true}}
	tally.Fixed, tally.Lost = 200, 800
	if got, want := tally.interval(200, 0), chanceInterval(20, 100); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestChanceIntervalsHoldWithFewSuccesses(t *testing.T) {
	for _, trials := range []int64{5, 30, 1000} {
		for expected := 0.01; expected < 5; expected += 0.01 {
			p, held := expected/float64(trials), 0.0
			chance := math.Pow(1-p, float64(trials))
			for k := range min(trials, 40) + 1 {
				if ci := chanceInterval(k, trials); ci[0] <= p && p <= ci[1] {
					held += chance
				}
				chance *= float64(trials-k) / float64(k+1) * p / (1 - p)
			}
			if held < 0.92 {
				t.Fatalf("with %d trials the interval holds %v in %.3f of cases", trials, p, held)
			}
		}
	}
}

func TestASweepHasTheIntervalsOfTheReport(t *testing.T) {
	const line = "--size 6 --agents random,gradual --samples 3 --rounds 5 --rule fermi --steps 5 --repeats 60"
	m := testutil.Must(experimenttest.WithFlags(t, NewLattice(), line).Run(t.Context(), experimenttest.Runtime(2))).(experiment.Tally).Measures()[0]
	if want := resultOf(t, NewLattice(), line).CI95; m.Low != want[0] || m.High != want[1] {
		t.Errorf("got %+v, want %v", m, want)
	}
}

func TestIntervalsAllowForARareExtinction(t *testing.T) {
	// Cooperators die out in about a third of these runs, and else fill most of the lattice.
	const model = "--size 12 --b 1.3 --p 0.4 --self false --steps 40 --burn-in 30"
	truth := resultOf(t, NewLattice(), model+" --repeats 1000").Mean
	for _, repeats := range []int{3, 6} {
		var intervals [][2]float64
		for seed := range 50 {
			intervals = append(intervals, resultOf(t, NewLattice(), fmt.Sprintf("%s --repeats %d --seed %d", model, repeats, seed+2)).CI95)
		}
		experimenttest.WantCoverage(t, fmt.Sprint(repeats, " repeats"), truth, intervals)
	}
}

func TestALatticesIntervalIsAsWideAsItsChanceRequires(t *testing.T) {
	for line, want := range map[string][2]float64{
		"--size 9 --init center":                       {0, 0},
		"--size 9 --p 0 --rule fermi":                  {0, 0},
		"--graph ring:nodes=20 --init center":          {0, 0},
		"--size 9 --p 0.9 --b 3":                       {0.2, 0.3},
		"--size 9 --init center --b 9 --ties random":   {0.2, 0.3},
		"--graph regular:nodes=20 --init center --b 9": {0.2, 0.3},
		"--size 100 --b 1.85 --p 0.6":                  {0.2, 0.6},
		"--size 30 --b 1.85":                           {0.001, 0.1},
		"--size 100 --b 1.85":                          {0.001, 0.05},
	} {
		ci := resultOf(t, NewLattice(), line+" --steps 60 --burn-in 50 --repeats 10").CI95
		if width := math.Abs(ci[1] - ci[0]); width < want[0] || width > want[1] {
			t.Errorf("%s gives %v, want a width in %v", line, ci, want)
		}
	}
}

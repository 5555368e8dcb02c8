package repeated

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

func TestThePayoffMatrixSamplesWhatItCannotCompute(t *testing.T) {
	for _, name := range []string{"bos", "bos-moods"} {
		rt := experimenttest.Runtime(2)
		known := testutil.Must(roundRobin(name, 5, 1, "uncompromising", "follower").PayoffMatrix(t.Context(), rt))
		rt.Catalog.Agents.Add("firm", "", asPlainAgent(func() int { return 0 }))
		sampled, _ := roundRobin(name, 5, 300, "firm", "follower").PayoffMatrix(t.Context(), rt)
		for i := range 8 {
			got, want := sampled.Cells[i/4][i/2%2], known.Cells[i/4][i/2%2]
			role := i % 2
			low, high := got.Interval(game.Role(role))
			if !want.Exact || got.Exact != (i >= 6) || math.Abs(got.Mean[role]-want.Mean[role]) > high-low || high-low > 0.2 {
				t.Errorf("%s, cell %d: got %+v, want %+v", name, i, got, want)
			}
		}
	}
}

// asPlainAgent returns a strategy that is no machine.
func asPlainAgent(act func() int) repeated.Strategy {
	return repeated.StrategyFunc(func(game.Side) repeated.Agent { return repeated.AgentFunc(func(*repeated.View) int { return act() }) })
}

func roundRobin(game string, noise int64, repeats int, agents ...string) *RoundRobin {
	t := NewRoundRobin()
	t.Game, t.Agents, t.Repeats, t.Noise = game, agents, repeats, big.NewRat(noise, 100)
	return t
}

// This is a quick part of bench/coverage.py.
func TestTournamentIntervalsHoldUnderRareNoise(t *testing.T) {
	const seeds = 60
	rt := experimenttest.Runtime(2)
	for _, c := range []struct {
		agent string
		noise *big.Rat
		// The machines' are from repeated expect, and the others' from 30,000 matches or more.
		truth, widest float64
	}{
		{"tit-for-tat", big.NewRat(1, 1000), 2.949752, 0.25},
		{"grudger", big.NewRat(1, 10_000), 2.980528, 0.15},
		{"gradual", big.NewRat(1, 1000), 2.9929, 1.5},
		{"soft-majority", big.NewRat(1, 20), 2.933, 0.5},
	} {
		var intervals [][2]float64
		var width float64
		for seed := range uint64(seeds) {
			r := roundRobin("ipd", 0, 10, c.agent)
			r.Noise, r.Seed = c.noise, random.NewSeed(seed)
			result := testutil.Must(r.Run(t.Context(), rt))
			ci := result.(*roundRobinReport).table[0].CI95
			width += (ci[1] - ci[0]) / seeds
			intervals = append(intervals, ci)
		}
		experimenttest.WantCoverage(t, c.agent, c.truth, intervals)
		if width > c.widest {
			t.Errorf("%s: the intervals have a mean width of %v", c.agent, width)
		}
	}
}

func TestAnAgentWithItsOwnRandomNumbersIsNotCertain(t *testing.T) {
	rt, own := experimenttest.Runtime(1), random.NewSeed(1).Stream()
	rt.Catalog.Agents.Add("dice", "", asPlainAgent(func() int { return own.IntN(2) }))
	p := testutil.Must(roundRobin("ipd", 0, 10, "dice", "cooperator").PayoffMatrix(t.Context(), rt))
	if p.Cells[0][1].Exact || !p.Cells[1][1].Exact {
		t.Errorf("got %+v", p.Cells)
	}
}

func TestSampledPayoffsOfTwoPopulationsAllowForARareMatch(t *testing.T) {
	const repeats = 20
	p := testutil.Must(roundRobin("bos-moods", 5, repeats, "fictitious-play", "uncompromising").PayoffMatrix(t.Context(), experimenttest.Runtime(2)))
	for _, cell := range []PayoffCell{p.Cells[0][0], p.Cells[0][1], p.Cells[1][0]} {
		for _, role := range Roles() {
			// Three quarters of one match may be at either end of the payoffs, which are from 0 to 7.
			low, high := cell.Interval(role)
			if high-low < 0.75*7/repeats {
				t.Errorf("the interval of %v is only %v to %v", cell.Mean[role], low, high)
			}
		}
	}
}

func TestTheDefaultFieldHasNoTwins(t *testing.T) {
	for _, c := range []struct {
		game          string
		noise         int64
		kept, dropped []string
	}{
		{"ipd", 5, []string{"tit-for-tat", "contrite-tit-for-tat", "defector", "alternator", "joss", "soft-joss"},
			[]string{"memory-one", "cycler", "equilibrium", "naive-prober", "fictitious-play"}},
		{"ipd", 0, []string{"tit-for-tat", "grudger", "davis"}, []string{"contrite-tit-for-tat"}},
		{"matching-pennies", 0, []string{"random"}, []string{"equilibrium"}},
	} {
		rt := experimenttest.Runtime(2)
		run := testutil.Must(roundRobin(c.game, c.noise, 1).prepare(t.Context(), rt))
		testutil.Must(0, run.dropTwins(t.Context(), rt))
		for _, name := range slices.Concat(c.kept, c.dropped) {
			present := slices.ContainsFunc(run.agents, func(a *Agent) bool { return a.Name == name })
			if present != slices.Contains(c.kept, name) {
				t.Errorf("%s with noise %s: %s is present: %v", c.game, num.String(run.Noise), name, present)
			}
		}
	}
}

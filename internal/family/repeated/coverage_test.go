package repeated

import (
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// These are a quick part of bench/coverage.py.

func holds(ci [2]float64, value float64) bool { return ci[0] <= value && value <= ci[1] }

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
		held, width := 0, 0.0
		for seed := range uint64(seeds) {
			r := roundRobin("ipd", 0, 10, c.agent)
			r.Noise, r.Seed = c.noise, random.NewSeed(seed)
			result, err := r.Run(t.Context(), rt)
			if err != nil {
				t.Fatal(err)
			}
			ci := result.(*roundRobinReport).table[0].CI95
			width += (ci[1] - ci[0]) / seeds
			if holds(ci, c.truth) {
				held++
			}
		}
		if held < seeds*9/10 || width > c.widest {
			t.Errorf("%s: %d of %d intervals held, with a mean width of %v", c.agent, held, seeds, width)
		}
	}
}

func TestAnAgentWithItsOwnRandomNumbersIsNotCertain(t *testing.T) {
	rt, own := experimenttest.Runtime(2), random.NewSeed(1).Stream()
	rt.Threads = 1
	rt.Catalog.Agents.Add("dice", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(*repeated.View) int { return own.IntN(2) })
	}))
	p, err := roundRobin("ipd", 0, 10, "dice", "cooperator").PayoffMatrix(t.Context(), rt)
	if err != nil {
		t.Fatal(err)
	}
	if p.Cells[0][1].Exact || !p.Cells[1][1].Exact {
		t.Errorf("got %+v", p.Cells)
	}
}

func TestSampledPayoffsOfTwoPopulationsAllowForARareMatch(t *testing.T) {
	const repeats = 20
	r := roundRobin("bos-moods", 5, repeats, "fictitious-play", "uncompromising")
	l, err := r.prepare(t.Context(), experimenttest.Runtime(2))
	if err != nil {
		t.Fatal(err)
	}
	p := newPayoffMatrix(l)
	if err := p.fill(t.Context(), experimenttest.Runtime(2), l); err != nil {
		t.Fatal(err)
	}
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
		l, err := roundRobin(c.game, c.noise, 1).prepare(t.Context(), rt)
		if err != nil {
			t.Fatal(err)
		}
		if err := l.dropTwins(t.Context(), rt); err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Concat(c.kept, c.dropped) {
			present := slices.ContainsFunc(l.agents, func(a *Agent) bool { return a.Name == name })
			if present != slices.Contains(c.kept, name) {
				t.Errorf("%s with noise %s: %s is present: %v", c.game, num.String(l.Noise), name, present)
			}
		}
	}
}

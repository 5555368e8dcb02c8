package experiment

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

// These are a quick part of bench/coverage.py.

func builtinRuntime() Runtime {
	return Runtime{Catalog: catalog.Builtin(), Threads: 2, Monitor: Silent{}}
}

func holds(ci [2]float64, value float64) bool { return ci[0] <= value && value <= ci[1] }

func TestTournamentIntervalsHoldUnderRareNoise(t *testing.T) {
	const seeds = 60
	rt := builtinRuntime()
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
			ci := result.(*leagueReport).table[0].CI95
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

func TestMatchesWithNoChanceHaveNoInterval(t *testing.T) {
	// The first has mixed actions, but never needs them here.
	o := run(t, roundRobin("ipd", 0, 10, "generous-tit-for-tat", "gradual", "cooperator"), 2)
	for _, s := range slices.Concat(o.Standings, o.HeadToHead) {
		if s.CI95 != [2]float64{3, 3} {
			t.Errorf("got %+v", s)
		}
	}
}

func TestAnAgentWithItsOwnRandomNumbersIsNotCertain(t *testing.T) {
	rt, own := builtinRuntime(), random.NewSeed(1).Stream()
	rt.Threads = 1
	rt.Catalog.Agents.Add("dice", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(*repeated.View) int { return own.IntN(2) })
	}))
	p, err := roundRobin("ipd", 0, 10, "dice", "cooperator").payoffMatrix(t.Context(), rt)
	if err != nil {
		t.Fatal(err)
	}
	if p.cells[0][1].exact || !p.cells[1][1].exact {
		t.Errorf("got %+v", p.cells)
	}
}

func TestSampledPayoffsOfTwoPopulationsAllowForARareMatch(t *testing.T) {
	const repeats = 20
	r := roundRobin("bos-moods", 5, repeats, "fictitious-play", "uncompromising")
	l, err := r.league(t.Context(), builtinRuntime())
	if err != nil {
		t.Fatal(err)
	}
	p := newPayoffMatrix(l)
	if err := p.fill(t.Context(), builtinRuntime(), l); err != nil {
		t.Fatal(err)
	}
	for _, cell := range []payoffCell{p.cells[0][0], p.cells[0][1], p.cells[1][0]} {
		for _, role := range roles() {
			// Three quarters of one match may be at either end of the payoffs, which are from 0 to 7.
			low, high := cell.interval(role)
			if high-low < 0.75*7/repeats {
				t.Errorf("the interval of %v is only %v to %v", cell.mean[role], low, high)
			}
		}
	}
}

func evolve(t *testing.T, seed uint64, change func(*Evolution), agents ...string) *evolutionReport {
	t.Helper()
	e := NewEvolution()
	e.Settings()
	e.Game, e.Agents, e.Seed = "ipd", agents, random.NewSeed(seed)
	change(e)
	r, err := e.Run(t.Context(), builtinRuntime())
	if err != nil {
		t.Fatal(err)
	}
	return r.(*evolutionReport)
}

func TestPopulationIntervalsTakeInSampledPayoffs(t *testing.T) {
	const seeds = 20
	// These are from 100,000 repeats.
	const fixation, invasion, share = 0.2636, 0.0050, 0.249
	var held [3]int
	for seed := range uint64(seeds) {
		moran := evolve(t, seed, func(e *Evolution) {
			e.Noise, e.Repeats, e.Process, e.Runs, e.Generations = big.NewRat(1, 50), 30, moranProcess, 1, 1
		}, "gradual", "soft-majority")
		replicator := evolve(t, seed, func(e *Evolution) {
			e.Noise, e.Repeats, e.Time, e.Samples = big.NewRat(1, 50), 30, big.NewRat(10, 1), 1
		}, "gradual", "soft-majority")
		if moran.fates[0].Fixation.Exact || moran.invasions[0][1].Exact {
			t.Fatal("a probability from sampled payoffs is called exact")
		}
		for i, ok := range []bool{
			holds(moran.fates[0].Fixation.CI95, fixation), holds(moran.invasions[0][1].CI95, invasion), holds(*replicator.fates[0].CI95, share),
		} {
			if ok {
				held[i]++
			}
		}
	}
	if slices.Min(held[:]) < seeds*9/10 {
		t.Errorf("of %d seeds, the intervals held in %v", seeds, held)
	}
}

func TestRunsThatAreCutOffStillCountForFixation(t *testing.T) {
	// Under drift each strategy takes over with its starting share.
	r := evolve(t, 1, func(e *Evolution) {
		e.Process, e.Size, e.Generations, e.Selection = moranProcess, 30, 1, new(big.Rat)
	}, "cooperator", "defector", "tit-for-tat")
	for _, f := range r.fates {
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
	if x := r.fates[0].Fixation; math.Abs(x.Probability-0.18) > 0.08 || !holds(x.CI95, 0.18) {
		t.Errorf("cooperators: got %+v", *x)
	}
}

func TestAnUndecidedRunCouldGoEitherWay(t *testing.T) {
	tally := newTakeoverTally(3)
	for range 100 {
		tally.add([]float64{0.5, 0.5, 0}, false)
	}
	if open, absent := tally.takeover(0, 100), tally.takeover(2, 100); open.CI95 != [2]float64{0, 1} || absent.CI95[1] > 0.04 {
		t.Errorf("got %+v and %+v", open, absent)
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
		rt := builtinRuntime()
		l, err := roundRobin(c.game, c.noise, 1).league(t.Context(), rt)
		if err != nil {
			t.Fatal(err)
		}
		if err := l.dropTwins(t.Context(), rt); err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Concat(c.kept, c.dropped) {
			present := slices.ContainsFunc(l.agents, func(a *agent) bool { return a.name == name })
			if present != slices.Contains(c.kept, name) {
				t.Errorf("%s with noise %s: %s is present: %v", c.game, num.String(l.Noise), name, present)
			}
		}
	}
}

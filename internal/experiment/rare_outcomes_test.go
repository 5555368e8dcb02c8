package experiment

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/agon/agon/internal/report"
)

// wantCoverage fails unless nine in ten of the seeds give an interval that holds the truth.
func wantCoverage(t *testing.T, name string, truth float64, intervals [][2]float64) {
	t.Helper()
	held := 0
	for _, ci := range intervals {
		if ci[0] <= truth && truth <= ci[1] {
			held++
		}
	}
	if 10*held < 9*len(intervals) {
		t.Errorf("%s: %d of %d intervals hold %v", name, held, len(intervals), truth)
	}
}

func teamsBySeed(t *testing.T, line string, seeds int) (all []teamsResult) {
	for seed := range seeds {
		all = append(all, playTeams(t, fmt.Sprintf("%s --worst 0 --seed %d", line, seed+2)))
	}
	return all
}

func TestIntervalsAllowForATeamThatWasNotDealt(t *testing.T) {
	// Three waiters never finish. They are one team in 84, so most of these tournaments lack them.
	const field = "waiter random handshake --teams mixed --n 3 --l 4 --w 4"
	long, short := playTeams(t, field+" --games 20000"), teamsBySeed(t, field+" --games 30", 50)
	for _, truth := range long.Standings {
		var means, effects [][2]float64
		for _, r := range short {
			means, effects = append(means, *r.of(truth.Agent).CI95), append(effects, *r.of(truth.Agent).EffectCI)
		}
		wantCoverage(t, "the mean of "+truth.Agent, sure(truth.Mean.Float64()), means)
		wantCoverage(t, "the effect of "+truth.Agent, *truth.Effect, effects)
	}
}

func TestIntervalsAllowForAnOutcomeWhenAllGamesAgree(t *testing.T) {
	// Two waiters finish only if they start on one cell, and then score 0.
	var intervals [][2]float64
	for _, r := range teamsBySeed(t, "waiter --n 2 --l 5 --w 4 --max-turns 40 --games 20", 50) {
		intervals = append(intervals, *r.Standings[0].CI95)
	}
	wantCoverage(t, "waiter", 40*19.0/20, intervals)
}

func TestPlayersThatAlwaysGatherKeepNarrowIntervals(t *testing.T) {
	for _, p := range playTeams(t, "hunter handshake random collector --teams mixed --n 3 --l 8 --w 8 --games 100").Standings {
		if p.CI95[1]-p.CI95[0] > 20 || p.EffectCI[1]-p.EffectCI[0] > 20 {
			t.Errorf("%s has a mean in %v and an effect in %v", p.Agent, *p.CI95, *p.EffectCI)
		}
	}
	if got := *playTeams(t, "waiter --n 1 --games 5").Standings[0].CI95; got != [2]float64{} {
		t.Errorf("a player alone has %v", got)
	}
}

func TestSelfReliantPlayersFinishWithoutOthers(t *testing.T) {
	players := strings.Join(selfReliant(), " ")
	for _, teams := range []string{singleTeams, mixedTeams} {
		for _, p := range playTeams(t, players+" --n 2,4 --boards 4x5,9x1,2x6 --games 60 --teams "+teams).Standings {
			if p.Unfinished > 0 {
				t.Errorf("%s left %d games of %s teams unfinished", p.Agent, p.Unfinished, teams)
			}
		}
	}
}

type latticeIntervals struct {
	Mean float64 `json:"mean_cooperation"`
	CI95 [2]float64
}

func latticeIntervalsOf(t *testing.T, rt Runtime, line string) (r latticeIntervals) {
	var text strings.Builder
	report.Write(t.Context(), &text, sure(withFlags(t, NewLattice(), line).Run(t.Context(), rt)), report.JSON)
	if err := json.Unmarshal([]byte(text.String()), &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func TestIntervalsAllowForARareExtinction(t *testing.T) {
	// Cooperators die out in about a third of these runs, and else fill most of the lattice.
	const model = "--size 12 --b 1.3 --p 0.4 --self false --steps 40 --burn-in 30"
	rt := spatialRuntime(1)
	truth := latticeIntervalsOf(t, rt, model+" --repeats 1000").Mean
	for _, repeats := range []int{3, 6} {
		var intervals [][2]float64
		for seed := range 50 {
			intervals = append(intervals, latticeIntervalsOf(t, rt, fmt.Sprintf("%s --repeats %d --seed %d", model, repeats, seed+2)).CI95)
		}
		wantCoverage(t, fmt.Sprint(repeats, " repeats"), truth, intervals)
	}
}

func TestALatticesIntervalIsAsWideAsItsChanceRequires(t *testing.T) {
	rt := spatialRuntime(1)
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
		ci := latticeIntervalsOf(t, rt, line+" --steps 60 --burn-in 50 --repeats 10").CI95
		if width := math.Abs(ci[1] - ci[0]); width < want[0] || width > want[1] {
			t.Errorf("%s gives %v, want a width in %v", line, ci, want)
		}
	}
}

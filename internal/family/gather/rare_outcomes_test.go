package gather

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/experiment/experimenttest"
	"github.com/agon/agon/internal/testutil"
)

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
		experimenttest.WantCoverage(t, "the mean of "+truth.Agent, testutil.Must(truth.Mean.Float64()), means)
		experimenttest.WantCoverage(t, "the effect of "+truth.Agent, *truth.Effect, effects)
	}
}

func TestIntervalsAllowForAnOutcomeWhenAllGamesAgree(t *testing.T) {
	// Two waiters finish only if they start on one cell, and then score 0.
	var intervals [][2]float64
	for _, r := range teamsBySeed(t, "waiter --n 2 --l 5 --w 4 --max-turns 40 --games 20", 50) {
		intervals = append(intervals, *r.Standings[0].CI95)
	}
	experimenttest.WantCoverage(t, "waiter", 40*19.0/20, intervals)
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

func TestSeatsAreDealtEvenlyAndWithoutRegardToIDs(t *testing.T) {
	d := dealer{entrants: 3, seats: 5}
	var seats [3]int
	var byID [3][5]float64
	for game := range 3000 {
		for id, entrant := range d.team(game) {
			seats[entrant]++
			byID[entrant][id]++
		}
	}
	if seats != [3]int{5000, 5000, 5000} {
		t.Errorf("got %v", seats)
	}
	for _, counts := range byID {
		if slices.Min(counts[:]) < 900 || slices.Max(counts[:]) > 1100 {
			t.Errorf("got %v", byID)
		}
	}
}

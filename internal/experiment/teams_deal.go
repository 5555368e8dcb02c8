package experiment

import (
	"slices"

	"github.com/agon/agon/internal/stats"
)

// fewEntrants is the most among which a deal of mixed teams may fail to tell some apart.
const fewEntrants = 50

// DealGivesEffects reports whether the teams of a mixed tournament, which its facts
// decide before any game, would give every entrant an effect if none of them faulted.
func DealGivesEffects(facts []byte) (bool, error) {
	f, err := parseSeasonFacts(facts)
	if err != nil || len(f.Agents) < 2 {
		return false, err
	}
	if len(f.Agents) > fewEntrants {
		return true, nil
	}
	tally, tried := newSeasonTally(f), map[int]bool{}
	for _, v := range f.Venues {
		if tried[v.N] {
			continue
		}
		tried[v.N] = true
		effects, d := stats.NewEffects(len(f.Agents)), dealer{seed: f.Seed, entrants: len(f.Agents), seats: v.N}
		for game := range f.Games {
			effects.Observe(int64(game), tally.share(d.team(game)), 0)
		}
		if slices.Contains(effects.Estimate(0), nil) {
			return false, nil
		}
	}
	return true, nil
}

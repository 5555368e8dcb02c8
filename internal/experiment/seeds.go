package experiment

import (
	"encoding/json"
	"slices"

	"github.com/agon/agon/random"
)

// LaterSeeds are those that a live round drew each time that it was taken up again, since its laptops may know
// the earlier ones. New games are played from the last. The tournament's own seed still says who plays with whom.
type LaterSeeds []random.Seed

// LaterSeedsOf returns those in the facts of a tournament of either family.
func LaterSeedsOf(facts []byte) (LaterSeeds, error) {
	var f struct {
		LaterSeeds LaterSeeds `json:"later_seeds"`
	}
	err := json.Unmarshal(facts, &f)
	return f.LaterSeeds, err
}

// current returns the seed of new games.
func (later LaterSeeds) current(first random.Seed) random.Seed {
	if len(later) == 0 {
		return first
	}
	return later[len(later)-1]
}

// find returns the number of the seed that gives a game's own, where the first is 0, or -1 if none does.
func (later LaterSeeds) find(first, own random.Seed, derive func(random.Seed) random.Seed) int {
	if derive(first) == own {
		return 0
	}
	i := slices.IndexFunc(later, func(seed random.Seed) bool { return derive(seed) == own })
	if i < 0 {
		return -1
	}
	return i + 1
}

// seedNumber returns that of the seed from which a match was played, or -1.
func (f *leagueFacts) seedNumber(row, column string, repeat int64, own random.Seed) int {
	return f.LaterSeeds.find(f.Seed, own, func(seed random.Seed) random.Seed { return MatchSeed(seed, row, column, int(repeat)) })
}

// seedNumber returns that of the seed from which a game was played, or -1.
func (f *seasonFacts) seedNumber(repeat int64, own random.Seed) int {
	return f.LaterSeeds.find(f.Seed, own, func(seed random.Seed) random.Seed { return gameSeeds(seed).Plus(uint64(repeat)) })
}

// seedCounts holds the games that each seed decided. It is nil if there is only one seed.
type seedCounts []int64

func newSeedCounts(later LaterSeeds) seedCounts {
	if len(later) == 0 {
		return nil
	}
	return make(seedCounts, 1+len(later))
}

// count leaves a game of no seed for verifying to find.
func (c seedCounts) count(number int) {
	if number >= 0 {
		c[number]++
	}
}

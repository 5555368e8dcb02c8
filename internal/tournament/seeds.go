package tournament

import (
	"encoding/json"
	"slices"

	"github.com/agon/agon/random"
)

// LaterSeeds are the seeds that a live round drew each time that it was resumed, since its laptops may know
// the earlier ones. New games are played from the last. The tournament's own seed still says who plays with whom.
type LaterSeeds []random.Seed

// LaterSeedsOf returns those in a tournament's metadata, where every family keeps them under one key.
func LaterSeedsOf(metadata []byte) (LaterSeeds, error) {
	var m struct {
		LaterSeeds LaterSeeds `json:"later_seeds"`
	}
	err := json.Unmarshal(metadata, &m)
	return m.LaterSeeds, err
}

// Current returns the seed of new games.
func (later LaterSeeds) Current(first random.Seed) random.Seed {
	if len(later) == 0 {
		return first
	}
	return later[len(later)-1]
}

// Find returns the number of the seed from which a game's own is derived. The first is 0, and -1 means none.
func (later LaterSeeds) Find(first, own random.Seed, derive func(random.Seed) random.Seed) int {
	return slices.IndexFunc(append([]random.Seed{first}, later...), func(seed random.Seed) bool { return derive(seed) == own })
}

// SeedCounts holds the number of games that each seed decided. It is nil if there is only one seed.
type SeedCounts []int64

// NewSeedCounts returns zero counts.
func NewSeedCounts(later LaterSeeds) SeedCounts {
	if len(later) == 0 {
		return nil
	}
	return make(SeedCounts, 1+len(later))
}

// Count counts a game by what [LaterSeeds.Find] returned. A game of no seed is left for verifying to find.
func (c SeedCounts) Count(number int) {
	if number >= 0 {
		c[number]++
	}
}

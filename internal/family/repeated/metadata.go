package repeated

import (
	"encoding/json"
	"errors"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// roundRobinMetadata is all that standings need beside the scores. It is stored.
type roundRobinMetadata struct {
	Game        string            `json:"game"`
	Seed        random.Seed       `json:"seed"`
	Rounds      int               `json:"rounds"`
	Noise       *big.Rat          `json:"noise"`
	Repeats     int               `json:"repeats"`
	SelfPlay    bool              `json:"self_play"`
	RetireAfter int               `json:"retire_after"`
	Entrants    []entrantMetadata `json:"entrants"`
	// Unit is the payoffs' common denominator, and Range their extremes.
	Unit     *big.Int   `json:"unit"`
	Range    [2]float64 `json:"range"`
	Decimals int        `json:"decimals"`
	// Expected holds each lane's true mean payoffs a round, by role, or nil. It is empty if none is known.
	Expected []*[2]float64 `json:"expected,omitempty"`
	Sampling
	LaterSeeds tournament.LaterSeeds `json:"later_seeds,omitempty"`
}

func parseMetadata(data []byte) (f roundRobinMetadata, _ error) {
	if err := json.Unmarshal(data, &f); err != nil {
		return f, err
	}
	if f.Unit == nil || f.Unit.Sign() <= 0 || f.Noise == nil || f.Rounds < 1 || f.Opponents < 0 || f.House < 0 {
		return f, errors.New("a tournament's rules are missing")
	}
	return f, nil
}

// schedules reports whether a meeting plays one of its two seatings.
func (f *roundRobinMetadata) schedules(row, column, seating int) bool {
	return f.Entrants[row].Plays[game.Row] && f.Entrants[column].Plays[game.Column] && (row != column || seating == 0 && f.SelfPlay)
}

// entrantMetadata describes one entrant. Its pairs are by role.
type entrantMetadata struct {
	Name  string  `json:"name"`
	Plays [2]bool `json:"plays"`
	// Certain says that its matches against another such are all the same.
	Certain [2]bool `json:"certain"`
}

func (e entrantMetadata) role() string {
	for _, role := range Roles() {
		if !e.Plays[role.Other()] {
			return role.String()
		}
	}
	return BothRoles
}

// seedNumber returns that of the seed from which a match was played, or -1.
func (f *roundRobinMetadata) seedNumber(row, column string, repeat int64, own random.Seed) int {
	return f.LaterSeeds.Find(f.Seed, own, func(seed random.Seed) random.Seed { return MatchSeed(seed, row, column, int(repeat)) })
}

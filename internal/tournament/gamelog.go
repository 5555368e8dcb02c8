package tournament

import (
	"context"
	"encoding/json"
	"errors"
	"iter"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
)

// A GameLog reads the stored games of a tournament one by one, where a [Ranking] sums
// them up. It runs no entrant. One goroutine may use it.
type GameLog interface {
	// Describe returns the tournament's seed, and how many lanes and repeats it has.
	Describe() (seed random.Seed, lanes int, repeats int64)
	Labels(lane int) report.Object
	// GamesOf yields the lanes in which an entrant plays, each with its repeats, or nil for all.
	GamesOf(entrant string) iter.Seq2[int, []int64]
	// Seats returns what a record says of each seat of its game.
	Seats(lane int, record []byte) ([]Seat, error)
	// Verify plays a game again from the tournament's seed and the kept moves.
	// It fails if that does not give the record. No error quotes a seed.
	Verify(ctx context.Context, g StoredGame) error
	// Replay verifies a game, and returns its moves as one seat may know them, with the key that they go under in JSON.
	// names holds what to call the entrant in each seat.
	Replay(ctx context.Context, g StoredGame, seat int, names []string) (report.Field, error)
}

// A StoredGame is one job of a tournament, with its kept moves.
type StoredGame struct {
	Lane   int
	Repeat int64
	Record []byte
	Moves  *moves.File
}

// A Seat is one entrant's place in a stored game.
type Seat struct {
	Name string
	// Entrant is the number of the entrant among those of the lane.
	Entrant int
	// Place tells the entrant's author how it was seated, as in "row".
	Place string
	Score json.Number
	// OpponentScore is nil if there is no one opponent.
	OpponentScore *json.Number
	Fault         *fault.Error
}

// The ways in which a stored game of any family can be wrong.
var (
	ErrRecord = errors.New("its record cannot be read")
	ErrSeed   = errors.New("its seed is not the one that the tournament's seed gives")
	ErrFaults = errors.New("its record and its moves disagree about a fault")
	ErrMoves  = errors.New("its moves are not those of such a game")
)

// SameFault compares what every record keeps of a fault.
func SameFault(recorded *fault.Error, kept *moves.Fault) bool {
	if recorded == nil || kept == nil {
		return recorded == nil && kept == nil
	}
	return *recorded.Brief() == *kept.Brief()
}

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

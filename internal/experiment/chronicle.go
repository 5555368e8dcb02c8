package experiment

import (
	"context"
	"encoding/json"
	"errors"
	"iter"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament/moves"
	"github.com/agon/agon/random"
)

// A Chronicle reads the stored games of a tournament one by one, where a [Tally] sums
// them up. It runs no entrant. One goroutine may use it.
type Chronicle interface {
	// Schedule returns the seed, and the size of the [Design].
	Schedule() (seed random.Seed, lanes int, repeats int64)
	Labels(lane int) report.Object
	// GamesOf yields the lanes in which an entrant plays, each with its repeats, or nil for all.
	GamesOf(entrant string) iter.Seq2[int, []int64]
	Read(lane int, record []byte) (Played, error)
	// Retrace plays a game again from the tournament's seed and the kept moves.
	// It fails if that does not give the record. No error quotes a seed.
	Retrace(ctx context.Context, lane int, repeat int64, record []byte, kept *moves.File, w Watcher) error
}

// A Played is what a record says of its game.
type Played struct {
	Seats []Seat
	// Board is zero in a repeated game.
	Board    gather.Board
	Finished bool
}

// A Seat is a role, or an id of gather.
type Seat struct {
	Name string
	// Entrant is its place among the lane's.
	Entrant int
	// Score is a total payoff, or the turns.
	Score json.Number
	Fault *fault.Error
}

// A Watcher sees a game as it is retraced. Its functions may be nil.
type Watcher struct {
	Round func(RetracedRound)
	Frame func(*gather.Frame) error
}

// A RetracedRound is a round of a match in words. Its pairs are by role.
type RetracedRound struct {
	Actions, Chosen [2]string
	Types           [2]*string
	// Payoffs are as paid, so after a fault they are the lowest.
	Payoffs [2]json.Number
}

// Chronicle returns that of a tournament with these facts. It asks for the game only when it must retrace a match.
func (k Kind) Chronicle(facts []byte, findGame func() (*game.Game, error)) (Chronicle, error) {
	switch k.New().(type) {
	case *RoundRobin:
		return newLeagueChronicle(facts, findGame)
	case *TeamTournament:
		return newSeasonChronicle(facts)
	}
	return nil, input.Errorf("%s %s keeps no moves; only a tournament does", k.Family, k.Command)
}

// HasChronicle reports whether the kind is a tournament.
func (k Kind) HasChronicle() bool { return k.Repeats != "" && k.Entrants != "" }

// The ways in which games of either family can be wrong.
var (
	errRecord = errors.New("its record cannot be read")
	errSeed   = errors.New("its seed is not the one that the tournament's seed gives")
	errFaults = errors.New("its record and its moves disagree about a fault")
	errMoves  = errors.New("its moves are not those of such a game")
)

// sameFault compares what every record keeps of a fault.
func sameFault(recorded *fault.Error, kept *moves.Fault) bool {
	if recorded == nil || kept == nil {
		return recorded == nil && kept == nil
	}
	return *recorded.Brief() == *kept.Brief()
}

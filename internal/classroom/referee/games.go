package referee

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/agon/agon/fault"
)

// ErrNoGame is for a game that does not exist, or that the entrant had no part in.
var ErrNoGame = errors.New("there is no such game")

// A Game is as one entrant may know it: with no seed, and nothing that another printed.
type Game struct {
	// ID is safe in a URL.
	ID string `json:"id"`
	// Others are the opponent or the teammates, each once. There are none in a game among copies of itself.
	Others []string `json:"others"`
	// Seat is "row", "column" or "both"; in gather the board, as in "3 on 15 x 22".
	Seat string `json:"seat"`
	// Score is its total payoff, or the turns. Theirs is the opponent's, and nil in gather.
	Score  json.Number  `json:"score"`
	Theirs *json.Number `json:"theirs"`
	// Fault is its own, and has its log only in a [Replay]. OtherFault is the kind of another's.
	Fault      *fault.Error `json:"fault"`
	OtherFault fault.Kind   `json:"other_fault,omitempty"`
}

// A Query chooses among an entrant's games.
type Query struct {
	Faults      bool
	Skip, Count int
}

// Games returns some of an entrant's games and how many match, also while the round is played.
func (r *Referee) Games(ctx context.Context, folder, entrant string, q Query) (games []Game, total int, err error) {
	return nil, 0, errors.ErrUnsupported
}

// A Replay is a game with its moves. It has Rounds or Gather.
type Replay struct {
	Game
	Rounds []Turn  `json:"rounds,omitempty"`
	Gather *Gather `json:"gather,omitempty"`
}

// A Turn is one round of a match. Its pairs are the entrant's own, and then the opponent's.
type Turn struct {
	// Actions are as played, and Chosen as they were before noise.
	Actions [2]string      `json:"actions"`
	Chosen  [2]string      `json:"chosen"`
	Types   [2]*string     `json:"types"`
	Payoffs [2]json.Number `json:"payoffs"`
}

// A Gather is a game of gather. Its lists are by id.
type Gather struct {
	L        int      `json:"l"`
	W        int      `json:"w"`
	Players  []string `json:"players"`
	Start    [][2]int `json:"start"`
	Finished bool     `json:"finished"`
	// Moves holds each turn's [dx, dy].
	Moves [][][2]int `json:"moves"`
}

// Replay returns one of an entrant's games.
func (r *Referee) Replay(ctx context.Context, folder, entrant, id string) (Replay, error) {
	return Replay{}, errors.ErrUnsupported
}

// An Audit is what came of working out every score again, from the seed and the recorded moves.
type Audit struct {
	Games int64 `json:"games"`
	// Seed is the one in the round's database.
	Seed string `json:"seed"`
	// Wrong counts the games that differ, and Findings describes the first few.
	Wrong    int64    `json:"wrong"`
	Findings []string `json:"findings"`
}

// Verify audits a round. It runs no agent.
func (r *Referee) Verify(ctx context.Context, folder string) (Audit, error) {
	return Audit{}, errors.ErrUnsupported
}

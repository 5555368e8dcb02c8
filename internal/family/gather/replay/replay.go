// Package replay saves a game of gather, and plays it again by the rules without
// its players' code. docs/researchers/gather.md has the format.
package replay

import (
	"context"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// A Replay is the record of one game.
type Replay struct {
	Board    gather.Board
	MaxTurns int
	Seed     random.Seed
	Players  []string // by id
	Starts   []gather.Point
	Result   gather.Result
	moves    []uint8 // by turn, then id
}

// Observe records the next turn, from turn 0.
func (r *Replay) Observe(f *gather.Frame) {
	if f.Turn == 0 {
		r.Starts = slices.Clone(f.Positions)
	}
	for _, m := range f.Moves {
		r.moves = append(r.moves, uint8(m))
	}
}

// Played returns the number of turns that have moves.
func (r *Replay) Played() int { return len(r.moves) / r.Board.N }

// Move returns the move in a turn, from 1, of the player in a seat, from 0.
func (r *Replay) Move(turn, seat int) gather.Move {
	return gather.Move(r.moves[(turn-1)*r.Board.N+seat])
}

// Play makes the moves under the rules and shows each turn to an observer, if
// any. It is bad input if the game does not end as the replay says.
func (r *Replay) Play(ctx context.Context, observer func(*gather.Frame) error) error {
	game, err := gather.NewGame(r.Board)
	if err != nil {
		return err
	}
	played, reached := r.Played(), 0
	recorded := gather.PlayerFunc(func(v *gather.View) gather.Move {
		if v.Turn() > played {
			return gather.NumMoves // which stops the game
		}
		return r.Move(v.Turn(), v.ID()-1)
	})
	actual, err := game.Play(ctx, []func() gather.Player{func() gather.Player { return recorded }}, gather.Setup{
		Starts: r.Starts, MaxTurns: r.MaxTurns, Observer: func(f *gather.Frame) error {
			reached = f.Turn
			if observer == nil {
				return nil
			}
			return observer(f)
		},
	})
	if err != nil {
		return err
	}
	if reason := r.checkResult(actual, reached); reason != nil {
		return input.Errorf("turn %d: %v; %s", reached, reason, remedy)
	}
	return nil
}

const remedy = "use the file as agon wrote it, or play the game again"

// checkResult compares the result that the replay claims with the one that its moves gave, in the turn that they reached.
func (r *Replay) checkResult(actual gather.Result, reached int) error {
	claimed, played := r.Result, r.Played()
	faulted := claimed.Fault.Forfeits()
	switch {
	case reached < played && actual.Finished:
		return input.Errorf("a player holds every unit, which ends the game, but the moves go on to turn %d", played)
	case reached < played:
		return input.Errorf("the game is at its cap, but the moves go on to turn %d", played)
	case claimed.Finished && !actual.Finished:
		return input.Errorf("the moves end here with nobody holding every unit, but the game is said to have finished")
	case claimed.Finished && faulted:
		return input.Errorf("the game is said both to have finished and to have been stopped by a fault")
	// A player that does not start faults even if the game is over at once.
	case !claimed.Finished && actual.Finished && !(faulted && played == 0):
		return input.Errorf("a player holds every unit, but the game is said to be unfinished")
	case !claimed.Finished && !faulted && played < r.MaxTurns:
		return input.Errorf("the moves end here with no finish and no fault, before the cap of %d", r.MaxTurns)
	case claimed.Fault != nil && (claimed.Culprit < 1 || claimed.Culprit > r.Board.N):
		return input.Errorf("the fault is said to be player %d's, but the ids are 1 to %d", claimed.Culprit, r.Board.N)
	case faulted && (played != max(claimed.Fault.Turn-1, 0) || played == r.MaxTurns):
		return input.Errorf("the moves end here, which a fault in turn %d does not explain", claimed.Fault.Turn)
	}
	score := r.MaxTurns
	if claimed.Finished {
		score = played
	}
	if claimed.Turns != score {
		return input.Errorf("the game ends here with a score of %d, but is said to score %d", score, claimed.Turns)
	}
	return nil
}

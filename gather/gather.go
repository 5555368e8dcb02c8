// Package gather plays a game in which players on a torus must meet and pool
// what they know.
//
// Players 1 to n start on random cells, and player i holds unit i. In each turn
// every player sees the 3 x 3 cells around it, and all move at once. Players on
// one cell then come to hold the union of their units, and each marks its cell
// with all that it holds. Marks never fade, and seeing one does not give the
// unit. The game ends when someone holds all n units, and everyone scores the
// number of turns that took. The start counts as turn 0, with its own exchange
// and marking.
//
// To write a player, implement [Player], which turns a [View] into a [Move],
// and wrap it in a [Strategy]. To play, make a [Game] on a [Board].
// To play a turn at a time, see [NewEngineGame].
package gather

import "context"

// A Player fills one seat for one game, and may remember what it likes.
//
// A player that panics or returns an illegal move has faulted. One that has no
// move to give can say why by being a [fault.Reporter].
type Player interface {
	Move(*View) Move
}

// A PlayerFunc is a player that is a function.
type PlayerFunc func(*View) Move

// Move calls f.
func (f PlayerFunc) Move(v *View) Move { return f(v) }

// A Prompter is a player that does its thinking elsewhere. All are prompted with
// a turn's view before any player is asked to move, so that they can think at the same time.
type Prompter interface {
	Prompt(*View)
}

// A Strategy is a way to play on any board.
type Strategy interface {
	// Prepare does the work that depends only on the board, or refuses the
	// board. The function that it returns makes a fresh Player for each seat
	// of each game, and may be called from many goroutines at once. Those
	// players may read what Prepare worked out, but share nothing that changes.
	Prepare(context.Context, Board) (func() Player, error)
}

// A StrategyFunc is a strategy with nothing to prepare.
type StrategyFunc func(Board) Player

// Prepare checks the board, and returns a function that calls f.
func (f StrategyFunc) Prepare(_ context.Context, b Board) (func() Player, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	return func() Player { return f(b) }, nil
}

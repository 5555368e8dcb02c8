// Package player holds the built-in players of gather.
//
// [Waiter] and [Random] are baselines. [Handshake], [Sweeper] and [Hunter] search
// on their own. [Collector], [Cross] and [Diagonal] follow a plan that the whole
// team shares, and [Champion] works out its plan for each board.
//
// They decide with whole numbers only, so a seed gives the same game on any CPU.
package player

import (
	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player/internal/champion"
)

// Waiter never moves.
func Waiter() gather.Strategy {
	return gather.StrategyFunc(func(gather.Board) gather.Player { return gather.PlayerFunc(stay) })
}

func stay(*gather.View) gather.Move { return gather.Stay }

// Random picks each of the nine moves with equal probability.
func Random() gather.Strategy {
	return gather.StrategyFunc(func(gather.Board) gather.Player { return new(walker) })
}

// A walker is one player of [Random].
type walker struct{}

func (*walker) Move(v *gather.View) gather.Move { return randomMove(v) }

func randomMove(v *gather.View) gather.Move {
	return gather.Move(v.Random().IntN(int(gather.NumMoves)))
}

// Champion is agon's own entrant. For each board it works out how a team of
// champions can gather soonest. It follows that plan until it sees signs of a
// stranger, and then hunts. It accepts every legal board.
//
// docs/researchers/champion.md explains the ideas and gives its results.
func Champion() gather.Strategy { return champion.Strategy{} }

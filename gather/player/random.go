package player

import "github.com/agon/agon/gather"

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

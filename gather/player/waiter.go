package player

import "github.com/agon/agon/gather"

// Waiter never moves.
func Waiter() gather.Strategy {
	return gather.StrategyFunc(func(gather.Board) gather.Player { return gather.PlayerFunc(stay) })
}

func stay(*gather.View) gather.Move { return gather.Stay }

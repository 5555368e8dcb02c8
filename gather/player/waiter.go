package player

import "github.com/agon/agon/gather"

// Waiter never moves.
func Waiter() gather.Strategy {
	return gather.StrategyFunc(func(gather.Board) gather.Player { return waiter{} })
}

type waiter struct{}

func (waiter) Move(*gather.View) gather.Move { return gather.Stay }

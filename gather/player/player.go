// Package player holds the built-in players of gather, one to a file.
//
// They decide with whole numbers only, so a seed gives the same game on any CPU.
package player

import "github.com/agon/agon/gather"

// anyBoard returns the strategy of a player that has nothing to prepare.
func anyBoard(fresh func(gather.Board) gather.Player) gather.Strategy {
	return gather.StrategyFunc(func(b gather.Board) (func() gather.Player, error) {
		if err := b.Check(); err != nil {
			return nil, err
		}
		return func() gather.Player { return fresh(b) }, nil
	})
}

// Package player holds the built-in players of gather, one to a file.
//
// They decide with whole numbers only, so a seed gives the same game on any CPU.
package player

import (
	"iter"

	"github.com/agon/agon/gather"
)

// anyBoard returns the strategy of a player that has nothing to prepare.
func anyBoard(fresh func(gather.Board) gather.Player) gather.Strategy {
	return gather.StrategyFunc(func(b gather.Board) (func() gather.Player, error) {
		if err := b.Check(); err != nil {
			return nil, err
		}
		return func() gather.Player { return fresh(b) }, nil
	})
}

// company yields each other player in view, with its place. Those on the
// viewer's own cell come first. Where a side is 1 or 2, a player that shows in
// several places comes several times.
func company(v *gather.View) iter.Seq2[int, gather.Move] {
	return func(yield func(int, gather.Move) bool) {
		for place := range gather.NumMoves {
			if !v.Occupied(place) {
				continue
			}
			for id := range v.Players(place).All() {
				if id != v.ID() && !yield(id, place) {
					return
				}
			}
		}
	}
}

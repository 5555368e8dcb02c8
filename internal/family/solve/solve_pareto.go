package solve

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
)

// paretoOptimal returns the outcomes on which no other with the same types
// improves for one player at no cost to the other. For each pair of types they
// are in order of the row's payoff, highest first.
func paretoOptimal(g *game.Game) (optimal []game.Outcome) {
	type cell struct {
		index       int
		row, column *big.Int
	}
	cells, unit := make([]cell, g.NumActions(game.Row)*g.NumActions(game.Column)), g.Denominator()
	for first := 0; first < g.NumOutcomes(); first += len(cells) {
		for i := range cells {
			o := g.Outcome(first + i)
			cells[i] = cell{first + i, num.Scale(g.Payoff(game.Row, o), unit), num.Scale(g.Payoff(game.Column, o), unit)}
		}
		slices.SortFunc(cells, func(a, b cell) int { return cmp.Or(b.row.Cmp(a.row), b.column.Cmp(a.column), a.index-b.index) })
		last := cells[0]
		for _, c := range cells {
			if order := c.column.Cmp(last.column); order > 0 || order == 0 && c.row.Cmp(last.row) == 0 {
				optimal, last = append(optimal, g.Outcome(c.index)), c
			}
		}
	}
	return optimal
}

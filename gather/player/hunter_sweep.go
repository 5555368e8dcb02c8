package player

import (
	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

// lookahead is how many steps of a direction a hunter weighs up.
const lookahead = 6

// swaths holds, for each direction and each step along it, the cell reached and
// the one on either hand, as offsets from the player. It depends only on the
// board, so all hunters read the same one.
type swaths [gather.NumMoves][lookahead][3]gather.Point

func newSwaths(b gather.Board) *swaths {
	var s swaths
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		dx, dy := direction.Delta()
		left, right := gather.MoveBy(dy, -dx), gather.MoveBy(-dy, dx)
		var p gather.Point
		for step := range lookahead {
			p = b.Step(p, direction)
			s[direction][step] = [3]gather.Point{b.Step(p, left), p, b.Step(p, right)}
		}
	}
	return &s
}

// stalest returns the direction that shows the oldest cells soonest. Going
// straight on earns 10% more, and 5% of noise either way parts equals.
func (s *swaths) stalest(c *chart, heading gather.Move, stream *random.Stream) gather.Move {
	best, most := gather.North, int64(-1)
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		var score int64
		for step := range lookahead {
			for _, offset := range &s[direction][step] {
				score += int64((lookahead - step) * c.age(c.ahead(offset)))
			}
		}
		score *= int64(950 + stream.IntN(101))
		if direction == heading {
			score += score / 10
		}
		if score > most {
			best, most = direction, score
		}
	}
	return best
}

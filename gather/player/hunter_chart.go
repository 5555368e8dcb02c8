package player

import (
	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

// A chart is a player's own map of the torus, with its start as the origin.
type chart struct {
	board gather.Board
	here  gather.Point
	now   uint32
	// Each cell is twice the turn in which it was last seen, or 0 if never,
	// plus 1 if the player has stood on it.
	cells []uint32
}

const chartCellBytes = 4

func newChart(b gather.Board) chart { return chart{board: b, cells: make([]uint32, b.L*b.W)} }

func (c *chart) at(p gather.Point) *uint32 { return &c.cells[p.Y*c.board.L+p.X] }

// look records that the cells around the player are in view.
func (c *chart) look(turn int) {
	c.now = uint32(turn)
	for place := range gather.NumMoves {
		cell := c.at(c.board.Step(c.here, place))
		*cell = c.now<<1 | *cell&1
	}
	*c.at(c.here) |= 1
}

func (c *chart) move(m gather.Move) { c.here = c.board.Step(c.here, m) }

func (c *chart) stoodOn(place gather.Move) bool { return *c.at(c.board.Step(c.here, place))&1 != 0 }

// ahead returns the cell at an offset, itself on the board, from the player.
func (c *chart) ahead(offset gather.Point) gather.Point {
	p := gather.Point{X: c.here.X + offset.X, Y: c.here.Y + offset.Y}
	if p.X >= c.board.L {
		p.X -= c.board.L
	}
	if p.Y >= c.board.W {
		p.Y -= c.board.W
	}
	return p
}

// ancient is the age of a cell that was never seen, and the most for any cell.
const ancient = 1 << 20

// age returns the turns since a cell was seen.
func (c *chart) age(p gather.Point) int {
	seen := *c.at(p) >> 1
	if seen == 0 {
		return ancient
	}
	return int(min(c.now-seen, ancient))
}

// opens counts the cells in view from a place that have not been seen lately.
func (c *chart) opens(place gather.Move) int {
	there, count := c.board.Step(c.here, place), 0
	for m := range gather.NumMoves {
		if c.age(c.board.Step(there, m)) > c.board.L+c.board.W {
			count++
		}
	}
	return count
}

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

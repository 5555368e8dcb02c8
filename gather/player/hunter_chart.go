package player

import (
	"slices"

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

// age returns the turns since a cell was seen, up to most. A cell that was never
// seen is as old as can be.
func (c *chart) age(p gather.Point, most int) int {
	seen := *c.at(p) >> 1
	if seen == 0 {
		return most
	}
	return min(int((c.now-seen)<<1>>1), most)
}

// opens counts the cells in view from a place that have not been seen lately.
func (c *chart) opens(place gather.Move) int {
	lately := c.board.L + c.board.W
	there, count := c.board.Step(c.here, place), 0
	for m := range gather.NumMoves {
		if c.age(c.board.Step(there, m), lately+1) > lately {
			count++
		}
	}
	return count
}

// lookahead is how many steps of a direction a hunter weighs up.
const lookahead = 6

// routes lists, for each direction, the cells that its next steps would bring
// into view. It depends only on the board, so all hunters read the same one.
type routes [gather.NumMoves][]sight

type sight struct {
	offset gather.Point // from the player, wrapped onto the board
	weight int
}

func newRoutes(b gather.Board) *routes {
	var r routes
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		var here gather.Point
		var shown []gather.Point
		for step := range 1 + lookahead {
			for place := range gather.NumMoves {
				p := b.Step(here, place)
				if slices.Contains(shown, p) {
					continue
				}
				shown = append(shown, p)
				if step > 0 {
					r[direction] = append(r[direction], sight{p, 1 + lookahead - step})
				}
			}
			here = b.Step(here, direction)
		}
	}
	return &r
}

// stalest returns the direction that shows the oldest cells soonest. Going
// straight on earns 10% more, and up to 5% of noise parts equals.
func (r *routes) stalest(c *chart, heading gather.Move, random *random.Stream) gather.Move {
	l, w := c.board.L, c.board.W
	best, most := gather.North, int64(-1)
	for direction := gather.North; direction < gather.NumMoves; direction++ {
		var score int64
		for _, s := range r[direction] {
			p := gather.Point{X: c.here.X + s.offset.X, Y: c.here.Y + s.offset.Y}
			if p.X >= l {
				p.X -= l
			}
			if p.Y >= w {
				p.Y -= w
			}
			score += int64(s.weight * c.age(p, l*w))
		}
		score *= int64(1000 + random.IntN(50))
		if direction == heading {
			score += score / 10
		}
		if score > most {
			best, most = direction, score
		}
	}
	return best
}

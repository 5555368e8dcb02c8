package kernel

import (
	"context"

	"github.com/agon/agon/spatial/internal/bitmap"
)

// patch is the side of the squares in which the literal loops work, so that
// they need not hold a payoff for every cell.
const patch = 128

// pitch is the side of a patch with its border.
const pitch = patch + 4

// A player is a cell after it has played. Its payoff is given as its place
// among all possible payoffs, which compares as the exact number would.
type player struct {
	present    bool // false beyond a fixed edge
	cooperates bool
	payoff     uint8
}

// A literalEngine is an engine that applies the rule as it is written, a cell at a time on one thread.
type literalEngine struct {
	rule              Rule
	ranks             *ranks
	block             []int // from a player to each place in its block, in reading order
	current, previous *bitmap.Bitmap
	players           [pitch * pitch]player
}

// NewLiteral returns the engine that the others are tested against.
func NewLiteral(start *bitmap.Bitmap, rule Rule) Engine {
	block := []int{-pitch - 1, -pitch, -pitch + 1, -1, 0, 1, pitch - 1, pitch, pitch + 1}
	if rule.VonNeumann {
		block = []int{-pitch, -1, 0, 1, pitch}
	}
	return &literalEngine{
		rule: rule, ranks: rule.rank(1, 2, 3, 4, 5, 6, 9), block: block,
		current: start.Clone(), previous: bitmap.New(start.Width, start.Height),
	}
}

func (e *literalEngine) Changes() int64  { return bitmap.Differences(e.current.Words, e.previous.Words) }
func (e *literalEngine) Current() Cells  { return e.current }
func (e *literalEngine) Previous() Cells { return e.previous }
func (e *literalEngine) Stop()           {}

func (e *literalEngine) Step(ctx context.Context, step int64) (int64, error) {
	next := e.previous
	for top := 0; top < next.Height; top += patch {
		for left := 0; left < next.Width; left += patch {
			if err := ctx.Err(); err != nil {
				return 0, err
			}
			width, height := min(patch, next.Width-left), min(patch, next.Height-top)
			e.play(left, top, width, height)
			for y := range height {
				for x := range width {
					next.Set(left+x, top+y, e.imitate((y+2)*pitch+x+2, step, (top+y)*next.Width+left+x))
				}
			}
		}
	}
	e.current, e.previous = next, e.current
	return next.Count(), nil
}

// play fills in the players of a patch, with a border of two cells for
// strategies and of one for payoffs.
func (e *literalEngine) play(left, top, width, height int) {
	for y := range height + 4 {
		for x := range width + 4 {
			e.players[y*pitch+x] = e.cell(left+x-2, top+y-2)
		}
	}
	for y := 1; y <= height+2; y++ {
		for x := 1; x <= width+2; x++ {
			at, size, n := y*pitch+x, 0, 0
			for _, place := range e.block {
				other := &e.players[at+place]
				if other.present {
					size++
				}
				if other.cooperates {
					n++
				}
			}
			if p := &e.players[at]; p.cooperates {
				p.payoff = e.ranks[size].of[cooperate][n]
			} else {
				p.payoff = e.ranks[size].of[defect][n]
			}
		}
	}
}

func (e *literalEngine) cell(x, y int) player {
	width, height := e.current.Width, e.current.Height
	if x < 0 || x >= width || y < 0 || y >= height {
		if !e.rule.Wrap {
			return player{}
		}
		x, y = (x+2*width)%width, (y+2*height)%height
	}
	return player{present: true, cooperates: e.current.At(x, y)}
}

// imitate reports whether a player of the patch will cooperate.
func (e *literalEngine) imitate(at int, step int64, cell int) bool {
	self := e.players[at]
	best := self
	cooperators, defectors := 0, 0 // among the best
	for _, place := range e.block {
		other := e.players[at+place]
		if !other.present || other.payoff < best.payoff {
			continue
		}
		if other.payoff > best.payoff {
			best, cooperators, defectors = other, 0, 0
		}
		if other.cooperates {
			cooperators++
		} else {
			defectors++
		}
	}
	switch {
	case cooperators == 0 || defectors == 0 || e.rule.Ties == First:
		return best.cooperates
	case e.rule.Ties == Stay:
		return self.cooperates
	}
	return e.rule.drawCooperator(step, e.current.Width*e.current.Height, cell, cooperators, defectors)
}

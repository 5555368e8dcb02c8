// Package trails draws one game of gather, as a picture or an animation: where each
// player started and went, where players met, and where the game finished.
package trails

import (
	"image/png"
	"io"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/chart"
)

// A Picture collects the turns of a game, and then draws them. Of a very long game it keeps only
// the last turns, and its caption says so.
type Picture struct {
	board  gather.Board
	names  []string
	layout layout
	font   *chart.Font

	starts, positions []gather.Point
	turn              int
	// moves is a ring buffer of the last turns, each with a move for every player, and
	// tails is where the players stood before the oldest of them.
	moves []uint8
	tails []gather.Point
	limit int // of turns in the ring

	counts   []int // of each player's units
	meetings []gather.Point
	met      map[gather.Point]bool
	finish   gather.Point
}

// New returns a picture of a game on a valid board. The names, for the legend,
// are dealt to the ids as the team is: in turn, starting over when they run out.
func New(b gather.Board, names []string) *Picture {
	l := newLayout(b)
	return &Picture{
		board: b, names: names, layout: l, font: chart.DefaultFont(), limit: max(1, l.steps()/b.N),
		counts: make([]int, b.N), met: map[gather.Point]bool{},
	}
}

// Observe takes in the next turn, from turn 0. It serves as the Observer of a
// [gather.Setup], and never fails.
func (p *Picture) Observe(f *gather.Frame) error {
	p.turn = f.Turn
	p.positions = append(p.positions[:0], f.Positions...)
	if f.Turn == 0 {
		p.starts = append(p.starts, f.Positions...)
		p.tails = append(p.tails, f.Positions...)
	}
	for i, m := range f.Moves {
		if f.Turn <= p.limit {
			p.moves = append(p.moves, uint8(m))
			continue
		}
		oldest := &p.movesOf(f.Turn)[i]
		p.tails[i] = p.board.Step(p.tails[i], gather.Move(*oldest))
		*oldest = uint8(m)
	}
	for i, at := range f.Positions {
		count := f.Units[i].Len()
		// Only a meeting at which someone learns something is worth a mark.
		if count > max(p.counts[i], 1) && !p.met[at] {
			p.met[at] = true
			p.meetings = append(p.meetings, at)
		}
		p.counts[i] = count
		if count == p.board.N {
			p.finish = at
		}
	}
	return nil
}

// movesOf returns a turn's place in the ring.
func (p *Picture) movesOf(turn int) []uint8 {
	return p.moves[(turn-1)%p.limit*p.board.N:][:p.board.N]
}

// shown returns how many turns the trails cover.
func (p *Picture) shown() int { return min(p.turn, p.limit) }

// WritePNG draws the game, which ended with this result.
func (p *Picture) WritePNG(w io.Writer, result gather.Result) error {
	return png.Encode(w, p.draw(result))
}

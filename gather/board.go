package gather

import (
	"fmt"
	"math/bits"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// The limits on a board. A later version may raise them.
const (
	MaxPlayers = 1024
	MaxSide    = 10_000
	// MaxBytes limits the memory for one game's cells. A cell takes 8 bytes,
	// and 8 more for the marks of every 64 players, so up to 64 players may
	// have 4096 x 4096 cells, and 1024 players 1400 x 1400.
	MaxBytes = 256 << 20
)

// A Board is the setting of a game: N players on a torus that is L cells wide
// and W cells high. Its other methods assume that it passes [Board.Check].
type Board struct{ N, L, W int }

// A Point is a cell: X from 0 to L-1, and Y from 0 to W-1.
type Point struct{ X, Y int }

// Check refuses a board that is empty or past the limits.
func (b Board) Check() error {
	switch {
	case b.N < 1 || b.N > MaxPlayers:
		return input.Errorf("n is %d; use from 1 to %d players", b.N, MaxPlayers)
	case b.L < 1 || b.L > MaxSide:
		return input.Errorf("l is %d; use a width from 1 to %d cells", b.L, MaxSide)
	case b.W < 1 || b.W > MaxSide:
		return input.Errorf("w is %d; use a height from 1 to %d cells", b.W, MaxSide)
	}
	if most := MaxBytes / (8 * (1 + wordsFor(b.N))); b.L*b.W > most {
		return input.Errorf("a board of %d x %d is past the limit of %d MiB for its marks; with n = %d use at most %d cells",
			b.L, b.W, MaxBytes>>20, b.N, most)
	}
	return nil
}

// CheckStarts refuses starts that are not one cell of the board for each player.
func (b Board) CheckStarts(starts []Point) error {
	if len(starts) != b.N {
		return input.Errorf("n is %d but the number of starts is %d; give one x,y for each player", b.N, len(starts))
	}
	for i, p := range starts {
		if p.X < 0 || p.X >= b.L || p.Y < 0 || p.Y >= b.W {
			return input.Errorf("player %d starts off the board, at %d,%d; use x from 0 to %d and y from 0 to %d",
				i+1, p.X, p.Y, b.L-1, b.W-1)
		}
	}
	return nil
}

// DefaultMaxTurns returns the usual turn cap, 20 max(L, W)^2 + 1000.
func (b Board) DefaultMaxTurns() int {
	side := max(b.L, b.W)
	return 20*side*side + 1000
}

// Starts returns the cells, in order of id, on which a game with this seed
// starts, whoever plays it.
func (b Board) Starts(seed random.Seed) []Point {
	starts := make([]Point, b.N)
	b.scatter(starts, seed.Stream())
	return starts
}

func (b Board) scatter(starts []Point, stream *random.Stream) {
	for i := range starts {
		starts[i] = Point{stream.IntN(b.L), stream.IntN(b.W)}
	}
}

// Step returns the cell to which the legal move m leads from the cell p.
func (b Board) Step(p Point, m Move) Point {
	dx, dy := m.Delta()
	return Point{wrap(p.X+dx, b.L), wrap(p.Y+dy, b.W)}
}

// wrap brings back a coordinate that is at most one step over an edge.
func wrap(x, size int) int {
	switch x {
	case -1:
		return size - 1
	case size:
		return 0
	}
	return x
}

// Bound returns the turns that players would need if they knew each other's
// starts, which are cells of the board. No game from these starts is shorter.
func (b Board) Bound(starts []Point) int {
	// A tournament asks for every game, and bits are quicker than a sort.
	var columns, rows [MaxSide/64 + 1]uint64
	for _, p := range starts {
		columns[uint(p.X)/64] |= 1 << (uint(p.X) % 64)
		rows[uint(p.Y)/64] |= 1 << (uint(p.Y) % 64)
	}
	return max(ringBound(columns[:wordsFor(b.L)], b.L), ringBound(rows[:wordsFor(b.W)], b.W))
}

// ringBound is the bound on one axis. The players fill the arc that the largest
// gap leaves, and close in on its middle.
func ringBound(taken []uint64, size int) int {
	first, last, gap := -1, -1, 0
	for i, word := range taken {
		for ; word != 0; word &= word - 1 {
			x := 64*i + bits.TrailingZeros64(word)
			if first < 0 {
				first, last = x, x
			}
			last, gap = x, max(gap, x-last)
		}
	}
	return (size - max(gap, first+size-last) + 1) / 2
}

// A Move is a step of at most one cell on each axis. It also names the place in
// a [View] that the step leads to. As in pictures, x grows to the east and y to
// the south.
type Move int

// The nine moves: staying, and then the compass clockwise.
const (
	Stay Move = iota
	North
	NorthEast
	East
	SouthEast
	South
	SouthWest
	West
	NorthWest

	// NumMoves counts the moves, so "for m := range NumMoves" visits them all.
	// It is not itself a legal move.
	NumMoves
)

var deltas = [NumMoves]struct{ dx, dy int }{
	North: {0, -1}, NorthEast: {1, -1}, East: {1, 0}, SouthEast: {1, 1},
	South: {0, 1}, SouthWest: {-1, 1}, West: {-1, 0}, NorthWest: {-1, -1},
}

// MoveBy returns the move by (dx, dy), which is illegal unless each is -1, 0 or 1.
func MoveBy(dx, dy int) Move {
	for m, d := range deltas {
		if d.dx == dx && d.dy == dy {
			return Move(m)
		}
	}
	return NumMoves
}

// Legal reports whether m is one of the nine moves.
func (m Move) Legal() bool { return uint(m) < uint(NumMoves) }

// Delta returns the step on each axis. It panics if m is illegal.
func (m Move) Delta() (dx, dy int) { return deltas[m].dx, deltas[m].dy }

// String returns a name such as "north-east".
func (m Move) String() string {
	if !m.Legal() {
		return fmt.Sprintf("Move(%d)", int(m))
	}
	return [NumMoves]string{
		"stay", "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west",
	}[m]
}

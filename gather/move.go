package gather

import "fmt"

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

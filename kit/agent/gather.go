package agent

import "fmt"

// A Player fills one seat in one game of gather. It may also have this method,
// which is told whether anyone came to hold every unit:
//
//	End(finished bool)
type Player interface {
	// Move returns your move for this turn.
	Move(*View) Move
}

// A Move is a step of at most one cell on each axis. It also names the place in
// view that it leads to.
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
)

// Moves returns all nine moves.
func Moves() []Move {
	return []Move{Stay, North, NorthEast, East, SouthEast, South, SouthWest, West, NorthWest}
}

// MoveBy returns the move of dx cells to the east and dy to the south. It panics
// unless each is -1, 0 or 1.
func MoveBy(dx, dy int) Move {
	for _, m := range Moves() {
		if m.DX() == dx && m.DY() == dy {
			return m
		}
	}
	panic(fmt.Sprintf("there is no move by (%d, %d); each must be -1, 0 or 1", dx, dy))
}

// DX returns the step to the east: -1, 0 or 1.
func (m Move) DX() int { return [...]int{0, 0, 1, 1, 1, 0, -1, -1, -1}[m] }

// DY returns the step to the south: -1, 0 or 1.
func (m Move) DY() int { return [...]int{0, -1, -1, 0, 1, 1, 1, 0, -1}[m] }

// Opposite returns the move that undoes m.
func (m Move) Opposite() Move { return MoveBy(-m.DX(), -m.DY()) }

// String returns a name such as "north-east".
func (m Move) String() string {
	if m < Stay || m > NorthWest {
		return fmt.Sprintf("Move(%d)", int(m))
	}
	return [...]string{"stay", "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"}[m]
}

// A Sighting is another player in view.
type Sighting struct {
	ID    int
	Place Move
}

// A View is all that your player may know in one turn. Where a side is 1 or 2,
// several places are the same cell. Its lists are in rising order, and you may
// keep them.
type View struct {
	// N is the number of players, and of units.
	N int
	// Width counts the cells from west to east (--l), and Height from north to south (--w).
	Width, Height int
	// ID is your id, from 1 to N. You start with the unit of that number.
	ID int
	// Turn is the number of this turn, from 1.
	Turn int
	// Units are those that you hold.
	Units []int
	// Random holds your own random numbers for this game.
	Random *RandomStream

	places [9]cell
}

// A cell is what a player sees on one place.
type cell struct{ Players, Marks []int }

// Players returns the ids of the players on a place. Yours is among those on [Stay].
func (v *View) Players(place Move) []int { return v.at(place).Players }

// Marks returns the units marked on a place. Seeing a mark does not give you the unit.
func (v *View) Marks(place Move) []int { return v.at(place).Marks }

// Others returns every other player in view, in the order of the moves and then of the ids.
func (v *View) Others() []Sighting {
	var others []Sighting
	for _, place := range Moves() {
		for _, id := range v.Players(place) {
			if id != v.ID {
				others = append(others, Sighting{id, place})
			}
		}
	}
	return others
}

func (v *View) at(place Move) *cell { return &v.places[3*place.DY()+place.DX()+4] }

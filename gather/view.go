package gather

import (
	"iter"

	"github.com/agon/agon/random"
)

// A View is all that one player may know as it chooses a move. Its nine places
// are named by the moves that lead to them, so [Stay] is the player's own cell.
// Where a side is 1 or 2, several places are the same cell.
//
// Use a View only within [Player.Move]. It always shows the present turn, so to
// remember something keep the [Set], not the View.
type View struct {
	board  Board
	id     int
	stream random.Stream
	// A function hides the torus even from fmt and reflect, as a pointer would not.
	torus func() *torus
}

// Board returns the number of players and the size of the torus.
func (v *View) Board() Board { return v.board }

// ID returns the player's id, from 1 to N.
func (v *View) ID() int { return v.id }

// Turn returns the number of the turn being chosen, from 1.
func (v *View) Turn() int { return v.torus().turn() + 1 }

// Random returns the player's private stream for this game.
func (v *View) Random() *random.Stream { return &v.stream }

// Units returns the units that the player holds.
func (v *View) Units() Set { return v.torus().units(v.id) }

// Marks returns the units marked on a place.
func (v *View) Marks(place Move) (units Set) {
	t := v.torus()
	cell := t.near(v.id, place)
	for k := range t.layers {
		units.words[k] = t.layers[k].marks[cell] & t.keep(t.stamps[cell])
	}
	return units
}

// Players returns the ids of the players on a place, the viewer's included.
func (v *View) Players(place Move) (ids Set) {
	t := v.torus()
	for id := t.first(v.id, place); id != nobody; id = t.walkers[id-1].next {
		ids.add(id)
	}
	return ids
}

// Others yields the id and place of every other player in view, in the order of
// the moves and then of the ids. It is quicker than asking about each place.
func (v *View) Others() iter.Seq2[int, Move] {
	return func(yield func(int, Move) bool) { v.others(yield) }
}

func (v *View) others(yield func(int, Move) bool) {
	t := v.torus()
	now := t.clock
	for place := range NumMoves {
		for id := t.first(v.id, place); id != nobody; id = t.walkers[id-1].next {
			// A loop resumed in a later turn would follow id out of view.
			if id != v.id && (!yield(id, place) || t.clock != now) {
				return
			}
		}
	}
}

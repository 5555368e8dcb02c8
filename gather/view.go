package gather

import (
	"iter"

	"github.com/agon/agon/internal/input"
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

// A Relay keeps the view of a player whose game is played elsewhere, from that game's reports.
type Relay struct {
	view View // whose torus is only the nine places, with the player in the middle
}

// NewRelay returns a relay for one seat of a new game.
func NewRelay(b Board, id int, stream random.Stream) (*Relay, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	if id < 1 || id > b.N {
		return nil, input.Errorf("the id is %d; use one from 1 to %d", id, b.N)
	}
	t := newTorus(Board{N: b.N, L: 3, W: 3})
	t.walkers[id-1] = walker{x: 1, y: 1}
	return &Relay{View{board: b, id: id, stream: stream, torus: func() *torus { return t }}}, nil
}

// View returns the view for a turn, counting from 1. Players and marks are by
// place, and no set may have a member past N.
func (r *Relay) View(turn int, units Set, players, marks [NumMoves]Set) *View {
	t, id := r.view.torus(), r.view.id
	t.clock = uint64(turn-1) * tick
	for place := range NumMoves {
		cell, last := t.near(id, place), nobody
		t.stamps[cell] = t.clock
		for other := range players[place].All() {
			if last == nobody {
				t.stamps[cell] += uint64(other)
			} else {
				t.walkers[last-1].next = other
			}
			t.walkers[other-1].next, last = nobody, other
		}
		for k := range t.layers {
			t.layers[k].marks[cell], t.layers[k].held[id] = marks[place].words[k], units.words[k]
		}
	}
	return &r.view
}

package gather

import (
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// A Relay keeps the view of a player whose game is played elsewhere, from that game's reports.
type Relay struct {
	view View
	// near is the nine places, with the player in the middle.
	near *torus
}

// NewRelay returns a relay for one seat of a new game.
func NewRelay(b Board, id int, stream random.Stream) (*Relay, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	if id < 1 || id > b.N {
		return nil, input.Errorf("the id is %d; use one from 1 to %d", id, b.N)
	}
	return newRelay(b, id, stream), nil
}

func newRelay(b Board, id int, stream random.Stream) *Relay {
	t := newTorus(Board{N: b.N, L: 3, W: 3})
	t.walkers[id-1] = walker{x: 1, y: 1}
	return &Relay{View{board: b, id: id, stream: stream, torus: func() *torus { return t }}, t}
}

// View returns the view for a turn, counting from 1. Players and marks are by
// place, and no set may have a member past N.
func (r *Relay) View(turn int, units Set, players, marks [NumMoves]Set) *View {
	t, id := r.near, r.view.id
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

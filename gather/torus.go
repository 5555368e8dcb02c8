package gather

import "math/bits"

// A torus is the state of a game: where the players are, what they hold and
// what they have marked.
//
// No cell is ever cleared. A clock counts turns through all the games, and each
// cell is stamped with the time of its last visit. A cell is occupied if its
// stamp is the present, and unmarked if its stamp is from an earlier game. So
// neither a turn nor a new game costs more on a larger board.
type torus struct {
	Board
	words int // in a set of units

	// Each cell is a stamp followed by its marks. A stamp is the clock plus
	// the id of the last player to arrive.
	cells []uint64
	clock uint64
	began uint64 // the clock at turn 0

	walkers  []walker // by id-1
	held     []uint64 // each player's units, by id-1
	meetings []int    // the cells that hold more than one player
}

// A walker is a player's place on the torus.
type walker struct {
	Point
	next int // the id of the next player on the same cell, or nobody
}

const (
	nobody = 0
	// tick is one turn of the clock, which leaves room below it for an id.
	// The clock lasts for 2^53 turns.
	tick = 2 * MaxPlayers
)

func newTorus(b Board) *torus {
	words := wordsFor(b.N)
	return &torus{
		Board:    b,
		words:    words,
		cells:    make([]uint64, b.L*b.W*(1+words)),
		walkers:  make([]walker, b.N),
		held:     make([]uint64, b.N*words),
		meetings: make([]int, 0, b.N/2),
	}
}

// reset readies a new game, whose turn 0 is an advance in which everyone stays.
func (t *torus) reset(starts []Point) {
	t.began = t.clock + tick
	clear(t.held)
	for i, p := range starts {
		t.walkers[i].Point = p
		t.holding(i + 1)[i/64] = 1 << (i % 64)
	}
}

// advance plays one turn, and reports whether someone now holds every unit.
func (t *torus) advance(moves []Move) (finished bool) {
	t.clock += tick
	t.meetings = t.meetings[:0]
	for i, m := range moves {
		w := &t.walkers[i]
		w.Point = t.Step(w.Point, m)
		cell := t.cell(w.Point)
		stamp := t.cells[cell]
		w.next = t.first(cell)
		if w.next != nobody && t.walkers[w.next-1].next == nobody {
			t.meetings = append(t.meetings, cell)
		}
		t.cells[cell] = t.clock + uint64(i+1)

		// Marking before the exchange comes to the same as after it, since
		// all who share the cell mark it.
		var keep uint64
		if stamp >= t.began {
			keep = ^keep
		}
		marks := t.cells[cell+1:]
		for k, units := range t.holding(i + 1) {
			marks[k] = marks[k]&keep | units
		}
	}
	for _, cell := range t.meetings {
		if t.exchange(cell) == t.N {
			finished = true
		}
	}
	return finished || t.N == 1
}

// exchange pools the units of the players on a cell, and returns their number.
func (t *torus) exchange(cell int) (count int) {
	first := t.first(cell)
	for k := range t.words {
		var pool uint64
		for id := first; id != nobody; id = t.walkers[id-1].next {
			pool |= t.held[(id-1)*t.words+k]
		}
		for id := first; id != nobody; id = t.walkers[id-1].next {
			t.held[(id-1)*t.words+k] = pool
		}
		count += bits.OnesCount64(pool)
	}
	return count
}

// turn returns the number of the last turn played.
func (t *torus) turn() int { return int((t.clock - t.began) / tick) }

// cell returns the index of a cell's stamp.
func (t *torus) cell(p Point) int { return (p.Y*t.L + p.X) * (1 + t.words) }

// near returns the cell at a place in a player's view.
func (t *torus) near(id int, place Move) int { return t.cell(t.Step(t.walkers[id-1].Point, place)) }

// first returns the head of the list of the players on a cell.
func (t *torus) first(cell int) int {
	if stamp := t.cells[cell]; stamp > t.clock {
		return int(stamp - t.clock)
	}
	return nobody
}

func (t *torus) marks(cell int) []uint64 {
	if t.cells[cell] < t.began {
		return nil
	}
	return t.cells[cell+1:][:t.words]
}

func (t *torus) holding(id int) []uint64 { return t.held[(id-1)*t.words:][:t.words] }

func (t *torus) units(id int) (units Set) {
	copy(units.words[:], t.holding(id))
	return units
}

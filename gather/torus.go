package gather

// A torus is the state of a game: where the players are, what they hold and
// what they have marked.
//
// No cell is ever cleared. A clock counts turns through all the games, and each
// cell is stamped with the time of its last visit. A cell is occupied if its
// stamp is the present, and unmarked if its stamp is from an earlier game. So
// neither a turn nor a new game costs more on a larger board.
//
// The loops of a turn have no branch that depends on a move, since on a crowded
// board wrong guesses at branches would cost the CPU more than all the work.
type torus struct {
	Board
	columns, rows []int32 // wrapped coordinates, from one before the edge

	clock  uint64
	began  uint64   // the clock at turn 0
	stamps []uint64 // by cell: the clock, plus the lowest id that was there

	walkers []walker // by id-1
	layers  []layer
	links   []link // scratch for exchange
}

// A walker is a player's place on the torus.
type walker struct {
	x, y, cell int
	next       int    // the next higher id on the same cell, or nobody
	keep       uint64 // all ones if the cell's marks are from this game, else zero
}

// A link joins two players on one cell.
type link struct{ id, next int }

// A layer tracks 64 of the units: one word of each [Set].
type layer struct {
	all   uint64
	held  []uint64 // by id
	marks []uint64 // by cell
}

const (
	nobody = 0
	// tick is one turn of the clock, which leaves room below it for an id.
	// The clock lasts for 2^53 turns.
	tick = 2 * MaxPlayers
)

func newTorus(b Board) *torus {
	t := &torus{
		Board:   b,
		columns: ring(b.L),
		rows:    ring(b.W),
		stamps:  make([]uint64, b.L*b.W),
		walkers: make([]walker, b.N),
		links:   make([]link, b.N),
	}
	for k := range wordsFor(b.N) {
		t.layers = append(t.layers, layer{
			all:   1<<(b.N-64*k) - 1,
			held:  make([]uint64, 1+b.N),
			marks: make([]uint64, b.L*b.W),
		})
	}
	return t
}

func ring(size int) []int32 {
	wrapped := make([]int32, size+2)
	for i := range wrapped {
		wrapped[i] = int32(wrap(i-1, size))
	}
	return wrapped
}

// reset readies a new game, whose turn 0 is an advance in which everyone stays.
func (t *torus) reset(starts []Point) {
	t.began = t.clock + tick
	for _, l := range t.layers {
		clear(l.held)
	}
	for i, p := range starts {
		t.walkers[i] = walker{x: p.X, y: p.Y}
		t.layers[i/64].held[i+1] = 1 << (i % 64)
	}
}

// advance plays one turn, and reports whether someone now holds every unit.
func (t *torus) advance(moves []Move) (finished bool) {
	t.clock += tick
	walkers, company := t.walkers[:len(moves)], nobody
	for i := len(moves) - 1; i >= 0; i-- {
		w := &walkers[i]
		w.x, w.y, w.cell = t.step(w, moves[i])
		stamp := t.stamps[w.cell]
		t.stamps[w.cell] = t.clock + uint64(i+1)
		w.next, w.keep = t.occupant(stamp), t.keep(stamp)
		company |= w.next
	}
	if company != nobody {
		finished = t.exchange()
	}
	for k := range t.layers {
		l := &t.layers[k]
		held, marks := l.held[1:][:len(walkers)], l.marks
		for i := range walkers {
			w := &walkers[i]
			marks[w.cell] = marks[w.cell]&w.keep | held[i]
		}
	}
	return finished || t.N == 1
}

// exchange passes each cell's units along its list of players to the lowest
// id, and their union back. It reports whether any union is complete.
func (t *torus) exchange() (finished bool) {
	links, n := t.links, 0
	for i := range t.walkers {
		next := t.walkers[i].next
		links[n] = link{i + 1, next}
		n += (next + MaxPlayers - 1) / MaxPlayers // 0 for nobody, else 1
	}
	links = links[:n]
	for k := range t.layers {
		held := t.layers[k].held
		for i := len(links) - 1; i >= 0; i-- {
			held[links[i].id] |= held[links[i].next]
		}
		for _, l := range links {
			held[l.next] = held[l.id]
		}
	}
	for _, l := range links {
		if t.holdsAll(l.id) {
			return true
		}
	}
	return false
}

func (t *torus) holdsAll(id int) bool {
	for k := range t.layers {
		if l := &t.layers[k]; l.held[id] != l.all {
			return false
		}
	}
	return true
}

// step is [Board.Step] without branches.
func (t *torus) step(w *walker, m Move) (x, y, cell int) {
	dx, dy := m.Delta()
	x, y = int(t.columns[1+w.x+dx]), int(t.rows[1+w.y+dy])
	return x, y, y*t.L + x
}

// occupant returns the id in a stamp of this turn, or nobody.
func (t *torus) occupant(stamp uint64) int { return int(max(stamp, t.clock) - t.clock) }

// keep returns all ones for a stamp of this game, and zero for an older one.
func (t *torus) keep(stamp uint64) uint64 { return ^uint64(int64(stamp-t.began) >> 63) }

// turn returns the number of the last turn played.
func (t *torus) turn() int { return int((t.clock - t.began) / tick) }

// near returns the cell at a place in a player's view.
func (t *torus) near(id int, place Move) int {
	_, _, cell := t.step(&t.walkers[id-1], place)
	return cell
}

// first returns the lowest id on a place in a player's view, or nobody.
func (t *torus) first(id int, place Move) int { return t.occupant(t.stamps[t.near(id, place)]) }

func (t *torus) units(id int) (units Set) {
	for k := range t.layers {
		units.words[k] = t.layers[k].held[id]
	}
	return units
}

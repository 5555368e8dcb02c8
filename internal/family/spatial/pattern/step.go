package pattern

import (
	"slices"

	"github.com/agon/agon/spatial"
)

// An automaton is a rule made ready to step 60 columns at a time: a word, less
// the two columns on each side on which they depend. Goroutines may share one.
type automaton struct {
	levels []level
	stay   bool
	// Each of these is all ones or all zeros.
	corners uint64 // a block has corners
	flip    uint64 // turns a pattern's cells into cooperators, and back
}

const stripWidth = 60

func newAutomaton(r Rule) *automaton {
	a := &automaton{levels: r.levels(), stay: r.Stay}
	if !r.VonNeumann {
		a.corners = ^a.corners
	}
	if r.Background == spatial.Cooperate {
		a.flip = ^a.flip
	}
	return a
}

// scratch is one goroutine's memory for steps. The zero value is ready to use.
type scratch struct {
	cooperators, next []uint64
	rows              []row
	canvas            []uint64
	results           [2][]uint64
}

// A row is 64 cells of a strip.
type row struct {
	// atLeast[n] marks those with at least n cooperators in their block.
	atLeast [never + 1]uint64
	// open marks those that have not yet found their block's best level.
	open uint64
}

// step returns the next pattern, which is good only until the step after the next.
func (a *automaton) step(f Pattern, s *scratch) Pattern {
	if f.empty() {
		return f
	}
	// A pattern can gain one cell on each side, which looks two further.
	canvas := blank(f.X-1, f.Y-1, f.Width+2, f.Height+2, s.canvas)
	s.canvas = canvas.words
	s.cooperators, s.next, s.rows = resized(s.cooperators, f.Height+6), resized(s.next, f.Height+2), resized(s.rows, f.Height+4)
	for x := canvas.X; x < canvas.X+canvas.Width; x += stripWidth {
		clear(s.cooperators)
		f.read(s.cooperators, x-2, f.Y-3)
		for y := range s.cooperators {
			s.cooperators[y] ^= a.flip
		}
		a.count(s.cooperators, s.rows)
		a.imitate(s.cooperators[1:], s.rows, s.next)
		for y, word := range s.next {
			s.next[y] = (word ^ a.flip) >> 2 & (1<<stripWidth - 1)
		}
		canvas.draw(Pattern{X: x, Y: canvas.Y, Width: stripWidth, Height: canvas.Height, words: s.next})
	}
	next := canvas.trimmed(s.results[0])
	s.results = [2][]uint64{s.results[1], next.words}
	return next
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func add(a, b, c uint64) (sum, carry uint64) { return a ^ b ^ c, a&b | (a^b)&c }

// count fills in rows, whose first is the second of cooperators.
func (a *automaton) count(cooperators []uint64, rows []row) {
	for y := range rows {
		above, here, below := cooperators[y], cooperators[y+1], cooperators[y+2]
		mid1, mid2 := add(above, here, below)
		side1, side2 := add(above&a.corners, here, below&a.corners)
		ones, p := add(side1<<1, mid1, side1>>1)
		q, r := add(side2<<1, mid2, side2>>1)
		twos, fours, eights := p^q, p&q^r, p&q&r
		n := &rows[y].atLeast
		n[9], n[8], n[6], n[4] = eights&ones, eights, eights|fours&twos, eights|fours
		n[7], n[5], n[3] = eights|n[6]&ones, n[6]|fours&ones, n[4]|twos&ones
		n[2], n[1], n[0] = n[4]|twos, n[4]|twos|ones, ^uint64(0)
		rows[y].open = n[0]
	}
}

// imitate marks in next, whose first row is the second of the others, the cells
// that will cooperate. Each level settles the open cells that can see it.
func (a *automaton) imitate(cooperators []uint64, rows []row, next []uint64) {
	clear(next)
	cooperators = cooperators[:len(rows)]
	for _, l := range a.levels {
		if l.tie() {
			a.settleTie(l, cooperators, rows, next)
			continue
		}
		n, defects := l.c, uint64(0)
		if n == never {
			n, defects = l.d, ^defects
		}
		above, here := rows[0].atLeast[n]&(cooperators[0]^defects), rows[1].atLeast[n]&(cooperators[1]^defects)
		for y := 2; y < len(rows); y++ {
			below := rows[y].atLeast[n] & (cooperators[y] ^ defects)
			settled := a.around(above, here, below) & rows[y].open
			rows[y].open ^= settled
			next[y-2] |= settled &^ defects
			above, here = here, below
		}
	}
}

// around marks the cells of a row that have a marked cell in their block.
func (a *automaton) around(above, here, below uint64) uint64 {
	side := here | (above|below)&a.corners
	return side<<1 | above | here | below | side>>1
}

func (a *automaton) settleTie(l level, cooperators []uint64, rows []row, next []uint64) {
	var c, d [3]uint64 // the tied cells above, here and below
	for y := range rows {
		c = [3]uint64{c[1], c[2], rows[y].atLeast[l.c] & cooperators[y]}
		d = [3]uint64{d[1], d[2], rows[y].atLeast[l.d] &^ cooperators[y]}
		if y < 2 {
			continue
		}
		open := rows[y].open
		seesC, seesD := a.around(c[0], c[1], c[2])&open, a.around(d[0], d[1], d[2])&open
		wins := cooperators[y-1]
		if !a.stay && seesC&seesD != 0 {
			// Going backward through the reading order lets the first overrule the rest.
			for i := 2; i >= 0; i-- {
				sides := a.corners | -uint64(i&1)
				wins = wins&^(d[i]>>1&sides) | c[i]>>1&sides
				wins = wins&^d[i] | c[i]
				wins = wins&^(d[i]<<1&sides) | c[i]<<1&sides
			}
			wins = wins&^d[1] | c[1]
		}
		next[y-2] |= seesC & (wins | ^seesD)
		rows[y].open = open &^ (seesC | seesD)
	}
}

// Package pattern follows finite patterns on an unbounded plane of one strategy,
// under the rule of Nowak and May. [Classify] says what becomes of one, [ClassifyAll]
// does so for every b, and [Search] finds those that walk or oscillate.
//
// x runs to the right and y down, as on a lattice.
package pattern

import (
	"cmp"
	"iter"
	"math/bits"
	"slices"
)

// A Point is a cell, or a displacement.
type Point struct{ X, Y int }

// A Pattern is the cells that differ from the background. It never changes, and
// its zero value is empty.
type Pattern struct {
	// The smallest rectangle around the cells.
	X, Y, Width, Height int
	// words holds 64 columns from top to bottom, then the next 64. The leftmost is bit 0.
	words []uint64
}

// New returns the pattern of the cells in a rectangle for which has is true.
func New(width, height int, has func(x, y int) bool) Pattern {
	f := blank(0, 0, width, height, nil)
	for y := range height {
		for x := range width {
			if has(x, y) {
				f.words[x/64*height+y] |= 1 << (x % 64)
			}
		}
	}
	return f.trimmed(nil)
}

// blank returns a rectangle to draw in, in the given memory if that is enough.
func blank(x, y, width, height int, memory []uint64) Pattern {
	words := resized(memory, (width+63)/64*height)
	clear(words)
	return Pattern{X: x, Y: y, Width: width, Height: height, words: words}
}

func (f Pattern) strip(i int) []uint64 { return f.words[i*f.Height:][:f.Height] }
func (f Pattern) strips() int          { return (f.Width + 63) / 64 }

// read adds to each of rows the 64 cells that start in column x, from row y down.
func (f Pattern) read(rows []uint64, x, y int) {
	top, bottom := max(y, f.Y), min(y+len(rows), f.Y+f.Height)
	if top >= bottom {
		return
	}
	rows = rows[top-y : bottom-y]
	i, shift := (x-f.X)>>6, uint(x-f.X)&63
	if i >= 0 && i < f.strips() {
		for j, word := range f.strip(i)[top-f.Y:][:len(rows)] {
			rows[j] |= word >> shift
		}
	}
	i++
	if shift > 0 && i >= 0 && i < f.strips() {
		for j, word := range f.strip(i)[top-f.Y:][:len(rows)] {
			rows[j] |= word << ((64 - shift) & 63)
		}
	}
}

// draw adds g's cells to a rectangle that has room for them.
func (f Pattern) draw(g Pattern) {
	for i := range f.strips() {
		g.read(f.strip(i), f.X+64*i, f.Y)
	}
}

// trimmed returns a copy without empty margins, in the given memory if that is enough.
func (f Pattern) trimmed(memory []uint64) Pattern {
	left, top, right, bottom := -1, f.Height, 0, 0
	for i := range f.strips() {
		var columns uint64
		for y, word := range f.strip(i) {
			if word != 0 {
				columns |= word
				top, bottom = min(top, y), max(bottom, y+1)
			}
		}
		if columns != 0 {
			right = 64*i + bits.Len64(columns)
			if left < 0 {
				left = 64*i + bits.TrailingZeros64(columns)
			}
		}
	}
	if left < 0 {
		return Pattern{words: memory[:0]}
	}
	g := blank(f.X+left, f.Y+top, right-left, bottom-top, memory)
	g.draw(f)
	return g
}

// Has reports whether a cell is in the pattern.
func (f Pattern) Has(x, y int) bool {
	x, y = x-f.X, y-f.Y
	return x >= 0 && x < f.Width && y >= 0 && y < f.Height && f.words[x/64*f.Height+y]>>(x%64)&1 != 0
}

// Cells counts the cells.
func (f Pattern) Cells() (n int) {
	for _, word := range f.words {
		n += bits.OnesCount64(word)
	}
	return n
}

func (f Pattern) points() iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for i, word := range f.words {
			for ; word != 0; word &= word - 1 {
				if !yield(Point{f.X + i/f.Height*64 + bits.TrailingZeros64(word), f.Y + i%f.Height}) {
					return
				}
			}
		}
	}
}

func (f Pattern) empty() bool { return f.Width == 0 }

func (f Pattern) clone() Pattern {
	f.words = slices.Clone(f.words)
	return f
}

func (f Pattern) moved(dx, dy int) Pattern {
	f.X, f.Y = f.X+dx, f.Y+dy
	return f
}

// compareShapes orders patterns without regard to where they are.
func compareShapes(f, g Pattern) int {
	return cmp.Or(cmp.Compare(f.Height, g.Height), slices.Compare(f.words, g.words))
}

func (f Pattern) sameShape(g Pattern) bool {
	return f.Height == g.Height && slices.Equal(f.words, g.words)
}
func (f Pattern) equal(g Pattern) bool {
	return f.sameShape(g) && (f.empty() || f.X == g.X && f.Y == g.Y)
}

// hash is the same for patterns of the same shape.
func (f Pattern) hash() uint64 {
	h := uint64(f.Height)
	for _, word := range f.words {
		h = (h ^ word) * 0x9e3779b97f4a7c15
		h ^= h >> 29
	}
	return h
}

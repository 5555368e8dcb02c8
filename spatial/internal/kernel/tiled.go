package kernel

import (
	"context"
	"math/bits"

	"github.com/agon/agon/spatial/internal/bitmap"
)

// tiled is a lattice in the order of a tiling.
type tiled struct {
	*tiling
	bits []uint64
}

func (l *tiled) At(x, y int) bool {
	i, x := l.x.locate(x)
	j, y := l.y.locate(y)
	tile := j*l.x.tiles + i
	return l.bits[l.offset(x, y)+tile/64]>>(tile%64)&1 != 0
}

// load copies in all but the halo.
func (l *tiled) load(ctx context.Context, from *bitmap.Bitmap) error {
	for s := range l.squares {
		if err := ctx.Err(); err != nil {
			return err
		}
		var square [64]uint64
		for bit, run := range s.runs {
			square[bit] = from.Run(run.x, run.y, run.n)
		}
		transpose(&square)
		for x, word := range square[:s.columns] {
			l.bits[s.at+x*l.stride] = word
		}
	}
	return nil
}

func (l *tiled) Clone() *bitmap.Bitmap {
	to := bitmap.New(l.x.cells, l.y.cells)
	for s := range l.squares {
		var square [64]uint64
		for x := range s.columns {
			square[x] = l.bits[s.at+x*l.stride]
		}
		transpose(&square)
		for bit, run := range s.runs {
			to.SetRun(run.x, run.y, run.n, square[bit])
		}
	}
	return to
}

// differences counts the cells in which two lattices of one tiling differ.
func (l *tiled) differences(other *tiled) (n int64) {
	lanes, rows := l.shape.Lanes, l.y.common()
	for x := range l.x.size {
		at, end := l.offset(x, 0), l.offset(x, l.y.size)
		if x < l.x.common() {
			n += differences(l.bits[at:][:rows*lanes], other.bits[at:])
			at += rows * lanes
		}
		// In its last row or column, a short tile holds its halo.
		for ; at < end; at++ {
			differ := l.bits[at] ^ other.bits[at]
			if x == l.x.common() {
				differ &= l.x.long[at&(lanes-1)]
			}
			if at >= end-lanes {
				differ &= l.y.long[at&(lanes-1)]
			}
			n += int64(bits.OnesCount64(differ))
		}
	}
	return n
}

// differences counts the bits of a that are not the same in b.
func differences(a, b []uint64) int64 {
	n, b := 0, b[:len(a)]
	for i, word := range a {
		n += bits.OnesCount64(word ^ b[i])
	}
	return int64(n)
}

// A square is up to 64 columns of one row in the 64 tiles of a word. It is one
// word for each column when tiled, and one run for each tile in a bitmap.
type square struct {
	at, columns int
	runs        [64]struct{ x, y, n int }
}

func (t *tiling) squares(yield func(*square) bool) {
	type place struct{ left, width, top, height int }
	places := make([]place, roundUp(t.tiles(), 64))
	for tile := range t.tiles() {
		p := &places[tile]
		p.left, p.width = t.x.extent(tile % t.x.tiles)
		p.top, p.height = t.y.extent(tile / t.x.tiles)
	}
	var s square
	for y := range t.y.size {
		for x := 0; x < t.x.size; x += 64 {
			for word := range len(places) / 64 {
				s.at, s.columns = t.offset(x, y)+word, min(64, t.x.size-x)
				for bit, p := range places[64*word:][:64] {
					if run := &s.runs[bit]; y < p.height && x < p.width {
						run.x, run.y, run.n = p.left+x, p.top+y, min(64, p.width-x)
					} else {
						run.x, run.y, run.n = 0, 0, 0
					}
				}
				if !yield(&s) {
					return
				}
			}
		}
	}
}

// transpose swaps bit i of word j with bit j of word i, by swapping ever smaller
// blocks across the diagonal.
func transpose(m *[64]uint64) {
	low := uint64(1<<32 - 1)
	for size := 32; size > 0; size, low = size/2, low^low<<(size/2) {
		for i := 0; i < 64; i = (i + size + 1) &^ size {
			a, b := &m[i&63], &m[(i+size)&63]
			differ := (*a>>(size&63) ^ *b) & low
			*a ^= differ << (size & 63)
			*b ^= differ
		}
	}
}

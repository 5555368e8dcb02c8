package kernel

import (
	"context"
	"math/bits"

	"github.com/agon/agon/spatial/internal/bitmap"
)

// A tiledLattice is a lattice in the order of a tiling.
type tiledLattice struct {
	*tiling
	bits []uint64
}

func (l *tiledLattice) At(x, y int) bool {
	i, x := l.x.locate(x)
	j, y := l.y.locate(y)
	tile := j*l.x.tiles + i
	return l.bits[l.offset(x, y)+tile/64]>>(tile%64)&1 != 0
}

// load copies in all but the halo.
func (l *tiledLattice) load(ctx context.Context, from *bitmap.Bitmap) error {
	for s := range l.squares {
		if err := ctx.Err(); err != nil {
			return err
		}
		var square [64]uint64
		for bit := range square {
			square[bit] = from.Run(s.runs.start[bit]+s.cell, 0, 64) & s.runs.mask[bit]
		}
		transpose(&square)
		for x, word := range square[:s.columns] {
			l.bits[s.at+x*l.stride] = word
		}
	}
	return nil
}

func (l *tiledLattice) Clone() *bitmap.Bitmap {
	to := bitmap.New(l.x.cells, l.y.cells)
	words := to.Words
	for s := range l.squares {
		var square [64]uint64
		for x := range s.columns {
			square[x] = l.bits[s.at+x*l.stride]
		}
		transpose(&square)
		for bit := range square {
			// The bitmap starts empty, which spares the reading that SetRun does.
			run, i := square[bit]&s.runs.mask[bit], uint(s.runs.start[bit]+s.cell)
			words[i/64+1] |= run >> 1 >> (63 - i%64)
			words[i/64] |= run << (i % 64)
		}
	}
	return to
}

// differences counts the cells in which two lattices of one tiling differ.
func (l *tiledLattice) differences(other *tiledLattice) (n int64) {
	lanes, rows := l.shape.Lanes, l.y.common()
	for x := range l.x.size {
		at, end := l.offset(x, 0), l.offset(x, l.y.size)
		if x < l.x.common() {
			n += bitmap.Differences(l.bits[at:][:rows*lanes], other.bits[at:])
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

// A square is up to 64 columns of one row in the 64 tiles of a word. It is one
// word for each column when tiled, and one run for each tile in a bitmap.
type square struct {
	at, columns int
	cell        int // from each tile's first cell to its run, in reading order
	runs        *runTable
}

// A runTable gives, for the tiles of a word, where each starts in a bitmap and which bits of its run are its own.
type runTable struct {
	start [64]int
	mask  [64]uint64
}

// runs describes the square at place (x, y).
func (t *tiling) runs(word, x, y int) *runTable {
	var r runTable
	for bit := range min(64, t.tiles()-64*word) {
		tile := 64*word + bit
		left, width := t.x.extent(tile % t.x.tiles)
		top, height := t.y.extent(tile / t.x.tiles)
		if y < height {
			r.start[bit], r.mask[bit] = top*t.x.cells+left, 1<<(width-x)-1
		}
	}
	return &r
}

func (t *tiling) squares(yield func(square) bool) {
	// Squares differ only in the last row and the last columns, which short tiles lack.
	words, lastX := (t.tiles()+63)/64, (t.x.size-1)/64*64
	var whole, last [len(vector{})]*runTable
	for y := range t.y.size {
		if y == 0 || y == t.y.common() {
			for word := range words {
				last[word] = t.runs(word, lastX, y)
				if lastX > 0 {
					whole[word] = t.runs(word, 0, y)
				}
			}
		}
		for x := 0; x <= lastX; x += 64 {
			for word := range words {
				s := square{t.offset(x, y) + word, min(64, t.x.size-x), y*t.x.cells + x, whole[word]}
				if x == lastX {
					s.runs = last[word]
				}
				if !yield(s) {
					return
				}
			}
		}
	}
}

// transpose swaps bit i of word j with bit j of word i, by swapping ever smaller
// blocks across the diagonal. Four words stay in registers for two sizes of block.
func transpose(m *[64]uint64) {
	for i := range 16 {
		w := (*[49]uint64)(m[i:])
		a, c := swapBlocks(w[0], w[32], 32, 0x00000000ffffffff)
		b, d := swapBlocks(w[16], w[48], 32, 0x00000000ffffffff)
		w[0], w[16] = swapBlocks(a, b, 16, 0x0000ffff0000ffff)
		w[32], w[48] = swapBlocks(c, d, 16, 0x0000ffff0000ffff)
	}
	for i := range 16 {
		w := (*[13]uint64)(m[i/4*16+i%4:])
		a, c := swapBlocks(w[0], w[8], 8, 0x00ff00ff00ff00ff)
		b, d := swapBlocks(w[4], w[12], 8, 0x00ff00ff00ff00ff)
		w[0], w[4] = swapBlocks(a, b, 4, 0x0f0f0f0f0f0f0f0f)
		w[8], w[12] = swapBlocks(c, d, 4, 0x0f0f0f0f0f0f0f0f)
	}
	for i := range 16 {
		w := (*[4]uint64)(m[4*i:])
		a, c := swapBlocks(w[0], w[2], 2, 0x3333333333333333)
		b, d := swapBlocks(w[1], w[3], 2, 0x3333333333333333)
		w[0], w[1] = swapBlocks(a, b, 1, 0x5555555555555555)
		w[2], w[3] = swapBlocks(c, d, 1, 0x5555555555555555)
	}
}

// swapBlocks trades the low blocks of b for the high blocks of a.
func swapBlocks(a, b uint64, size int, low uint64) (uint64, uint64) {
	differ := (a>>size ^ b) & low
	return a ^ differ<<size, b ^ differ
}

// Package bitmap stores a rectangle of cells at one bit each.
package bitmap

import "math/bits"

// A Bitmap holds its cells in reading order with no gap between rows, so that
// a thin one takes no more room than a square one.
type Bitmap struct {
	Width, Height int
	// Words ends with a spare word, so that a run may start at any cell.
	// Every bit past the last cell is 0.
	Words []uint64
}

// New returns a bitmap of zeros.
func New(width, height int) *Bitmap {
	return &Bitmap{width, height, make([]uint64, (width*height+63)/64+1)}
}

// Fill sets the cells, 64 at a time, from successive calls of next.
func (b *Bitmap) Fill(next func() uint64) {
	cells := b.Width * b.Height
	for i := range (cells + 63) / 64 {
		b.Words[i] = next()
	}
	b.Words[cells/64] &= low(cells % 64)
}

// At returns the cell in column x of row y.
func (b *Bitmap) At(x, y int) bool {
	i := y*b.Width + x
	return b.Words[i>>6]>>(i&63)&1 != 0
}

// Set sets the cell in column x of row y.
func (b *Bitmap) Set(x, y int, value bool) {
	i := y*b.Width + x
	b.Words[i>>6] &^= 1 << (i & 63)
	if value {
		b.Words[i>>6] |= 1 << (i & 63)
	}
}

// Run returns the n cells from (x, y) on, the first in bit 0. n is at most 64.
func (b *Bitmap) Run(x, y, n int) uint64 {
	i := uint(y*b.Width + x)
	return (b.Words[i/64]>>(i%64) | b.Words[i/64+1]<<(64-i%64)) & low(n)
}

// SetRun stores what Run returns.
func (b *Bitmap) SetRun(x, y, n int, run uint64) {
	i := uint(y*b.Width + x)
	change := (b.Run(x, y, n) ^ run) & low(n)
	b.Words[i/64] ^= change << (i % 64)
	b.Words[i/64+1] ^= change >> (64 - i%64)
}

// Count returns the number of cells that are set.
func (b *Bitmap) Count() int64 {
	var n int64
	for _, word := range b.Words {
		n += int64(bits.OnesCount64(word))
	}
	return n
}

// Clone returns a copy.
func (b *Bitmap) Clone() *Bitmap {
	return &Bitmap{b.Width, b.Height, append([]uint64(nil), b.Words...)}
}

func low(n int) uint64 { return 1<<uint(n) - 1 }

// Differences counts the bits of a that are not the same in b.
func Differences(a, b []uint64) int64 {
	n, b := 0, b[:len(a)]
	for i, word := range a {
		n += bits.OnesCount64(word ^ b[i])
	}
	return int64(n)
}

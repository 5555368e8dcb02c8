package spatial

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/bitmap"
	"github.com/agon/agon/spatial/internal/network"
)

// Limits on the size of a lattice. Later versions may raise them.
const (
	MaxSide  = 1 << 27
	MaxCells = 1 << 32 // 65536 x 65536
)

// A Strategy is what a cell plays: a row of its [Game].
type Strategy uint8

// The strategies of the prisoner's dilemma.
const (
	Cooperate Strategy = iota
	Defect
)

// A Lattice is a rectangle of cells. It never changes, so any number of
// simulations and goroutines may share one.
type Lattice struct {
	cells *bitmap.Bitmap // set where the strategy is 0
	// strategies is nil unless a cell's is above 1. It is a pointer so that lattices can be compared.
	strategies *[]uint8

	background Strategy // Cooperate or Defect
}

// byteCells returns every cell's strategy, or nil if none is above 1, so that the bits are enough.
func (l *Lattice) byteCells() []uint8 {
	if l.strategies == nil {
		return nil
	}
	return *l.strategies
}

// CheckSize refuses a size that no lattice may have.
func CheckSize(width, height int) error {
	const most = min(MaxCells, math.MaxInt/2) // lower on a 32-bit machine
	switch {
	case width < 1 || height < 1:
		return input.Errorf("a lattice of %d x %d has no cells; make each side at least 1", width, height)
	case width > MaxSide || height > MaxSide:
		return input.Errorf("a lattice of %d x %d is past the limit of %d cells a side", width, height, MaxSide)
	case int64(width)*int64(height) > most:
		return input.Errorf("a lattice of %d x %d is past the limit of %d cells", width, height, most)
	}
	return nil
}

// Center returns a lattice of cooperators with one defector, at (width/2, height/2).
func Center(width, height int) (*Lattice, error) {
	return (&Lattice{cells: bitmap.New(1, 1)}).Centered(width, height)
}

// Centered returns a lattice of l's background with l in its middle. Where the
// margins cannot be equal, the left or top one is the wider.
func (l *Lattice) Centered(width, height int) (*Lattice, error) {
	if err := CheckSize(width, height); err != nil {
		return nil, err
	}
	w, h := l.Size()
	if w > width || h > height {
		return nil, input.Errorf("the pattern is %d x %d and does not fit in %d x %d; use a size of at least %dx%d",
			w, h, width, height, w, h)
	}
	left, top := (width-w+1)/2, (height-h+1)/2
	if l.byteCells() != nil {
		strategies := slices.Repeat([]uint8{uint8(l.background)}, width*height)
		for y := range h {
			copy(strategies[(top+y)*width+left:], l.byteCells()[y*w:][:w])
		}
		centered := latticeOf(width, height, strategies)
		centered.background = l.background
		return centered, nil
	}
	cells := bitmap.New(width, height)
	if l.background == Cooperate {
		cells.Fill(func() uint64 { return math.MaxUint64 })
	}
	for y := range h {
		for x := 0; x < w; x += 64 {
			n := min(64, w-x)
			cells.SetRun(left+x, top+y, n, l.cells.Run(x, y, n))
		}
	}
	return &Lattice{cells: cells, background: l.background}, nil
}

// Size returns the number of columns and of rows.
func (l *Lattice) Size() (width, height int) { return l.cells.Width, l.cells.Height }

// At returns the strategy in column x of row y. It panics if there is no such cell.
func (l *Lattice) At(x, y int) Strategy {
	checkCell(x, y, l.cells.Width, l.cells.Height)
	return Strategy(l.node(uint32(y*l.cells.Width + x)))
}

// node returns the strategy of a cell, numbered in reading order.
func (l *Lattice) node(i uint32) uint8 { return l.byNode().At(i) }

func (l *Lattice) byNode() *network.Strategies {
	return &network.Strategies{Bits: l.cells.Words, Bytes: l.byteCells()}
}

// Counts returns how many cells hold each strategy, up to the highest that is there and at least to [Defect].
func (l *Lattice) Counts() []int64 {
	if l.byteCells() == nil {
		cooperators := l.Cooperators()
		return []int64{cooperators, int64(l.cells.Width)*int64(l.cells.Height) - cooperators}
	}
	counts := make([]int64, int(slices.Max(l.byteCells()))+1)
	for _, s := range l.byteCells() {
		counts[s]++
	}
	return counts
}

// Cooperators counts the cells that hold strategy 0.
func (l *Lattice) Cooperators() int64 { return l.cells.Count() }

func checkCell(x, y, width, height int) {
	if x < 0 || x >= width || y < 0 || y >= height {
		panic(fmt.Sprintf("spatial: no cell (%d, %d) in a lattice of %d x %d", x, y, width, height))
	}
}

// AppendCells appends each cell's [Strategy] as a byte, in reading order.
// It is many times faster than calling [Lattice.At] for each.
func (l *Lattice) AppendCells(dst []byte) []byte {
	if l.byteCells() != nil {
		return append(dst, l.byteCells()...)
	}
	const ones = 0x0101010101010101
	end := len(dst) + l.cells.Width*l.cells.Height
	dst = slices.Grow(dst, end-len(dst))
	for i := 0; len(dst) < end; i++ {
		// Each byte keeps its own bit of eight, and a carry brings that to a fixed place.
		defects := uint64(uint8(^l.cells.Words[i/8] >> (i % 8 * 8)))
		eight := (defects*ones&0x8040201008040201 + 0x7f*ones) >> 7 & ones
		if end-len(dst) >= 8 {
			dst = binary.LittleEndian.AppendUint64(dst, eight)
		} else {
			dst = append(dst, binary.LittleEndian.AppendUint64(nil, eight)[:end-len(dst)]...)
		}
	}
	return dst
}

// bytes returns the strategies in reading order. The caller must not change them.
func (l *Lattice) bytes() []uint8 {
	if l.byteCells() != nil {
		return l.byteCells()
	}
	return l.AppendCells(nil)
}

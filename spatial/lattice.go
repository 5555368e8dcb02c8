package spatial

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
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

// wide returns every cell's strategy, or nil if the bits say all.
func (l *Lattice) wide() []uint8 {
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

// Random returns a lattice in which each cell defects with probability p,
// to within 2^-64.
func Random(ctx context.Context, width, height int, p *big.Rat, seed random.Seed) (*Lattice, error) {
	if err := CheckSize(width, height); err != nil {
		return nil, err
	}
	if p == nil || !num.IsProbability(p) {
		return nil, input.Errorf("p is not a probability; write one from 0 to 1, such as 0.1")
	}
	cells := bitmap.New(width, height)
	scaled := new(big.Int).Lsh(p.Num(), 64)
	scaled.Quo(scaled, p.Denom())
	if !scaled.IsUint64() {
		return &Lattice{cells: cells}, nil
	}
	threshold, stream := scaled.Uint64(), seed.Derive("spatial", "start").Stream()
	var err error
	words := 0
	cells.Fill(func() uint64 {
		words++
		if words%(1<<16) == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return 0
		}
		return ^below(threshold, stream)
	})
	if err != nil {
		return nil, err
	}
	return &Lattice{cells: cells}, nil
}

// below compares 64 random numbers with the threshold, and sets a bit for each
// that is less. It draws their digits from the top and only while some number is
// undecided, which takes about seven draws in place of 64.
func below(threshold uint64, stream *random.Stream) uint64 {
	less, undecided := uint64(0), ^uint64(0)
	for ; undecided != 0 && threshold != 0; threshold <<= 1 {
		differs := stream.Uint64() & undecided
		less |= differs & -(threshold >> 63)
		undecided &^= differs
	}
	return less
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
	if l.wide() != nil {
		wide := slices.Repeat([]uint8{uint8(l.background)}, width*height)
		for y := range h {
			copy(wide[(top+y)*width+left:], l.wide()[y*w:][:w])
		}
		centered := latticeOf(width, height, wide)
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
func (l *Lattice) node(i uint32) uint8 { return l.colours().At(i) }

func (l *Lattice) colours() *network.Colours {
	return &network.Colours{Bits: l.cells.Words, Bytes: l.wide()}
}

// Counts returns how many cells hold each strategy, up to the highest that is there and at least to [Defect].
func (l *Lattice) Counts() []int64 {
	if l.wide() == nil {
		cooperators := l.Cooperators()
		return []int64{cooperators, int64(l.cells.Width)*int64(l.cells.Height) - cooperators}
	}
	counts := make([]int64, int(slices.Max(l.wide()))+1)
	for _, s := range l.wide() {
		counts[s]++
	}
	return counts
}

// Cooperators counts the cells that hold strategy 0.
func (l *Lattice) Cooperators() int64 { return l.cells.Count() }

func strategyOf(cooperates bool) Strategy {
	if cooperates {
		return Cooperate
	}
	return Defect
}

func checkCell(x, y, width, height int) {
	if x < 0 || x >= width || y < 0 || y >= height {
		panic(fmt.Sprintf("spatial: no cell (%d, %d) in a lattice of %d x %d", x, y, width, height))
	}
}

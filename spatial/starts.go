package spatial

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/bitmap"
)

// NewLattice returns the lattice whose cells at gives. It asks for each once, in reading order.
func NewLattice(width, height int, at func(x, y int) Strategy) (*Lattice, error) {
	if err := CheckSize(width, height); err != nil {
		return nil, err
	}
	l := &Lattice{cells: bitmap.New(width, height)}
	for y := range height {
		for x := range width {
			l.put(y*width+x, at(x, y))
		}
	}
	return l, nil
}

// put fills the next cell of a lattice that is being made.
func (l *Lattice) put(i int, s Strategy) {
	if s > Defect && l.byteCells() == nil {
		l.strategies = new(l.bytes())
	}
	if l.byteCells() != nil {
		l.byteCells()[i] = uint8(s)
	}
	if s == Cooperate {
		l.cells.Words[i/64] |= 1 << (i % 64)
	}
}

// Mixed returns a lattice in which each cell holds strategy i with a probability
// in proportion to shares[i], to within 2^-63.
func Mixed(ctx context.Context, width, height int, shares []*big.Rat, seed random.Seed) (*Lattice, error) {
	if err := CheckSize(width, height); err != nil {
		return nil, err
	}
	if len(shares) > MaxStrategies {
		return nil, input.Errorf("%d shares are past the limit of %d strategies", len(shares), MaxStrategies)
	}
	total := new(big.Rat)
	for i, share := range shares {
		if share == nil || share.Sign() < 0 {
			return nil, input.Errorf("share %d is not a number of 0 or more; write one such as 0.25", i+1)
		}
		total.Add(total, share)
	}
	if total.Sign() == 0 {
		return nil, input.Errorf("no strategy has a share of the start; make at least one share positive")
	}
	ends, sum := make([]uint64, len(shares)), new(big.Rat)
	for i, share := range shares {
		ends[i] = threshold(new(big.Rat).Quo(sum.Add(sum, share), total))
	}
	l, draws := &Lattice{cells: bitmap.New(width, height)}, seed.Derive("spatial", "mixed").Stream()
	for i := range width * height {
		if i%(1<<20) == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		s, _ := slices.BinarySearch(ends, draws.Uint64()>>1+1)
		l.put(i, Strategy(s))
	}
	return l, nil
}

// threshold returns a probability times 2^63, rounded down.
func threshold(p *big.Rat) uint64 {
	scaled := new(big.Int).Lsh(p.Num(), 63)
	return scaled.Quo(scaled, p.Denom()).Uint64()
}

// latticeOf returns a copy of the strategies, which are in reading order.
func latticeOf(width, height int, strategies []uint8) *Lattice {
	l := &Lattice{cells: bitmap.New(width, height)}
	all := uint8(0)
	for i, s := range strategies {
		l.cells.Words[i/64] |= (uint64(s) - 1) >> 63 << (i % 64)
		all |= s
	}
	if all > 1 {
		l.strategies = new(slices.Clone(strategies))
	}
	return l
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

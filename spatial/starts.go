package spatial

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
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
	if s > Defect && l.wide() == nil {
		l.strategies = new(l.bytes())
	}
	if l.wide() != nil {
		l.wide()[i] = uint8(s)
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

// bytes returns the strategies in reading order. The caller must not change them.
func (l *Lattice) bytes() []uint8 {
	if l.wide() != nil {
		return l.wide()
	}
	strategies := make([]uint8, l.cells.Width*l.cells.Height)
	for i := range strategies {
		strategies[i] = l.node(uint32(i))
	}
	return strategies
}

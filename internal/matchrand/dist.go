package matchrand

import (
	"math/big"
	"slices"

	"github.com/agon/agon/internal/num"
)

// A Dist divides the 2^64 possible draws among outcomes, in order and in
// proportion to their weights. No probability is off by more than 2^-64.
type Dist struct {
	// The draws from starts[i] up to the next start give outcomes[i].
	starts   []uint64
	outcomes []int32
}

// NewDist returns the distribution over 0..n-1 with these weights, of which none is
// negative and one at least is positive.
func NewDist(n int, weight func(i int) *big.Int) *Dist {
	total := new(big.Int)
	for i := range n {
		total.Add(total, weight(i))
	}
	d := &Dist{}
	var below, start big.Int
	for i := range n {
		w := weight(i)
		if w.Sign() == 0 {
			continue
		}
		start.Quo(start.Lsh(&below, 64), total)
		below.Add(&below, w)
		if last := len(d.starts) - 1; last >= 0 && d.starts[last] == start.Uint64() {
			d.outcomes[last] = int32(i) // the outcome before was too rare to get a draw
			continue
		}
		d.starts, d.outcomes = append(d.starts, start.Uint64()), append(d.outcomes, int32(i))
	}
	return d
}

// DistOf returns the distribution with these probabilities.
func DistOf(probabilities []*big.Rat) *Dist {
	weights := num.Whole(probabilities)
	return NewDist(len(weights), func(i int) *big.Int { return weights[i] })
}

// Certain reports whether every draw gives the same outcome.
func (d *Dist) Certain() bool { return len(d.starts) == 1 }

// Pick returns the outcome of a draw.
func (d *Dist) Pick(draw uint64) int {
	i, found := slices.BinarySearch(d.starts, draw)
	if !found {
		i--
	}
	return int(d.outcomes[i])
}

package stats

import (
	"math"
	"math/big"
	"math/bits"
)

// unseenCount is how often an outcome may be expected in a sample, and yet be
// absent from one such sample in 40. It is the natural logarithm of 40.
const unseenCount = 3.689

// brittleCount is the least that is allowed for where a rare, large outcome can hide among ordinary
// variation. More would hold still more often, but would widen the usual interval by over a quarter.
const brittleCount = 0.75

// A valueSet tells roughly how many different values a sample has, up to 64. Each
// value sets one bit, so the set does not depend on the order of adding or merging.
type valueSet uint64

func (s *valueSet) add(x uint64) { *s |= 1 << (x * 0x9e3779b97f4a7c15 >> 58) }

func (s *valueSet) addBig(x *big.Int) {
	if x.IsInt64() {
		s.add(uint64(x.Int64()))
	} else {
		s.add(new(big.Int).Mod(x, big.NewInt(math.MaxInt64)).Uint64())
	}
}

// unseen returns how many of n observations, at least two, to allow for as having been
// missed at an end of the range. Observations that all agree show nothing of their variance,
// and get the full count. It falls away as they differ, and their variance speaks for itself.
func (s valueSet) unseen(n int64) float64 {
	values := float64(bits.OnesCount64(uint64(s)))
	repeated := (float64(n) - values) / float64(n-1)
	return unseenCount * repeated * repeated / values
}

// Combine returns the margin of the sum of two independent errors.
// Unlike math.Hypot, it gives the same bits on every CPU.
func Combine(a, b float64) float64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return math.Sqrt(float64(a*a) + float64(b*b))
}

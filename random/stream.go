package random

import (
	"math/bits"

	"github.com/agon/agon/internal/num"
)

// A Stream is a sequence of random numbers: SplitMix64 (Steele, Lea and Flood,
// 2014). It is a few lines in any language, and can jump ahead at no cost, so
// threads can share out one stream without changing a result.
//
// A *Stream is a source for math/rand/v2. Copying a Stream copies its position.
type Stream struct{ state uint64 }

// StreamAt returns the stream whose [Stream.State] is this.
func StreamAt(state uint64) Stream { return Stream{state} }

// Uint64 returns 64 random bits.
func (s *Stream) Uint64() uint64 {
	s.state += num.SplitMixStep
	return num.SplitMix(s.state)
}

// State returns the number from which SplitMix64 in another program would draw the same values.
func (s *Stream) State() uint64 { return s.state }

// Skip moves past the next n values of Uint64.
func (s *Stream) Skip(n uint64) { s.state += n * num.SplitMixStep }

// IntN returns a number from 0 to n-1, from exactly one draw. No value's
// probability is off by more than 2^-64. It panics unless n is positive.
func (s *Stream) IntN(n int) int {
	if n <= 0 {
		panic("random: IntN needs a positive n")
	}
	hi, _ := bits.Mul64(s.Uint64(), uint64(n))
	return int(hi)
}

// Float64 returns a multiple of 2^-53 in [0, 1).
func (s *Stream) Float64() float64 { return float64(s.Uint64()>>11) / (1 << 53) }

// Shuffle puts n items in random order.
func (s *Stream) Shuffle(n int, swap func(i, j int)) {
	for i := n - 1; i > 0; i-- {
		swap(i, s.IntN(i+1))
	}
}

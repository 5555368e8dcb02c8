// Package stats estimates means with their 95% intervals.
//
// Sums are exact, so an estimate does not depend on how its observations were
// divided among threads, or on the order in which the parts were merged.
//
// A sample may lack a rare outcome, and intervals allow for that in one of two ways.
// [Mean] and [Running] add a margin that shrinks as the sample's values vary ([valueSet]).
// [Outcomes], [Series] and [Jackknife] add one more observation, whose value the caller knows to be plausible (reach.go).
package stats

import (
	"math"
	"math/big"
	"math/bits"
)

// A Sample holds the count, sum and sum of squares of whole numbers. The zero
// Sample is empty. Do not copy one that is still being added to.
type Sample struct {
	n int64
	// Numbers go into machine words until those are about to overflow.
	sum     int64
	squares uint64
	spilled *[2]big.Int
	seen    valueSet
}

// Add adds x to the sample once.
func (s *Sample) Add(x int64) {
	if x > -1<<31 && x < 1<<31 {
		// The squares overflow first, since |x| is at most x*x.
		if squares := s.squares + uint64(x*x); squares <= math.MaxInt64 {
			s.n++
			s.sum += x
			s.squares = squares
			s.seen.add(uint64(x))
			return
		}
		s.spill()
	}
	s.AddBig(big.NewInt(x), 1)
}

// AddBig adds x to the sample some number of times.
func (s *Sample) AddBig(x *big.Int, times int64) {
	s.spill()
	term := new(big.Int).Mul(x, big.NewInt(times))
	s.n += times
	s.seen.addBig(x)
	s.spilled[0].Add(&s.spilled[0], term)
	s.spilled[1].Add(&s.spilled[1], term.Mul(term, x))
}

func (s *Sample) spill() {
	if s.spilled == nil {
		s.spilled = new([2]big.Int)
	}
	s.spilled[0].Add(&s.spilled[0], big.NewInt(s.sum))
	s.spilled[1].Add(&s.spilled[1], new(big.Int).SetUint64(s.squares))
	s.sum, s.squares = 0, 0
}

// Merge adds all of t to the sample.
func (s *Sample) Merge(t *Sample) {
	if s.squares+t.squares > math.MaxInt64 || t.spilled != nil {
		s.spill()
	}
	s.n += t.n
	s.sum += t.sum
	s.squares += t.squares
	s.seen |= t.seen
	if t.spilled != nil {
		s.spilled[0].Add(&s.spilled[0], &t.spilled[0])
		s.spilled[1].Add(&s.spilled[1], &t.spilled[1])
	}
}

// Len returns the number of observations.
func (s *Sample) Len() int64 { return s.n }

// Sum returns their sum.
func (s *Sample) Sum() *big.Int {
	sum := big.NewInt(s.sum)
	if s.spilled != nil {
		sum.Add(sum, &s.spilled[0])
	}
	return sum
}

// spread returns n times the sum of squared deviations from the mean.
func (s *Sample) spread() *big.Int {
	squares, sum := new(big.Int).SetUint64(s.squares), s.Sum()
	if s.spilled != nil {
		squares.Add(squares, &s.spilled[1])
	}
	return squares.Mul(squares, big.NewInt(s.n)).Sub(squares, sum.Mul(sum, sum))
}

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

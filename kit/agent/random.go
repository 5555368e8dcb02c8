package agent

import "math/bits"

// A RandomStream holds your agent's own random numbers. Draw only from these,
// and the same --seed gives the same game.
//
// It draws the same numbers as the other kits and the built-in agents
// (SplitMix64). It is also a source for math/rand/v2: rand.New(stream).
type RandomStream struct{ state uint64 }

// NewRandomStream returns the stream of a seed. In a game, use the one that the
// match or view gives you.
func NewRandomStream(seed uint64) *RandomStream { return &RandomStream{seed} }

// Uint64 returns 64 random bits.
func (r *RandomStream) Uint64() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := (r.state ^ r.state>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// IntN returns a number that is at least 0 and less than n, which must be positive.
func (r *RandomStream) IntN(n int) int {
	if n < 1 {
		panic("IntN needs an n of at least 1")
	}
	top, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(top)
}

// Float64 returns a number that is at least 0 and less than 1.
func (r *RandomStream) Float64() float64 { return float64(r.Uint64()>>11) * 0x1p-53 }

// Shuffle puts n items in random order, by calling swap.
func (r *RandomStream) Shuffle(n int, swap func(i, j int)) {
	for ; n > 1; n-- {
		swap(n-1, r.IntN(n))
	}
}

// Choice returns one of the items, each as likely as the others.
func Choice[T any](r *RandomStream, items []T) T {
	if len(items) == 0 {
		panic("cannot choose from an empty slice")
	}
	return items[r.IntN(len(items))]
}

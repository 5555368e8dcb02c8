package stats

import (
	"math"
	"math/bits"
)

// A Running is the mean of numbers that need not be whole, by Welford's method.
// Unlike a [Sample], its last digits depend on their order.
type Running struct {
	n             int64
	mean, squares float64
	least, most   float64
	seen          valueSet
}

// Add adds x.
func (r *Running) Add(x float64) {
	if r.n == 0 {
		r.least, r.most = x, x
	}
	r.n++
	r.least, r.most = min(r.least, x), max(r.most, x)
	r.seen.add(bits.ReverseBytes64(math.Float64bits(x))) // A round number has only its top bits set.
	before := x - r.mean
	r.mean += before / float64(r.n)
	r.squares += float64(before * (x - r.mean))
}

// Len returns how many numbers were added.
func (r *Running) Len() int64 { return r.n }

// Mean returns their mean.
func (r *Running) Mean() float64 { return r.mean }

// Margin returns half the width of the 95% interval. With no range known, unseen outcomes are taken to be as far
// off as the numbers are apart. It is NaN if the numbers all agree, since they then show nothing of their chance.
func (r *Running) Margin() float64 {
	if r.least == r.most {
		return math.NaN()
	}
	n := float64(r.n)
	margin := float64(studentQuantile(n-1) * math.Sqrt(r.squares/(n-1)/n))
	return Combine(margin, r.seen.unseen(r.n)*(r.most-r.least)/n)
}

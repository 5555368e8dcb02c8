package stats

import "math"

// A Running is the mean of numbers that need not be whole, by Welford's method.
// Unlike a [Sample], its last digits depend on their order.
type Running struct {
	n             int64
	mean, squares float64
}

// Add adds x.
func (r *Running) Add(x float64) {
	r.n++
	before := x - r.mean
	r.mean += before / float64(r.n)
	r.squares += float64(before * (x - r.mean))
}

// Len returns how many numbers were added.
func (r *Running) Len() int64 { return r.n }

// Mean returns the mean and the half-width of Student's 95% interval, which is 0 for one number.
func (r *Running) Mean() (mean, margin float64) {
	if r.n < 2 {
		return r.mean, 0
	}
	return r.mean, float64(student(float64(r.n-1)) * math.Sqrt(r.squares/float64(r.n-1)/float64(r.n)))
}

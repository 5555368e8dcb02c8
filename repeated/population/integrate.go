package population

import (
	"context"
	"errors"
	"math"
)

// tolerance bounds the relative error that one step adds to a share.
const tolerance = 1e-11

// An integrator solves dy/dt = field(y) by Dormand and Prince's method of order 5,
// with steps as long as the tolerance allows.
type integrator struct {
	field func(dy, y []float64)
	// scale returns the size against which to judge the error of a coordinate
	// that moves between two values, or 0 if it may not move there.
	scale   func(from, to float64) float64
	y, next []float64
	slopes  [7][]float64
	step    float64
}

func newIntegrator(y []float64, field func(dy, y []float64), scale func(from, to float64) float64) *integrator {
	in := &integrator{field: field, scale: scale, y: y, next: make([]float64, len(y)), step: math.Inf(1)}
	for i := range in.slopes {
		in.slopes[i] = make([]float64, len(y))
	}
	field(in.slopes[0], y)
	return in
}

// advance moves y on by a span of time.
func (in *integrator) advance(ctx context.Context, span float64) error {
	for span > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		h := min(in.step, span)
		if h == 0 {
			return errors.New("the dynamics are too fast to integrate")
		}
		excess := in.try(h)
		// The textbook power is 1/5. Square roots give 3/16, with the same bits everywhere.
		root := math.Sqrt(math.Sqrt(math.Sqrt(excess)))
		step := h * min(5, max(0.1, 0.9/(root*math.Sqrt(root))))
		if excess > 1 {
			in.step = step
			continue
		}
		if h == in.step || step > in.step { // a step that the span cut short says little
			in.step = step
		}
		span -= h
		in.y, in.next, in.slopes[0], in.slopes[6] = in.next, in.y, in.slopes[6], in.slopes[0]
	}
	return nil
}

// try puts the result of one step in next, and returns its error over the tolerance.
func (in *integrator) try(h float64) (excess float64) {
	for stage, weights := range [...][]float64{
		{1.0 / 5},
		{3.0 / 40, 9.0 / 40},
		{44.0 / 45, -56.0 / 15, 32.0 / 9},
		{19372.0 / 6561, -25360.0 / 2187, 64448.0 / 6561, -212.0 / 729},
		{9017.0 / 3168, -355.0 / 33, 46732.0 / 5247, 49.0 / 176, -5103.0 / 18656},
		{35.0 / 384, 0, 500.0 / 1113, 125.0 / 192, -2187.0 / 6784, 11.0 / 84},
	} {
		for i, y := range in.y {
			in.next[i] = y + float64(h*in.blend(weights, i))
		}
		in.field(in.slopes[stage+1], in.next)
	}
	overOrder4 := []float64{71.0 / 57600, 0, -71.0 / 16695, 71.0 / 1920, -17253.0 / 339200, 22.0 / 525, -1.0 / 40}
	for i, y := range in.y {
		excess = max(excess, math.Abs(h*in.blend(overOrder4, i))/(tolerance*in.scale(y, in.next[i])))
	}
	if math.IsNaN(excess) {
		return math.Inf(1)
	}
	return excess
}

func (in *integrator) blend(weights []float64, i int) (slope float64) {
	for stage, weight := range weights {
		slope += float64(weight * in.slopes[stage][i])
	}
	return slope
}

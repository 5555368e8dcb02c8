package chart

import (
	"math"
	"slices"
)

// FindRests returns the rest points of a smooth flow on the simplex, which must
// also be defined just outside it. A line of them is returned as a row of points.
// Speeds up to noise count as none, and a flow with no more has no rest points.
//
// The search is numerical, and can miss a point that is very near another.
func FindRests(flow func([3]float64) [3]float64, noise float64) []Rest {
	// Corners come first and then sides, so that a row of points includes its ends.
	var starts [3][]vec
	fastest := 0.0
	for i := range arrowRows + 1 {
		for j := range arrowRows + 1 - i {
			p := vec{float64(i) / arrowRows, float64(j) / arrowRows}
			present := min(i, 1) + min(j, 1) + min(arrowRows-i-j, 1)
			starts[present-1] = append(starts[present-1], p)
			fastest = max(fastest, planar(flow, 1)(p).length())
		}
	}
	if fastest <= noise {
		return nil
	}
	var rests []Rest
	f := planar(flow, 1/fastest)
	for _, start := range slices.Concat(starts[:]...) {
		p, ok := f.findRest(start, max(noise/fastest, 1e-14))
		if !ok {
			continue
		}
		shares := sharesOf(p)
		for i, x := range shares {
			shares[i] = max(0, math.Round(x*1e9)/1e9)
		}
		stability, isolated := f.classify(p)
		apart := 0.8 * sideLength / arrowRows
		if isolated {
			apart = sideLength * 1e-6
		}
		if !slices.ContainsFunc(rests, func(r Rest) bool { return simplexPoint(r.Shares).minus(simplexPoint(shares)).length() < apart }) {
			rests = append(rests, Rest{shares, stability})
		}
	}
	return rests
}

// A planarFlow is a flow in terms of the second and third shares.
type planarFlow func(vec) vec

func sharesOf(p vec) [3]float64 { return [3]float64{1 - p.x - p.y, p.x, p.y} }

func planar(flow func([3]float64) [3]float64, scale float64) planarFlow {
	return func(p vec) vec {
		v := flow(sharesOf(p))
		return vec{v[1], v[2]}.times(scale)
	}
}

// jacobian returns the derivatives by each coordinate.
func (f planarFlow) jacobian(p vec) (byX, byY vec) {
	const h = 1e-5
	slope := func(d vec) vec { return f(p.plus(d)).minus(f(p.minus(d))).times(0.5 / h) }
	return slope(vec{h, 0}), slope(vec{0, h})
}

func cross(a, b vec) float64 { return a.dot(vec{b.y, -b.x}) }

// findRest looks for a rest point by Levenberg and Marquardt's method, which unlike
// Newton's copes with a whole line of them.
func (f planarFlow) findRest(p vec, still float64) (vec, bool) {
	for range 100 {
		v, shares := f(p), sharesOf(p)
		if least := slices.Min(shares[:]); v.length() <= still || !(least > -0.5) {
			return p, least > -1e-9
		}
		byX, byY := f.jacobian(p)
		damping := v.dot(v) + float64(1e-13*(byX.dot(byX)+byY.dot(byY)))
		a, b := vec{byX.dot(byX) + damping, byX.dot(byY)}, vec{byX.dot(byY), byY.dot(byY) + damping}
		gradient := vec{byX.dot(v), byY.dot(v)}
		p = p.minus(vec{cross(gradient, b), cross(a, gradient)}.times(1 / cross(a, b)))
	}
	return p, false
}

// classify finds the stability of a rest point from the real parts of the Jacobian's eigenvalues.
func (f planarFlow) classify(p vec) (s Stability, isolated bool) {
	const flat = 1e-6 // well above the error of the derivatives
	byX, byY := f.jacobian(p)
	mean, determinant := float64((byX.x+byY.y)/2), cross(byX, byY)
	// The root would magnify that error where both eigenvalues are 0.
	spread := math.Sqrt(max(0, float64(mean*mean)-determinant))
	if spread < 1e-4 {
		spread = 0
	}
	switch s = Neutral; {
	case mean+spread > flat:
		s = Unstable
	case mean+spread < -flat:
		s = Stable
	}
	return s, math.Abs(determinant) > 10*flat
}

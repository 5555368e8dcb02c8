package chart

import (
	"image/color"
	"math"
	"slices"
)

// A Simplex is a triangle whose points are the shares of three things.
type Simplex struct {
	Title, Subtitle string
	// Corners names the things at the bottom left, the bottom right and the top.
	Corners [3]string
	// Flow returns the rate at which each share changes.
	Flow func(shares [3]float64) [3]float64
	// Noise is the speed that rounding alone can give, which gets no arrow.
	Noise float64
	// FlowName and PathName go in the legend.
	FlowName, PathName string
	// Path has at least one point.
	Path [][3]float64
	// Jagged draws the path thinner, for a random walk that often crosses itself.
	Jagged bool
	Rests  []Rest
}

// A Rest is a rest point, at which no share changes.
type Rest struct {
	Shares    [3]float64 `json:"shares"`
	Stability Stability  `json:"stability"`
}

// Stability is what the flow's linear part says of a rest point.
type Stability string

// A point is Unstable if the flow leaves it in some direction, Stable if it
// returns in all, and else Neutral.
const (
	Stable   Stability = "stable"
	Neutral  Stability = "neutral"
	Unstable Stability = "unstable"
)

const (
	simplexWidth, sideLength = 760, 600
	altitude                 = sideLength * 0.8660254037844386
	pathColor                = 0xd55e00
	// arrowRows is how many arrows fit along a side.
	arrowRows = 20
)

// simplexOffset returns the distance on the page that a change of shares makes.
func simplexOffset(change [3]float64) vec {
	return vec{sideLength, 0}.times(change[1]).plus(vec{sideLength / 2, -altitude}.times(change[2]))
}

func simplexPoint(shares [3]float64) vec {
	return vec{(simplexWidth - sideLength) / 2, headerHeight + 44 + altitude}.plus(simplexOffset(shares))
}

// Figure lays the chart out.
func (s Simplex) Figure() *Figure {
	f := newFigure(simplexWidth, s.Title, s.Subtitle)
	f.height = math.Ceil(headerHeight + 44 + altitude + 100)
	s.frame(f)
	s.arrows(f)
	s.path(f)
	for _, r := range s.Rests {
		restMark(f, simplexPoint(r.Shares), r.Stability)
	}
	s.legend(f)
	return f
}

// frame marks each corner's share along the side that leads to it, anticlockwise.
func (s Simplex) frame(f *Figure) {
	mix := func(a, b int, share float64) vec {
		var shares [3]float64
		shares[a%3], shares[b%3] = share, 1-share
		return simplexPoint(shares)
	}
	for corner := range 3 {
		for _, share := range []float64{0.2, 0.4, 0.6, 0.8} {
			from, to := mix(corner, corner+2, share), mix(corner, corner+1, share)
			outward := from.minus(to).unit()
			f.line(from, to, gridColor)
			f.line(from, from.plus(outward.times(9)), axisColor)
			f.text(from.plus(outward.times(22)), tickText(share), smallSize, mutedColor, middle)
		}
	}
	left, right, top := mix(0, 1, 1), mix(1, 2, 1), mix(2, 0, 1)
	f.add(stroke{[]vec{left, right, top, left}, pen{color: rgb(axisColor), width: 1.25}})
	const size = 15
	for corner, at := range []vec{left.plus(vec{0, 24}), right.plus(vec{0, 24}), top.minus(vec{0, 22})} {
		name := f.fit(s.Corners[corner], size, [...]float64{140, 140, sideLength}[corner])
		f.text(at, name, size, textColor, middle)
	}
	title := func(corner int, at vec, width float64, a anchor) {
		f.text(at, "share of "+f.fit(s.Corners[corner], smallSize, width), smallSize, mutedColor, a)
	}
	title(0, mix(0, 2, 0.5).minus(vec{36, 8}), 140, rightEnd)
	title(1, mix(1, 0, 0.5).plus(vec{0, 44}), sideLength-60, middle)
	title(2, mix(2, 1, 0.5).plus(vec{36, -8}), 140, leftEnd)
}

// arrows draws the flow. Length and darkness grow with the square root of the speed, so that slow arrows still show.
func (s Simplex) arrows(f *Figure) {
	var places, flows []vec
	fastest := 0.0
	for i := range arrowRows + 1 {
		for j := range arrowRows + 1 - i {
			shares := [3]float64{float64(arrowRows-i-j) / arrowRows, float64(i) / arrowRows, float64(j) / arrowRows}
			flow := simplexOffset(s.Flow(shares))
			places = append(places, simplexPoint(shares))
			flows = append(flows, flow)
			fastest = max(fastest, flow.length())
		}
	}
	for i, flow := range flows {
		if speed := flow.length(); speed > max(sideLength*s.Noise, 1e-9*fastest) {
			arrow(f, places[i], flow.unit(), math.Sqrt(speed/fastest))
		}
	}
}

func arrow(f *Figure, center, direction vec, strength float64) {
	shade := func(slow, fast float64) uint8 { return uint8(slow + float64(strength*(fast-slow))) }
	fill := color.NRGBA{shade(0xb4, 0x0b), shade(0xcf, 0x4f), shade(0xe4, 0x85), 0xff}
	half := direction.times(4 + float64(7*strength))
	const headLength = 6
	tip := center.plus(half)
	base, wing := tip.minus(direction.times(headLength)), vec{-direction.y, direction.x}.times(0.42*headLength)
	f.add(stroke{[]vec{center.minus(half), tip.minus(direction.times(4))}, pen{color: fill, width: 1.2}})
	f.add(polygon{[]vec{tip, base.plus(wing), base.minus(wing)}, fill})
}

func (s Simplex) path(f *Figure) {
	points := make([]vec, len(s.Path))
	for i, shares := range s.Path {
		points[i] = simplexPoint(shares)
	}
	width := 2.0
	if s.Jagged {
		width = 1
	}
	f.add(stroke{thinOut(points), pen{color: rgb(pathColor), width: width}})
	startMark(f, points[0])
}

func startMark(f *Figure, at vec) {
	diamond := func(radius float64, hex uint32) polygon {
		return polygon{[]vec{{at.x - radius, at.y}, {at.x, at.y - radius}, {at.x + radius, at.y}, {at.x, at.y + radius}}, rgb(hex)}
	}
	f.add(diamond(10, white), diamond(8, pathColor))
}

func restMark(f *Figure, at vec, s Stability) {
	f.add(disc{at, 6, rgb(textColor)}, disc{at, 4.5, rgb(map[Stability]uint32{Stable: textColor, Neutral: 0xaab0ba, Unstable: white}[s])})
}

func (s Simplex) legend(f *Figure) {
	at := vec{margin + 10, f.height - 22}
	name := func(text string) {
		f.text(at.plus(vec{16, 0}), text, smallSize, textColor, leftEnd)
		at.x += f.textWidth(text, smallSize) + 44
	}
	arrow(f, at, vec{1, 0}, 0.8)
	name(s.FlowName)
	startMark(f, at)
	name("start")
	f.add(stroke{[]vec{at.minus(vec{9, 0}), at.plus(vec{9, 0})}, pen{color: rgb(pathColor), width: 2}})
	name(s.PathName)
	suffix := " rest point"
	for _, stability := range []Stability{Stable, Neutral, Unstable} {
		if slices.ContainsFunc(s.Rests, func(r Rest) bool { return r.Stability == stability }) {
			restMark(f, at, stability)
			name(string(stability) + suffix)
			suffix = ""
		}
	}
}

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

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
	f.add(stroke{[]vec{center.minus(half), center.plus(half).minus(direction.times(4))}, pen{color: fill, width: 1.2}},
		arrowhead(center.plus(half), direction, 6, fill))
}

func arrowhead(tip, direction vec, length float64, fill color.NRGBA) polygon {
	base, wing := tip.minus(direction.times(length)), vec{-direction.y, direction.x}.times(0.42*length)
	return polygon{[]vec{tip, base.plus(wing), base.minus(wing)}, fill}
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

package chart

import (
	"math"
	"slices"
)

// Curves is a chart of estimates against a setting, with their intervals. It has
// a panel for each grid, and in it a curve for each value of the grid's Y.
type Curves struct {
	Measure string
	// Grids share their Y.
	Grids []Grid
	// Apart gives each panel its own range.
	Apart bool
}

// maxMarkers is the most points of a curve that each get a marker.
const maxMarkers = 32

// visibleRange covers every mean. Intervals far wider than all of the means' range run off the panel, or they would flatten it.
func visibleRange(grids ...Grid) dataRange {
	var means, all dataRange
	for _, g := range grids {
		g.Each(func(e Estimate) {
			means.include(e.Mean)
			all.include(e.Mean, e.Low, e.High)
		})
	}
	if spread := float64(2 * (means.high - means.low)); spread > 0 {
		all.low, all.high = max(all.low, means.low-spread), min(all.high, means.high+spread)
	}
	return all
}

// Figure lays the chart out.
func (c Curves) Figure(l Layout) *Figure {
	f, left, right := l.begin()
	f.curveLegend(c.Grids[0].Y, left, right)
	columns, width := arrange(len(c.Grids), right-left, 250)
	height := math.Round(min(360, max(190, 0.48*width)))
	if len(c.Grids) > 1 {
		height = min(height, 240)
	}
	shared := visibleRange(c.Grids...)
	f.panels(titles(c.Grids), columns, left, width, func(i int, corner vec) float64 {
		g, y, title := c.Grids[i], shared.axis(5), c.Measure
		if c.Apart {
			y = visibleRange(g).axis(5)
		}
		if i%columns > 0 {
			title = ""
		}
		yAxis := f.newYAxis(roundTicks(y, height, tickHeight), title, 100)
		x := g.X.place(false)
		a := plotArea{f, Axis{Max: 1}, y, corner.plus(vec{yAxis.width, 10}), vec{width - yAxis.width - overhang/2, height}}
		start := a.at(0, y.Min)
		for _, t := range yAxis.ticks {
			at := start.minus(vec{0, height}.times(t.fraction))
			f.line(at, at.plus(vec{a.size.x, 0}), gridColor)
		}
		yAxis.draw(f, start, height)
		f.line(start, a.at(1, y.Min), axisColor)
		a.estimates(g, x)
		return 10 + height + f.drawXAxis(x, start, a.size.x)
	})
	return l.end(f)
}

// curveLegend lists the curves in as many lines as they need.
func (f *Figure) curveLegend(s Scale, left, right float64) {
	if len(s.Names) < 2 {
		return
	}
	at := vec{left, f.height + 8}
	place := func(width float64) vec {
		if at.x > left && at.x+width > right {
			at = vec{left, at.y + legendRow + 2}
		}
		start := at
		at.x += width + 18
		return start
	}
	if title := f.fit(s.Label, smallSize, maxNameWidth); title != "" {
		f.text(place(f.textWidth(title, smallSize)), title, smallSize, mutedColor, leftEnd)
	}
	for i, name := range s.Names {
		name = f.fit(name, smallSize, maxNameWidth)
		start := place(33 + f.textWidth(name, smallSize))
		f.add(stroke{[]vec{start.plus(vec{1, 0}), start.plus(vec{27, 0})}, nthPen(i)}, marker(i, start.plus(vec{14, 0})))
		f.text(start.plus(vec{33, 0}), name, smallSize, textColor, leftEnd)
	}
	f.height = at.y + 20
}

// marker gives curves a shape as well as a colour.
func marker(curve int, at vec) mark {
	shapes := [...][]vec{
		nil, {{-3, -3}, {3, -3}, {3, 3}, {-3, 3}}, {{0, -4.5}, {4, 3}, {-4, 3}},
		{{0, -4.5}, {4.5, 0}, {0, 4.5}, {-4.5, 0}}, {{0, 4.5}, {4, -3}, {-4, -3}},
	}
	corners := shapes[curve%len(shapes)]
	if corners == nil {
		return disc{at, 3.3, nthPen(curve).color}
	}
	for i := range corners {
		corners[i] = corners[i].plus(at)
	}
	return polygon{corners, nthPen(curve).color}
}

// segments returns a curve's unbroken parts, with X as a fraction of the axis. Points in one
// column of pixels become their average, with an interval that covers all of theirs.
func segments(g Grid, x scaleAxis, curve int, pixels float64) (parts []Curve) {
	crowded := float64(len(x.positions)) > pixels
	column := func(i int) int { return int(x.fraction(i) * pixels) }
	broken := true
	for first, end := 0, 0; first < len(x.positions); first = end {
		end = first + 1
		for crowded && end < len(x.positions) && column(end) == column(first) {
			end++
		}
		var sum, known float64
		var bounds dataRange
		for i := first; i < end; i++ {
			if e := g.At(i, curve); e.Known() {
				sum += e.Mean
				known++
				bounds.include(e.Mean, e.Low, e.High)
			}
		}
		if known > 0 {
			if broken || x.Values == nil {
				parts = append(parts, Curve{})
			}
			c := &parts[len(parts)-1]
			c.X, c.Y = append(c.X, interpolate(x.fraction(first), x.fraction(end-1), 0.5)), append(c.Y, sum/known)
			c.Low, c.High = append(c.Low, bounds.low), append(c.High, bounds.high)
		}
		broken = known == 0
	}
	return parts
}

// estimates draws all intervals first, so that none dims a curve. The interval of a lone point is a bar.
func (a plotArea) estimates(g Grid, x scaleAxis) {
	bounded := g
	bounded.At = func(x, y int) Estimate {
		if e := g.At(x, y); e.Bounded() {
			return e
		}
		return Unknown()
	}
	curves := len(g.Y.Names)
	// Within a category, the curves stand side by side.
	at := func(curve int, fraction, y float64) vec {
		if x.Values == nil {
			fraction += float64(2*curve+1-curves) * 0.3 / float64(curves*len(x.positions))
		}
		return a.at(fraction, y)
	}
	for i := range curves {
		for _, c := range segments(bounded, x, i, a.size.x) {
			if len(c.X) == 1 {
				a.add(stroke{[]vec{at(i, c.X[0], c.Low[0]), at(i, c.X[0], c.High[0])}, pen{color: nthPen(i).color, width: 1.5}})
			} else if !slices.Equal(c.Low, c.High) {
				a.band(c, nthPen(i))
			}
		}
	}
	marked := len(x.positions) <= min(maxMarkers, int(a.size.x/12))
	for i := curves - 1; i >= 0; i-- {
		for _, c := range segments(g, x, i, a.size.x) {
			if len(c.X) > 1 {
				a.curve(c, nthPen(i))
			}
			if marked || len(c.X) == 1 {
				for j := range c.X {
					a.add(marker(i, at(i, c.X[j], c.Y[j])))
				}
			}
		}
	}
}

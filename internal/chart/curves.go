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

// mostMarked is the most points of a curve that each get a marker.
const mostMarked = 32

// reach covers every mean. Intervals far wider than all of the means' range run off the panel, or they would flatten it.
func reach(grids ...Grid) span {
	var means, all span
	for _, g := range grids {
		g.Each(func(e Estimate) {
			means.include(e.Mean)
			all.include(e.Mean, e.Low, e.High)
		})
	}
	if spread := float64(2 * (means.most - means.least)); spread > 0 {
		all.least, all.most = max(all.least, means.least-spread), min(all.most, means.most+spread)
	}
	return all
}

// Figure lays the chart out.
func (c Curves) Figure(l Layout) *Figure {
	f, left, right := l.begin()
	f.key(c.Grids[0].Y, left, right)
	columns, width := arrange(len(c.Grids), right-left, 250)
	height := math.Round(min(360, max(190, 0.48*width)))
	if len(c.Grids) > 1 {
		height = min(height, 240)
	}
	shared := reach(c.Grids...)
	f.panels(titles(c.Grids), columns, left, width, func(i int, corner vec) float64 {
		g, y, title := c.Grids[i], shared.axis(5), c.Measure
		if c.Apart {
			y = reach(g).axis(5)
		}
		if i%columns > 0 {
			title = ""
		}
		side := f.newFlank(roundTicks(y, height, lineRoom), title, 100)
		x := g.X.ruler(false)
		a := area{f, Axis{Max: 1}, y, corner.plus(vec{side.width, 10}), vec{width - side.width - overhang/2, height}}
		start := a.at(0, y.Min)
		for _, t := range side.ticks {
			at := start.minus(vec{0, height}.times(t.share))
			f.rule(at, at.plus(vec{a.size.x, 0}), gridInk)
		}
		side.draw(f, start, height)
		f.rule(start, a.at(1, y.Min), axisInk)
		a.estimates(g, x)
		return 10 + height + f.foot(x, start, a.size.x)
	})
	return l.end(f)
}

// key lists the curves in as many lines as they need.
func (f *Figure) key(s Scale, left, right float64) {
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
	if title := f.fit(s.Label, smallSize, widestName); title != "" {
		f.text(place(f.textWidth(title, smallSize)), title, smallSize, quietInk, leftEnd)
	}
	for i, name := range s.Names {
		name = f.fit(name, smallSize, widestName)
		start := place(33 + f.textWidth(name, smallSize))
		f.add(stroke{[]vec{start.plus(vec{1, 0}), start.plus(vec{27, 0})}, nthPen(i)}, marker(i, start.plus(vec{14, 0})))
		f.text(start.plus(vec{33, 0}), name, smallSize, strongInk, leftEnd)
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
		return disc{at, 3.3, nthPen(curve).ink}
	}
	for i := range corners {
		corners[i] = corners[i].plus(at)
	}
	return polygon{corners, nthPen(curve).ink}
}

// stretches returns a curve's unbroken parts, with X as a share of the axis. Points in one
// column of pixels become their average, with an interval that covers all of theirs.
func stretches(g Grid, x ruler, curve int, pixels float64) (parts []Curve) {
	crowded, broken := float64(len(x.places)) > pixels, true
	for i := 0; i < len(x.places); {
		first, sum, known, bounds := i, 0.0, 0.0, span{}
		for ; i == first || crowded && i < len(x.places) && int(x.share(i)*pixels) == int(x.share(first)*pixels); i++ {
			if e := g.At(i, curve); e.Known() {
				sum, known = sum+e.Mean, known+1
				bounds.include(e.Mean, e.Low, e.High)
			}
		}
		if known > 0 {
			if broken || x.Values == nil {
				parts = append(parts, Curve{})
			}
			c := &parts[len(parts)-1]
			c.X, c.Y = append(c.X, between(x.share(first), x.share(i-1), 0.5)), append(c.Y, sum/known)
			c.Low, c.High = append(c.Low, bounds.least), append(c.High, bounds.most)
		}
		broken = known == 0
	}
	return parts
}

// estimates draws all intervals first, so that none dims a curve. One that has no neighbour is a bar.
func (a area) estimates(g Grid, x ruler) {
	bounded := g
	bounded.At = func(x, y int) Estimate {
		if e := g.At(x, y); e.Bounded() {
			return e
		}
		return Unknown()
	}
	curves := len(g.Y.Names)
	// Within a category, the curves stand side by side.
	at := func(curve int, share, y float64) vec {
		if x.Values == nil {
			share += float64(2*curve+1-curves) * 0.3 / float64(curves*len(x.places))
		}
		return a.at(share, y)
	}
	for i := range curves {
		for _, c := range stretches(bounded, x, i, a.size.x) {
			if len(c.X) == 1 {
				a.add(stroke{[]vec{at(i, c.X[0], c.Low[0]), at(i, c.X[0], c.High[0])}, pen{ink: nthPen(i).ink, width: 1.5}})
			} else if !slices.Equal(c.Low, c.High) {
				a.band(c, nthPen(i))
			}
		}
	}
	marked := len(x.places) <= min(mostMarked, int(a.size.x/12))
	for i := curves - 1; i >= 0; i-- {
		for _, c := range stretches(g, x, i, a.size.x) {
			if len(c.X) > 1 {
				a.curve(c, nthPen(i))
			}
			for j := 0; j < len(c.X) && (marked || len(c.X) == 1); j++ {
				a.add(marker(i, at(i, c.X[j], c.Y[j])))
			}
		}
	}
}

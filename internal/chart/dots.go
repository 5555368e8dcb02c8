package chart

import (
	"math"
	"slices"
)

// Dots is a chart of named estimates, each a dot on the bar of its interval. It has a panel for each group.
type Dots struct {
	Measure string
	Groups  []Group
	// Apart gives each panel its own range.
	Apart bool
	// Zero keeps 0 in sight, and marks it.
	Zero bool
}

// A Group is one panel of a [Dots] chart. Its rows run from the top.
type Group struct {
	Title string
	Rows  []Row
}

// A Row is an estimate with its name.
type Row struct {
	Name string
	Estimate
}

const rowHeight = 24

// dataRange leaves out the end of a bar that is many times any mean, which would crowd the dots
// into one. Means about zero say nothing of the size of things, so then it leaves out none.
func (d Dots) dataRange(groups ...Group) (s dataRange) {
	var rows []Row
	for _, g := range groups {
		rows = append(rows, g.Rows...)
	}
	for _, r := range rows {
		s.include(r.Mean)
	}
	size := s.magnitude()
	for _, r := range rows {
		for _, end := range [2]float64{r.Low, r.High} {
			if !d.Zero && size > 0 && finite(end) && math.Abs(end) > 10*size {
				end = math.Copysign(1.5*size, end)
			}
			s.include(end)
		}
	}
	if d.Zero {
		s.include(0)
	}
	return s
}

// Figure lays the chart out.
func (d Dots) Figure(l Layout) *Figure {
	f, left, right := l.begin()
	var titles, names []string
	for _, g := range d.Groups {
		titles = append(titles, g.Title)
		for _, r := range g.Rows {
			names = append(names, r.Name)
		}
	}
	columns, width := arrange(len(d.Groups), right-left, 340)
	if !d.Apart && len(d.Groups) <= 3 { // one above another, they are easier to compare
		columns, width = 1, right-left
	}
	nameWidth, shared := math.Ceil(f.widest(names, min(260, 0.38*width))), d.dataRange(d.Groups...)
	f.panels(titles, columns, left, width, func(i int, corner vec) float64 {
		s := shared
		if d.Apart {
			s = d.dataRange(d.Groups[i])
		}
		return d.panel(f, d.Groups[i].Rows, s, corner, width, nameWidth)
	})
	return l.end(f)
}

// barEnd returns a line that starts and stops at the tip: a cap, or an arrowhead if the bar runs off the axis.
func barEnd(tip vec, inward float64, runsOff bool) []vec {
	back := 0.0
	if runsOff {
		back = 6 * inward
	}
	return []vec{tip, tip.plus(vec{back, -5}), tip, tip.plus(vec{back, 5}), tip}
}

// panel draws columns of names, dots, means and, if there is room, intervals.
func (d Dots) panel(f *Figure, rows []Row, s dataRange, corner vec, width, nameWidth float64) float64 {
	means, intervals := make([]string, len(rows)), make([]string, len(rows))
	for i, r := range rows {
		means[i], intervals[i] = r.Text(s.magnitude())
	}
	meanEnd := corner.x + width - 6
	if width >= 600 {
		meanEnd -= math.Ceil(f.widest(intervals, width)) + 16
	} else {
		clear(intervals)
	}
	from, to := corner.x+nameWidth+22, meanEnd-math.Ceil(f.widest(means, width))-16
	axis, bottom := s.axis(5), corner.y+float64(rowHeight*len(rows))
	at := func(value, y float64) vec { return vec{interpolate(from, to, axis.fraction(value)), y} }
	for i := 0; i < len(rows); i += 2 {
		top := corner.plus(vec{0, float64(rowHeight * i)})
		f.add(tile{top, top.plus(vec{width, rowHeight}), rgb(stripeColor), ""})
	}
	ticks := roundTicks(axis, to-from, f.tickWidth)
	for _, t := range ticks {
		x := interpolate(from, to, t.fraction)
		f.line(vec{x, corner.y}, vec{x, bottom}, gridColor)
	}
	if d.Zero {
		f.line(at(0, corner.y), at(0, bottom), axisColor)
	}
	for i, r := range rows {
		y, p := corner.y+float64(rowHeight*i+rowHeight/2), pen{color: rgb(blue), width: 1.5}
		f.text(vec{corner.x + 6, y}, f.fit(r.Name, smallSize, nameWidth), smallSize, textColor, leftEnd)
		f.text(vec{meanEnd, y}, means[i], smallSize, textColor, rightEnd)
		f.text(vec{corner.x + width - 6, y}, intervals[i], smallSize, mutedColor, rightEnd)
		if r.Bounded() {
			low, high := at(r.Low, y), at(r.High, y)
			f.add(stroke{slices.Concat(barEnd(low, 1, r.Low < min(s.low, axis.Min)), barEnd(high, -1, r.High > max(s.high, axis.Max))), p})
		}
		if r.Known() {
			f.add(disc{at(r.Mean, y), 3.5, p.color})
		}
	}
	f.line(vec{from, bottom}, vec{to, bottom}, axisColor)
	height := f.drawXTicks(ticks, "", vec{from, bottom}, to-from)
	if f.textWidth(d.Measure, bodySize) > to-from {
		from, to = corner.x, corner.x+width
	}
	return bottom - corner.y + height + f.axisTitle(d.Measure, vec{from, bottom + height}, to-from)
}

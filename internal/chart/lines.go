package chart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// Lines is a chart of curves, in panels that stand one above another.
type Lines struct {
	Title, Subtitle string
	X               Axis
	Panels          []Panel
}

// A Panel is one plot of a [Lines] chart. It has its own y axis and legend.
type Panel struct {
	Y      Axis
	Curves []Curve
}

// A Curve is a named line through one or more points. Curves of one name look alike in every panel.
type Curve struct {
	Name string
	X, Y []float64
	// Low and High bound a band about the curve, unless they are nil.
	Low, High []float64
}

const (
	linesWidth, panelHeight = 960, 360
	legendRow, maxNameWidth = 18, 220
	// maxLegendRows is how many curves fit a legend. Those that stay lowest are left grey.
	maxLegendRows = 20
)

// nthPen takes Okabe and Ito's colours, which stay distinct with the common kinds
// of colour blindness, less the yellow. When they repeat, the dashes differ.
func nthPen(n int) pen {
	colors := [...]uint32{blue, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, skyBlue, black}
	dashes := [...][]float64{nil, {7, 5}, {0.5, 4.5}, {8, 4.5, 0.5, 4.5}, {3, 5}, {14, 5}}
	return pen{rgb(colors[n%len(colors)]), 2, dashes[n/len(colors)%len(dashes)]}
}

func unnamedPen() pen { return pen{color: rgb(0xc4c8d0), width: 1} }

// split returns the curves that the legend names, the highest peak first, and the others.
func (p Panel) split() (named, others []Curve) {
	curves := slices.Clone(p.Curves)
	if len(curves) > 7 { // with colours enough for all, their order is the caller's
		slices.SortStableFunc(curves, func(a, b Curve) int { return cmp.Compare(slices.Max(b.Y), slices.Max(a.Y)) })
	}
	n := min(len(curves), maxLegendRows)
	return curves[:n], curves[n:]
}

// Figure lays the chart out.
func (l Lines) Figure() *Figure {
	f := newFigure(linesWidth, l.Title, l.Subtitle)
	pens, nameWidth := map[string]pen{}, 80.0
	for _, p := range l.Panels {
		named, _ := p.split()
		for _, c := range named {
			if _, ok := pens[c.Name]; !ok {
				pens[c.Name] = nthPen(len(pens))
			}
			nameWidth = max(nameWidth, f.textWidth(f.fit(c.Name, smallSize, maxNameWidth), smallSize))
		}
	}
	f.height = headerHeight
	for _, p := range l.Panels {
		a := plotArea{f, l.X, p.Y, vec{margin + 34, f.height + 36}, vec{linesWidth - 2*margin - 104 - math.Ceil(nameWidth), panelHeight}}
		a.frame()
		named, others := p.split()
		for _, c := range others {
			a.curve(c, unnamedPen())
		}
		for _, c := range named {
			a.band(c, pens[c.Name])
		}
		for _, c := range slices.Backward(named) {
			a.curve(c, pens[c.Name])
		}
		a.legend(named, pens, len(others))
		f.height += 36 + panelHeight + 58
	}
	return f
}

// A plotArea is the rectangle of a figure that lies within a panel's axes.
type plotArea struct {
	*Figure
	x, y         Axis
	corner, size vec
}

func (a plotArea) at(x, y float64) vec {
	return a.corner.plus(vec{float64(a.x.fraction(x) * a.size.x), float64((1 - a.y.fraction(y)) * a.size.y)})
}

func (a plotArea) points(xs, ys []float64) []vec {
	points := make([]vec, len(xs))
	for i, x := range xs {
		points[i] = a.at(x, ys[i])
	}
	return thinOut(points)
}

func (a plotArea) frame() {
	for _, y := range a.y.ticks(6) {
		a.line(a.at(a.x.Min, y), a.at(a.x.Max, y), gridColor)
		a.text(a.at(a.x.Min, y).minus(vec{9, 0}), tickText(y), smallSize, mutedColor, rightEnd)
	}
	for _, x := range a.x.ticks(10) {
		foot := a.at(x, a.y.Min)
		a.line(foot, foot.plus(vec{0, 5}), axisColor)
		a.text(foot.plus(vec{0, 17}), tickText(x), smallSize, mutedColor, middle)
	}
	a.line(a.at(a.x.Min, a.y.Min), a.at(a.x.Max, a.y.Min), axisColor)
	a.text(vec{margin, a.corner.y - 22}, a.fit(a.y.Label, bodySize, a.size.x), bodySize, textColor, leftEnd)
	a.text(a.at(a.x.Min, a.y.Min).plus(vec{a.size.x, 76}.times(0.5)), a.fit(a.x.Label, bodySize, a.size.x), bodySize, textColor, middle)
}

func (a plotArea) curve(c Curve, p pen) { a.add(stroke{a.points(c.X, c.Y), p}) }

func (a plotArea) band(c Curve, p pen) {
	if c.Low != nil {
		back := a.points(c.X, c.Low)
		slices.Reverse(back)
		p.color.A = 0x30
		a.add(polygon{append(a.points(c.X, c.High), back...), p.color})
	}
}

// legend lists the curves in the order in which they end, from the top.
func (a plotArea) legend(named []Curve, pens map[string]pen, others int) {
	at := a.corner.plus(vec{a.size.x + 24, 0})
	key := func(name string, p pen) {
		a.add(stroke{[]vec{at, at.plus(vec{32, 0})}, p})
		a.text(at.plus(vec{42, 0}), a.fit(name, smallSize, maxNameWidth), smallSize, textColor, leftEnd)
		at.y += legendRow
	}
	slices.SortStableFunc(named, func(a, b Curve) int { return cmp.Compare(b.Y[len(b.Y)-1], a.Y[len(a.Y)-1]) })
	for _, c := range named {
		key(c.Name, pens[c.Name])
	}
	if others > 0 {
		key(fmt.Sprint(others, " more"), unnamedPen())
	}
}

package chart

import (
	"math"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// A Chart shows one or more estimates, and can be laid out at any width.
type Chart interface {
	Figure(Layout) *Figure
}

// A Layout says how wide a chart is drawn, and with which titles.
type Layout struct {
	// Width is in an SVG's pixels, and at least 320.
	Width           float64
	Title, Subtitle string
	// Inline is for a page, which shows the titles and gives the margins itself.
	Inline bool
}

// begin returns a figure as high as its titles, and the left and right edges of the space below them.
func (l Layout) begin() (f *Figure, left, right float64) {
	f = newFigure(l.Width, "", "")
	f.title = input.Line(l.Title)
	if l.Inline {
		f.height = 4
		return f, 2, l.Width - 2
	}
	f.height = 20
	f.height += f.paragraph(vec{margin, f.height}, l.Title, titleSize, l.Width-2*margin, textColor) + 2
	f.height += f.paragraph(vec{margin, f.height}, l.Subtitle, bodySize, l.Width-2*margin, mutedColor) + 16
	return f, margin, l.Width - margin
}

// end adds the bottom margin.
func (l Layout) end(f *Figure) *Figure {
	f.height = math.Ceil(f.height)
	if !l.Inline {
		f.height += 14
	}
	return f
}

const gutter = 28

// arrange puts n panels in rows of as many as fit, and returns the width of a panel.
func arrange(n int, room, narrowest float64) (columns int, width float64) {
	most := max(1, int((room+gutter)/(narrowest+gutter)))
	rows := (n + most - 1) / most
	columns = (n + rows - 1) / rows
	return columns, math.Floor((room+gutter)/float64(columns)) - gutter
}

// panels draws each panel below its title. draw returns the height that it used.
func (f *Figure) panels(titles []string, columns int, left, width float64, draw func(i int, corner vec) float64) {
	for first := 0; first < len(titles); first += columns {
		row := titles[first:min(first+columns, len(titles))]
		corner := func(i int) vec { return vec{left + float64(float64(i)*(width+gutter)), f.height} }
		head, body := 0.0, 0.0
		if first > 0 {
			f.height += 18
		}
		for i, title := range row {
			head = max(head, f.paragraph(corner(i), title, bodySize, width, textColor))
		}
		if head > 0 {
			f.line(vec{left, f.height + head + 3}, corner(len(row)).plus(vec{-gutter, head + 3}), gridColor)
			f.height += head + 10
		}
		for i := range row {
			body = max(body, draw(first+i, corner(i)))
		}
		f.height += body
	}
}

// An Estimate is a mean with its interval. Each is NaN if it is not known.
type Estimate struct{ Mean, Low, High float64 }

// Unknown returns the estimate of a point that has no result.
func Unknown() Estimate { return Estimate{math.NaN(), math.NaN(), math.NaN()} }

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Known reports whether there is a mean.
func (e Estimate) Known() bool { return finite(e.Mean) }

// Bounded reports whether there is an interval too.
func (e Estimate) Bounded() bool { return e.Known() && finite(e.Low) && finite(e.High) }

// Text formats the mean and the interval, with the decimals that give a number as large as size four digits.
func (e Estimate) Text(size float64) (mean, interval string) {
	mean, interval = "-", "-"
	if e.Known() {
		mean = formatDigits(e.Mean, size, 4)
	}
	if e.Bounded() {
		interval = formatDigits(e.Low, size, 4) + " to " + formatDigits(e.High, size, 4)
	}
	return mean, interval
}

func formatDigits(x, size float64, n int) string {
	if size = math.Abs(size); size >= 1e9 || size != 0 && size < 1e-5 {
		return strconv.FormatFloat(x, 'g', n, 64)
	}
	decimals := n - 1
	for ; size >= 10 && decimals > 0; size /= 10 {
		decimals--
	}
	for ; size > 0 && size < 0.1; size *= 10 {
		decimals++
	}
	return report.Fixed(x, decimals)
}

// A Grid has an estimate for each pair of values of two scales.
type Grid struct {
	Title string
	X, Y  Scale
	At    func(x, y int) Estimate
}

// Each calls f with every estimate.
func (g Grid) Each(f func(Estimate)) {
	for x := range g.X.Names {
		for y := range g.Y.Names {
			f(g.At(x, y))
		}
	}
}

func titles(grids []Grid) (all []string) {
	for _, g := range grids {
		all = append(all, g.Title)
	}
	return all
}

// A dataRange holds the lowest and the highest of some finite numbers, once it has found any.
type dataRange struct {
	low, high float64
	found     bool
}

func (s *dataRange) include(values ...float64) {
	for _, x := range values {
		switch {
		case !finite(x):
		case s.found:
			s.low, s.high = min(s.low, x), max(s.high, x)
		default:
			*s = dataRange{x, x, true}
		}
	}
}

func (s dataRange) magnitude() float64 { return max(-s.low, s.high) }

// axis returns an axis that covers the range, and ends on round numbers.
func (s dataRange) axis(parts float64) Axis {
	if s.high-s.low <= 1e-9*s.magnitude() {
		pad := s.magnitude() / 10
		s.low, s.high = s.low-pad, s.high+pad
		if pad == 0 {
			s.high = 1
		}
	}
	step := RoundUp((s.high - s.low) / parts / 2)
	return Axis{Min: roundDecimal(step * math.Floor(s.low/step+1e-9)), Max: roundDecimal(step * math.Ceil(s.high/step-1e-9))}
}

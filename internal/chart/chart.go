package chart

import (
	"math"
	"strconv"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// A Chart shows estimates, at any width. It must have at least one.
type Chart interface {
	Figure(Layout) *Figure
}

// A Layout is the place that a chart is drawn for.
type Layout struct {
	// Width is in an SVG's pixels, and at least 320.
	Width           float64
	Title, Subtitle string
	// Inline is for a page, which shows the titles and gives the margins itself.
	Inline bool
}

// begin returns a figure as high as its titles, and the ends of the room below them.
func (l Layout) begin() (f *Figure, left, right float64) {
	f = newFigure(l.Width, "", "")
	f.title = input.Line(l.Title)
	if l.Inline {
		f.height = 4
		return f, 2, l.Width - 2
	}
	f.height = 20
	f.height += f.paragraph(vec{margin, f.height}, l.Title, titleSize, l.Width-2*margin, strongInk) + 2
	f.height += f.paragraph(vec{margin, f.height}, l.Subtitle, bodySize, l.Width-2*margin, quietInk) + 16
	return f, margin, l.Width - margin
}

func (l Layout) end(f *Figure) *Figure {
	f.height = math.Ceil(f.height)
	if !l.Inline {
		f.height += 14
	}
	return f
}

const gutter = 28

// arrange sets n panels in rows of as many as fit, and returns each one's width.
func arrange(n int, room, narrowest float64) (columns int, width float64) {
	most := max(1, int((room+gutter)/(narrowest+gutter)))
	rows := (n + most - 1) / most
	columns = (n + rows - 1) / rows
	return columns, math.Floor((room+gutter)/float64(columns)) - gutter
}

// panels draws each below its title. draw returns the height that it took.
func (f *Figure) panels(titles []string, columns int, left, width float64, draw func(i int, corner vec) float64) {
	for first := 0; first < len(titles); first += columns {
		row := titles[first:min(first+columns, len(titles))]
		corner := func(i int) vec { return vec{left + float64(float64(i)*(width+gutter)), f.height} }
		head, body := 0.0, 0.0
		if first > 0 {
			f.height += 18
		}
		for i, title := range row {
			head = max(head, f.paragraph(corner(i), title, bodySize, width, strongInk))
		}
		if head > 0 {
			f.rule(vec{left, f.height + head + 3}, corner(len(row)).plus(vec{-gutter, head + 3}), gridInk)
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

// Text words the mean and the interval, to four figures of a number as large as size.
func (e Estimate) Text(size float64) (mean, interval string) {
	mean, interval = "-", "-"
	if e.Known() {
		mean = figures(e.Mean, size, 4)
	}
	if e.Bounded() {
		interval = figures(e.Low, size, 4) + " to " + figures(e.High, size, 4)
	}
	return mean, interval
}

func figures(x, size float64, n int) string {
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

// A span is the least and the greatest of some numbers.
type span struct {
	least, most float64
	any         bool
}

func (s *span) include(values ...float64) {
	for _, x := range values {
		switch {
		case !finite(x):
		case s.any:
			s.least, s.most = min(s.least, x), max(s.most, x)
		default:
			*s = span{x, x, true}
		}
	}
}

func (s span) size() float64 { return max(-s.least, s.most) }

// axis covers the span, and ends on round numbers.
func (s span) axis(parts float64) Axis {
	if s.most-s.least <= 1e-9*s.size() {
		pad := s.size() / 10
		s.least, s.most = s.least-pad, s.most+pad
		if pad == 0 {
			s.most = 1
		}
	}
	step := RoundUp((s.most - s.least) / parts / 2)
	return Axis{Min: tidy(step * math.Floor(s.least/step+1e-9)), Max: tidy(step * math.Ceil(s.most/step-1e-9))}
}

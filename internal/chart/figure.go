// Package chart draws charts, as SVG, PNG and PDF.
//
// A chart lays itself out as a [Figure], which is a list of marks: strokes, polygons,
// labels and so on. Each mark can then draw itself in each format. Products are converted
// to float64 before they are summed, so that no CPU fuses the two and moves a mark.
package chart

import (
	"context"
	"image"
	"image/color"
	"io"
	"math"

	"github.com/agon/agon/internal/input"
)

// A Figure is a chart that has been laid out.
type Figure struct {
	width, height float64
	title         string
	marks         []mark // from the back to the front

	// fallback, if not nil, has characters that the typeface lacks.
	typeface, fallback *Font
}

// Extensions returns the file extensions that [Figure.Write] takes.
func Extensions() []string { return []string{".svg", ".png", ".pdf"} }

// Write writes the figure in the format of one of the [Extensions].
func (f *Figure) Write(ctx context.Context, w io.Writer, extension string) error {
	switch extension {
	case ".png":
		return f.WritePNG(ctx, w)
	case ".pdf":
		return f.WritePDF(ctx, w)
	}
	return f.WriteSVG(w)
}

// A mark is one shape or text in a figure.
type mark interface {
	svg() string
	drawPNG(pngCanvas)
	drawPDF(*pdfPage)
}

// A vec is a position or a distance, in SVG's pixels from the top left.
type vec struct{ x, y float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(k float64) vec { return vec{float64(a.x * k), float64(a.y * k)} }
func (a vec) dot(b vec) float64   { return float64(a.x*b.x) + float64(a.y*b.y) }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec           { return a.times(1 / a.length()) }

// interpolate returns the number that lies a fraction of the way from a to b.
func interpolate(a, b, fraction float64) float64 { return a + float64(fraction*(b-a)) }

// A pen is the style of a line, whose ends are always round. Its dashes are the lengths that are drawn and skipped, in turn.
type pen struct {
	color  color.NRGBA
	width  float64
	dashes []float64
}

// A stroke is a line through one or more points.
type stroke struct {
	points []vec
	pen
}

// A polygon is a filled shape with straight sides.
type polygon struct {
	points []vec
	color  color.NRGBA
}

// A disc is a filled circle.
type disc struct {
	center vec
	radius float64
	color  color.NRGBA
}

// An anchor is the fraction of a label's width that lies left of its position.
type anchor float64

const (
	leftEnd  anchor = 0
	middle   anchor = 0.5
	rightEnd anchor = 1
)

// A label is one line of text.
type label struct {
	at     vec // on the baseline
	text   string
	size   float64
	color  color.NRGBA
	anchor anchor
	// vertical text reads from the bottom to the top.
	vertical bool
}

// A tile is a rectangle with sharp edges. A browser shows its tooltip under the pointer.
type tile struct {
	from, to vec
	color    color.NRGBA
	tooltip  string
}

// A bitmap is an image that takes the place of very many tiles.
type bitmap struct {
	from, to vec
	*image.Paletted
}

const (
	margin                         = 28
	titleSize, bodySize, smallSize = 19, 13, 12
	// headerHeight is the height of the title and the subtitle.
	headerHeight = 76

	white, black, blue, skyBlue       = 0xffffff, 0x222222, 0x0072b2, 0x56b4e9
	textColor, mutedColor             = 0x1f2430, 0x5c6370
	axisColor, gridColor, stripeColor = 0x8b919c, 0xe6e8ec, 0xf6f7f9
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func newFigure(width float64, title, subtitle string) *Figure {
	f := &Figure{width: width, title: input.Line(title), typeface: DefaultFont()}
	f.text(vec{margin, 32}, f.fit(title, titleSize, width-2*margin), titleSize, textColor, leftEnd)
	f.text(vec{margin, 56}, f.fit(subtitle, bodySize, width-2*margin), bodySize, mutedColor, leftEnd)
	return f
}

func (f *Figure) add(marks ...mark) { f.marks = append(f.marks, marks...) }

// text centres a line of text on the height of at.
func (f *Figure) text(at vec, text string, size float64, hex uint32, a anchor) {
	if text != "" {
		f.add(label{at.plus(vec{0, size}.times(0.35)), text, size, rgb(hex), a, false})
	}
}

func (f *Figure) line(from, to vec, hex uint32) {
	f.add(stroke{[]vec{from, to}, pen{color: rgb(hex), width: 1}})
}

// thinOut leaves out the points that are within half a pixel of the last one kept.
func thinOut(points []vec) (kept []vec) {
	for i, p := range points {
		if i == 0 || i == len(points)-1 || p.minus(kept[len(kept)-1]).length() >= 0.5 {
			kept = append(kept, p)
		}
	}
	return kept
}

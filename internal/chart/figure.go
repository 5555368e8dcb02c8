// Package chart draws charts, as SVG, PNG and PDF.
//
// A chart lays itself out as a [Figure] of strokes, polygons and labels, which
// each format then renders. Products are converted before they are summed, so
// that no CPU fuses the two and a picture has the same bytes everywhere.
package chart

import (
	"context"
	"image"
	"image/color"
	"io"
	"math"

	"golang.org/x/image/font/gofont/gomedium"

	"github.com/agon/agon/internal/input"
)

// A Figure is a chart that has been laid out.
type Figure struct {
	width, height float64
	title         string
	marks         []mark // from the back to the front

	// spare, if not nil, has characters that the typeface lacks.
	typeface, spare *Font
}

// Extensions returns those of the formats that [Figure.Write] has.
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

// A mark can render itself in each format.
type mark interface {
	svg() string
	paint(*raster)
	print(*sheet)
}

// A vec is a position or a distance, in SVG's pixels from the top left.
type vec struct{ x, y float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(k float64) vec { return vec{float64(a.x * k), float64(a.y * k)} }
func (a vec) dot(b vec) float64   { return float64(a.x*b.x) + float64(a.y*b.y) }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }
func (a vec) unit() vec           { return a.times(1 / a.length()) }

// between returns the number that lies a share of the way from a to b.
func between(a, b, share float64) float64 { return a + float64(share*(b-a)) }

// A pen draws with round ends. Its dashes are the lengths that are drawn and skipped, in turn.
type pen struct {
	ink    color.NRGBA
	width  float64
	dashes []float64
}

type stroke struct {
	points []vec
	pen
}

type polygon struct {
	points []vec
	ink    color.NRGBA
}

type disc struct {
	center vec
	radius float64
	ink    color.NRGBA
}

// An anchor is the share of a label's width that lies left of its position.
type anchor float64

const (
	leftEnd  anchor = 0
	middle   anchor = 0.5
	rightEnd anchor = 1
)

type label struct {
	at     vec // on the baseline
	text   string
	size   float64
	ink    color.NRGBA
	anchor anchor
	// upright text reads from the bottom to the top.
	upright bool
}

// A tile is a rectangle with sharp edges. A browser shows its hint under the pointer.
type tile struct {
	from, to vec
	ink      color.NRGBA
	hint     string
}

// A bitmap stands in for tiles that are too many.
type bitmap struct {
	from, to vec
	*image.Paletted
}

const (
	margin                         = 28
	titleSize, bodySize, smallSize = 19, 13, 12
	// headHeight is what the title and subtitle take.
	headHeight = 76

	white, strongInk, quietInk, axisInk, gridInk = 0xffffff, 0x1f2430, 0x5c6370, 0x8b919c, 0xe6e8ec
	stripeInk, blueInk, skyInk, blackInk         = 0xf6f7f9, 0x0072b2, 0x56b4e9, 0x222222
)

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

func newFigure(width float64, title, subtitle string) *Figure {
	f := &Figure{width: width, title: input.Line(title), typeface: must(parseFont(gomedium.TTF))}
	f.text(vec{margin, 32}, f.fit(title, titleSize, width-2*margin), titleSize, strongInk, leftEnd)
	f.text(vec{margin, 56}, f.fit(subtitle, bodySize, width-2*margin), bodySize, quietInk, leftEnd)
	return f
}

// must is for the font, which is compiled in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f *Figure) add(marks ...mark) { f.marks = append(f.marks, marks...) }

// text centres a line of text on the height of at.
func (f *Figure) text(at vec, text string, size float64, ink uint32, a anchor) {
	if text != "" {
		f.add(label{at.plus(vec{0, size}.times(0.35)), text, size, rgb(ink), a, false})
	}
}

func (f *Figure) rule(from, to vec, ink uint32) {
	f.add(stroke{[]vec{from, to}, pen{ink: rgb(ink), width: 1}})
}

// thinned leaves out the points that are within half a pixel of the last one kept.
func thinned(points []vec) (kept []vec) {
	for i, p := range points {
		if i == 0 || i == len(points)-1 || p.minus(kept[len(kept)-1]).length() >= 0.5 {
			kept = append(kept, p)
		}
	}
	return kept
}

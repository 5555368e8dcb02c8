package trails

import (
	"image"
	"image/color"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A vec is a position or a distance in pixels.
type vec struct{ x, y float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(k float64) vec { return vec{k * a.x, k * a.y} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

// A canvas paints smooth shapes.
type canvas struct{ *image.RGBA }

func (c canvas) within(r image.Rectangle) canvas { return canvas{c.SubImage(r).(*image.RGBA)} }

func (c canvas) fill(r image.Rectangle, ink color.RGBA) {
	draw.Draw(c.RGBA, r, image.NewUniform(ink), image.Point{}, draw.Src)
}

// shape paints what lies within reach of the box that a and b span. It is given
// by how far a point lies outside it, which also says how much of a pixel on its
// edge to cover.
func (c canvas) shape(a, b vec, reach float64, ink color.RGBA, outside func(vec) float64) {
	box := image.Rect(int(a.x), int(a.y), int(b.x), int(b.y)).Inset(-int(reach) - 2).Intersect(c.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if cover := 0.5 - outside(vec{float64(x) + 0.5, float64(y) + 0.5}); cover > 0 {
				c.SetRGBA(x, y, mix(c.RGBAAt(x, y), ink, min(cover, 1)))
			}
		}
	}
}

// line paints a stroke with round ends.
func (c canvas) line(a, b vec, width float64, ink color.RGBA) {
	along := b.minus(a)
	squared := max(along.dot(along), 1e-9)
	c.shape(a, b, width/2, ink, func(p vec) float64 {
		p = p.minus(a)
		t := min(max(p.dot(along)/squared, 0), 1)
		return p.minus(along.times(t)).length() - width/2
	})
}

func (c canvas) disc(at vec, radius float64, ink color.RGBA) { c.line(at, at, 2*radius, ink) }

func (c canvas) ring(at vec, radius, width float64, ink color.RGBA) {
	c.shape(at, at, radius+width, ink, func(p vec) float64 {
		return math.Abs(p.minus(at).length()-radius) - width/2
	})
}

func (c canvas) diamond(at vec, radius float64, ink color.RGBA) {
	c.shape(at, at, radius, ink, func(p vec) float64 {
		return (math.Abs(p.x-at.x) + math.Abs(p.y-at.y) - radius) / math.Sqrt2
	})
}

// text writes from the left, centred on the height of at.
func (c canvas) text(at vec, face font.Face, ink color.RGBA, s string) {
	dot := fixed.Point26_6{X: fixed.Int26_6(64 * at.x), Y: fixed.I(int(math.Round(at.y))) + face.Metrics().CapHeight/2}
	(&font.Drawer{Dst: c.RGBA, Src: image.NewUniform(ink), Face: face, Dot: dot}).DrawString(s)
}

func textWidth(face font.Face, s string) float64 { return float64(font.MeasureString(face, s)) / 64 }

// mix returns the colour that lies a share of the way from a to b.
func mix(a, b color.RGBA, share float64) color.RGBA {
	blend := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{blend(a.R, b.R), blend(a.G, b.G), blend(a.B, b.B), 0xff}
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

type faces struct{ title, body, small font.Face }

func newFaces() (f faces, err error) {
	typeface, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		return f, err
	}
	for size, face := range map[float64]*font.Face{22: &f.title, 14: &f.body, 11: &f.small} {
		if *face, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: size, DPI: 72}); err != nil {
			return f, err
		}
	}
	return f, nil
}

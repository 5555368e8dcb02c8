package trails

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/agon/agon/internal/chart"
)

// A vec is a position or a distance in pixels.
type vec struct{ x, y float64 }

func (a vec) plus(b vec) vec      { return vec{a.x + b.x, a.y + b.y} }
func (a vec) minus(b vec) vec     { return vec{a.x - b.x, a.y - b.y} }
func (a vec) times(k float64) vec { return vec{k * a.x, k * a.y} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y }
func (a vec) length() float64     { return math.Sqrt(a.dot(a)) }

// A canvas paints smooth shapes and text on an image. It does not use vgimg, as
// charts do, which is too slow for the two million steps that a picture can have.
type canvas struct {
	*image.RGBA
	font *chart.Font
}

func (c canvas) within(r image.Rectangle) canvas { return canvas{c.SubImage(r).(*image.RGBA), c.font} }

func (c canvas) fill(r image.Rectangle, rgba color.RGBA) {
	draw.Draw(c.RGBA, r, image.NewUniform(rgba), image.Point{}, draw.Src)
}

// shape paints what lies within reach of the box that a and b span. It is given
// by how far a point lies outside it, which also says how much of a pixel on its
// edge to cover.
func (c canvas) shape(a, b vec, reach float64, rgba color.RGBA, outside func(vec) float64) {
	box := image.Rect(int(a.x), int(a.y), int(b.x), int(b.y)).Inset(-int(reach) - 2).Intersect(c.Rect)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if cover := 0.5 - outside(vec{float64(x) + 0.5, float64(y) + 0.5}); cover > 0 {
				c.SetRGBA(x, y, mix(c.RGBAAt(x, y), rgba, min(cover, 1)))
			}
		}
	}
}

// line paints a stroke with round ends.
func (c canvas) line(a, b vec, width float64, rgba color.RGBA) {
	along := b.minus(a)
	squared := max(along.dot(along), 1e-9)
	c.shape(a, b, width/2, rgba, func(p vec) float64 {
		p = p.minus(a)
		t := min(max(p.dot(along)/squared, 0), 1)
		return p.minus(along.times(t)).length() - width/2
	})
}

func (c canvas) disc(at vec, radius float64, rgba color.RGBA) { c.line(at, at, 2*radius, rgba) }

func (c canvas) ring(at vec, radius, width float64, rgba color.RGBA) {
	c.shape(at, at, radius+width, rgba, func(p vec) float64 {
		return math.Abs(p.minus(at).length()-radius) - width/2
	})
}

func (c canvas) diamond(at vec, radius float64, rgba color.RGBA) {
	c.shape(at, at, radius, rgba, func(p vec) float64 {
		return (math.Abs(p.x-at.x) + math.Abs(p.y-at.y) - radius) / math.Sqrt2
	})
}

// text writes from the left, centred on the height of at.
func (c canvas) text(at vec, size float64, rgba color.RGBA, s string) {
	face := c.font.Face(size)
	dot := fixed.Point26_6{X: fixed.Int26_6(64 * at.x), Y: fixed.I(int(math.Round(at.y))) + face.Metrics().CapHeight/2}
	(&font.Drawer{Dst: c.RGBA, Src: image.NewUniform(rgba), Face: face, Dot: dot}).DrawString(s)
}

// number writes the id of the player of an index, centred on at.
func (c canvas) number(at vec, size float64, rgba color.RGBA, i int) {
	id := strconv.Itoa(i + 1)
	c.text(at.minus(vec{c.font.Width(id, size) / 2, 0}), size, rgba, id)
}

// mix returns the colour that lies a share of the way from a to b.
func mix(a, b color.RGBA, share float64) color.RGBA {
	blend := func(a, b uint8) uint8 { return uint8(float64(a) + share*(float64(b)-float64(a)) + 0.5) }
	return color.RGBA{blend(a.R, b.R), blend(a.G, b.G), blend(a.B, b.B), 0xff}
}

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

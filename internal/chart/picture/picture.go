// Package picture draws lattices: one step as a PNG, or a run as an animated GIF.
// Experiment databases keep these files by their hashes, so their bytes must not change.
// Other pictures share its [Animation] and [LegendName].
package picture

import (
	"image"
	"image/png"
	"io"

	"github.com/agon/agon/spatial"
)

// Sides of pictures, in pixels.
const (
	smallSide = 600  // a small lattice is enlarged to at most this
	stillSide = 4096 // a huge one is sampled down to this in a PNG,
	movieSide = 1024 // and to this in a GIF
)

// A Grid is a [spatial.Lattice] or a [spatial.View].
type Grid interface {
	Size() (width, height int)
	At(x, y int) spatial.Strategy
}

// MaxStrategies is the most that a legend may name. The rest of a GIF's 256 colours are for its text.
const MaxStrategies = 256 - legendGreys

// A Style says how to draw a lattice. The zero Style is the field's classic one.
type Style struct {
	Palette Palette
	// Legend names the strategies, which then have a colour each. If it is nil there
	// are two, and a cell's colour shows its strategy both before and after the step.
	Legend []string
	// Hexagons are drawn in place of squares.
	Hexagons bool
}

// WritePNG draws the step from previous to current, which have the same size.
// To draw a start, pass it as both.
func WritePNG(w io.Writer, previous, current Grid, style Style) error {
	width, height := current.Size()
	c := newCanvas(width, height, stillSide, style)
	c.draw(previous, current)
	return png.Encode(w, c.image)
}

// A canvas is a picture in which each pixel shows one cell. Sampling a huge
// lattice, unlike averaging it, keeps the colours and their shares, and takes
// no longer than the picture is large.
type canvas struct {
	image  *image.Paletted
	tiling tiling
	named  bool
}

// A tiling says which cell each pixel shows.
type tiling interface {
	size() image.Point
	paint(picture *image.Paletted, colorAt func(x, y int) uint8)
}

func newCanvas(width, height, most int, style Style) *canvas {
	c := &canvas{named: style.Legend != nil}
	colors := style.Colors()
	if style.Hexagons {
		c.tiling = newHexagons(width, height, most)
	} else {
		c.tiling = newSquares(width, height, most)
	}
	if c.named || style.Hexagons {
		c.image = withLegend(c.tiling.size(), colors, style.Legend)
	} else {
		c.image = image.NewPaletted(image.Rectangle{Max: c.tiling.size()}, colors)
	}
	return c
}

func (c *canvas) draw(previous, current Grid) {
	c.tiling.paint(c.image, func(x, y int) uint8 {
		if c.named {
			return uint8(current.At(x, y))
		}
		return uint8(2*previous.At(x, y) + current.At(x, y))
	})
}

// Limits on an animation, not counting the frame of the start. They keep the file under 40 MB.
const (
	maxFrames = 500
	maxBits   = 1 << 28 // in all frames' pixels together
)

// How long a frame shows, in hundredths of a second.
const (
	frameDelay = 10
	lastDelay  = 150
)

// A GIF is the animation of a run on a lattice.
type GIF struct {
	*Animation
	canvas        *canvas
	steps, stride int64
}

// NewGIF begins the animation of a run of that many steps on a lattice of that size.
func NewGIF(w io.Writer, width, height int, steps int64, style Style) *GIF {
	c := newCanvas(width, height, movieSide, style)
	a := NewAnimation(w, c.image.Rect.Size(), c.image.Palette)
	frames := int64(min(maxFrames, maxBits/a.pixelBits/len(c.image.Pix)))
	return &GIF{Animation: a, canvas: c, steps: steps, stride: max(steps-1, 0)/frames + 1}
}

// Stride returns the number of steps from one frame to the next.
func (g *GIF) Stride() int64 { return g.stride }

// Add offers a step, from 0 for the start. It draws the multiples of the stride
// and the last step, and returns at once for the others.
func (g *GIF) Add(step int64, previous, current Grid) error {
	delay := frameDelay
	if step == g.steps {
		delay = lastDelay
	} else if step%g.stride != 0 {
		return nil
	}
	g.canvas.draw(previous, current)
	return g.WriteFrame(g.canvas.image, delay)
}

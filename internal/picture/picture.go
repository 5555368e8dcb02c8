// Package picture draws lattices: one step as a PNG, or a run as an animated GIF.
package picture

import (
	"image"
	"image/color"
	"image/png"
	"io"

	"github.com/agon/agon/internal/input"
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

// A Palette colours a cell by its strategy before and after a step.
type Palette int

const (
	// Classic is the field's own: blue stayed a cooperator, red stayed a
	// defector, green became a cooperator and yellow became a defector.
	Classic Palette = iota
	// ColorBlind has dark blue, orange, light blue and pale yellow in their
	// places. They differ in lightness too, so they survive printing in grey.
	ColorBlind
)

// Names returns the name of every palette, in order.
func (Palette) Names() []string { return []string{"classic", "colorblind"} }

func (p Palette) String() string { return p.Names()[p] }

// MarshalText returns the palette's name.
func (p Palette) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads a name, in any letter case.
func (p *Palette) UnmarshalText(text []byte) error {
	i := input.Find(p.Names(), string(text))
	if i < 0 {
		return input.Errorf("%s", input.Unknown("palette", string(text), p.Names()))
	}
	*p = Palette(i)
	return nil
}

// colors is indexed by twice the strategy before plus the strategy after.
func (p Palette) colors() color.Palette {
	rgb := func(r, g, b uint8) color.Color { return color.RGBA{r, g, b, 255} }
	if p == ColorBlind {
		return color.Palette{rgb(16, 48, 120), rgb(255, 244, 170), rgb(130, 195, 245), rgb(205, 90, 0)}
	}
	return color.Palette{rgb(25, 60, 215), rgb(255, 225, 30), rgb(30, 190, 60), rgb(220, 30, 30)}
}

// WritePNG draws the step from previous to current, which have the same size.
// To draw a start, pass it as both.
func WritePNG(w io.Writer, previous, current Grid, palette Palette) error {
	width, height := current.Size()
	c := newCanvas(width, height, stillSide, palette)
	c.draw(previous, current)
	return png.Encode(w, c.image)
}

// A canvas is a picture in which each pixel shows one cell. Sampling a huge
// lattice, unlike averaging it, keeps the four colours and their shares, and
// takes no longer than the picture is large.
type canvas struct {
	image         *image.Paletted
	columns, rows []int // of the lattice, by pixel
}

func newCanvas(width, height, most int, palette Palette) *canvas {
	longer := max(width, height)
	zoom, skip := max(1, smallSide/longer), (longer+most-1)/most
	cellsOf := func(side int) []int {
		// A thin lattice is stretched across, by a whole factor, to stay in sight.
		const thinnest = 8
		pixels := side * zoom / skip
		if pixels < thinnest {
			pixels = min(side, thinnest) * ((thinnest + side - 1) / side)
		}
		cells := make([]int, pixels)
		for i := range cells {
			cells[i] = int(int64(2*i+1) * int64(side) / int64(2*len(cells)))
		}
		return cells
	}
	c := &canvas{columns: cellsOf(width), rows: cellsOf(height)}
	c.image = image.NewPaletted(image.Rect(0, 0, len(c.columns), len(c.rows)), palette.colors())
	return c
}

func (c *canvas) draw(previous, current Grid) {
	stride := c.image.Stride
	for j, y := range c.rows {
		pixels := c.image.Pix[j*stride:][:stride]
		if j > 0 && y == c.rows[j-1] {
			copy(pixels, c.image.Pix[(j-1)*stride:])
			continue
		}
		for i, x := range c.columns {
			if i > 0 && x == c.columns[i-1] {
				pixels[i] = pixels[i-1]
			} else {
				pixels[i] = uint8(2*previous.At(x, y) + current.At(x, y))
			}
		}
	}
}

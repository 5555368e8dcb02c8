package picture

import (
	"io"
)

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

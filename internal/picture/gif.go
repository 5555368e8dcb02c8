package picture

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"io"
	"slices"
)

// Limits on an animation, not counting the frame of the start. At about two bits
// a pixel, the most that four colours take, they keep the file under 40 MB.
const (
	maxFrames = 500
	maxPixels = 1 << 27 // in all frames together
)

// How long a frame shows, in hundredths of a second.
const (
	frameDelay = 10
	lastDelay  = 150
)

// A GIF writes a run as an animation. image/gif wants every frame at once;
// this holds only one.
type GIF struct {
	w             io.Writer
	canvas        *canvas
	steps, stride int64
	pending       []byte // not yet written
	packed        bytes.Buffer
}

// NewGIF begins the animation of a run of that many steps on a lattice of that size.
func NewGIF(w io.Writer, width, height int, steps int64, palette Palette) *GIF {
	g := &GIF{w: w, canvas: newCanvas(width, height, movieSide, palette), steps: steps}
	frames := int64(min(maxFrames, maxPixels/len(g.canvas.image.Pix)))
	g.stride = max(steps-1, 0)/frames + 1

	const fourColors = 0x80 | 7<<4 | 1 // one table for all frames, of 8-bit primaries and 2^(1+1) entries
	g.pending = append(g.appendSize([]byte("GIF89a")), fourColors, 0, 0)
	for _, c := range g.canvas.image.Palette {
		red, green, blue, _ := c.RGBA()
		g.pending = append(g.pending, byte(red>>8), byte(green>>8), byte(blue>>8))
	}
	const loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	g.pending = append(g.pending, loopForever...)
	return g
}

// Stride returns the number of steps from one frame to the next.
func (g *GIF) Stride() int64 { return g.stride }

// Add offers a step, from 0 for the start. It draws the multiples of the stride
// and the last step, and returns at once for the others.
func (g *GIF) Add(step int64, previous, current Grid) error {
	delay := byte(frameDelay)
	if step == g.steps {
		delay = lastDelay
	} else if step%g.stride != 0 {
		return nil
	}
	g.canvas.draw(previous, current)

	const pixelBits = 2
	g.packed.Reset()
	packer := lzw.NewWriter(&g.packed, lzw.LSB, pixelBits)
	if _, err := packer.Write(g.canvas.image.Pix); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	b := append(g.pending, 0x21, 0xf9, 4, 0, delay, 0, 0, 0)            // the frame's timing
	b = append(g.appendSize(append(b, 0x2c, 0, 0, 0, 0)), 0, pixelBits) // its place: the whole picture
	for block := range slices.Chunk(g.packed.Bytes(), 255) {
		b = append(append(b, byte(len(block))), block...)
	}
	return g.write(append(b, 0))
}

// Close ends the animation. It does not close the writer.
func (g *GIF) Close() error { return g.write(append(g.pending, 0x3b)) }

func (g *GIF) write(b []byte) error {
	_, err := g.w.Write(b)
	g.pending = b[:0]
	return err
}

func (g *GIF) appendSize(b []byte) []byte {
	size := g.canvas.image.Rect.Size()
	return binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(b, uint16(size.X)), uint16(size.Y))
}

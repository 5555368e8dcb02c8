package picture

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"io"
	"math/bits"
	"slices"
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

// A GIF writes a run as an animation. image/gif wants every frame at once;
// this holds only one.
type GIF struct {
	w             io.Writer
	canvas        *canvas
	steps, stride int64
	pixelBits     int
	pending       []byte // not yet written
	packed        bytes.Buffer
}

// NewGIF begins the animation of a run of that many steps on a lattice of that size.
func NewGIF(w io.Writer, width, height int, steps int64, style Style) *GIF {
	g := &GIF{w: w, canvas: newCanvas(width, height, movieSide, style), steps: steps}
	colors := g.canvas.image.Palette
	g.pixelBits = bits.Len(uint(len(colors) - 1))
	frames := int64(min(maxFrames, maxBits/g.pixelBits/len(g.canvas.image.Pix)))
	g.stride = max(steps-1, 0)/frames + 1

	const oneTable = 0x80 | 7<<4 // for all frames, of 8-bit primaries
	g.pending = append(g.appendSize([]byte("GIF89a")), oneTable|byte(g.pixelBits-1), 0, 0)
	for i := range 1 << g.pixelBits {
		red, green, blue, _ := colors[min(i, len(colors)-1)].RGBA()
		g.pending = append(g.pending, byte(red>>8), byte(green>>8), byte(blue>>8))
	}
	const loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	g.pending = append(g.pending, loopForever...)
	return g
}

// Continue leaves out the heading, for a writer that already has the earlier frames.
func (g *GIF) Continue() { g.pending = nil }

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

	g.packed.Reset()
	packer := lzw.NewWriter(&g.packed, lzw.LSB, g.pixelBits)
	if _, err := packer.Write(g.canvas.image.Pix); err != nil {
		return err
	}
	if err := packer.Close(); err != nil {
		return err
	}
	b := append(g.pending, 0x21, 0xf9, 4, 0, delay, 0, 0, 0)                    // the frame's timing
	b = append(g.appendSize(append(b, 0x2c, 0, 0, 0, 0)), 0, byte(g.pixelBits)) // its place: the whole picture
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

package picture

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"
	"math/bits"
	"slices"
)

// An Animation writes a looping GIF one frame at a time. image/gif wants all the frames in memory at once.
type Animation struct {
	// Written counts the bytes that have been written.
	Written int

	w         io.Writer
	pixelBits int
	// flags and transparent go before each frame, as they stand in the file.
	flags, transparent byte
	pending            []byte // not yet written
	compressed         bytes.Buffer
}

// NewAnimation begins an animation with 3 to 256 colours. If the last is
// transparent, pixels of that colour leave the frame before in sight.
func NewAnimation(w io.Writer, size image.Point, colors color.Palette) *Animation {
	last := len(colors) - 1
	a := &Animation{w: w, pixelBits: bits.Len(uint(last))}
	if colors[last] == color.Transparent {
		a.flags, a.transparent = gif.DisposalNone<<2|1, byte(last)
	}
	const globalPalette = 0x80 | 7<<4 // of 8-bit primaries
	a.pending = appendUint16s([]byte("GIF89a"), size.X, size.Y)
	a.pending = append(a.pending, globalPalette|byte(a.pixelBits-1), 0, 0)
	for i := range 1 << a.pixelBits {
		red, green, blue, _ := colors[min(i, last)].RGBA()
		a.pending = append(a.pending, byte(red>>8), byte(green>>8), byte(blue>>8))
	}
	const loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	a.pending = append(a.pending, loopForever...)
	return a
}

// Continue leaves out the header, for a writer that already has the earlier frames.
func (a *Animation) Continue() { a.pending = nil }

// WriteFrame adds a frame, which may cover only a part of the picture. The delay is in hundredths of a second.
func (a *Animation) WriteFrame(frame *image.Paletted, delay int) error {
	box := frame.Rect
	a.compressed.Reset()
	compressor := lzw.NewWriter(&a.compressed, lzw.LSB, a.pixelBits)
	for y := range box.Dy() {
		compressor.Write(frame.Pix[y*frame.Stride:][:box.Dx()]) // Close returns any error
	}
	if err := compressor.Close(); err != nil {
		return err
	}
	b := append(a.pending, 0x21, 0xf9, 4, a.flags, byte(delay), byte(delay>>8), a.transparent, 0) // the graphic control extension
	b = appendUint16s(append(b, 0x2c), box.Min.X, box.Min.Y, box.Dx(), box.Dy())                  // the image descriptor
	b = append(b, 0, byte(a.pixelBits))
	for block := range slices.Chunk(a.compressed.Bytes(), 255) {
		b = append(append(b, byte(len(block))), block...)
	}
	return a.write(append(b, 0))
}

// Close ends the animation. It does not close the writer.
func (a *Animation) Close() error { return a.write(append(a.pending, 0x3b)) }

func (a *Animation) write(b []byte) error {
	n, err := a.w.Write(b)
	a.Written += n
	a.pending = b[:0]
	return err
}

func appendUint16s(b []byte, values ...int) []byte {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint16(b, uint16(v))
	}
	return b
}

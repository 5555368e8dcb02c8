package trails

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"io"

	"github.com/agon/agon/internal/chart/picture"
)

// A deltaWriter writes each frame of an animation as its difference from the one before.
type deltaWriter struct {
	*picture.Animation
	nearest  map[uint32]uint8 // the index in the palette for each colour seen
	previous []uint8          // the last frame's pixels, as drawn
	// delta is the last frame, transparent where it did not change. It is held back until its delay is known.
	delta   *image.Paletted
	changed image.Rectangle
	delay   int
}

func newDeltaWriter(w io.Writer, bounds image.Rectangle, palette color.Palette) *deltaWriter {
	delta := image.NewPaletted(bounds, append(palette, color.Transparent))
	return &deltaWriter{
		Animation: picture.NewAnimation(w, bounds.Size(), delta.Palette),
		nearest:   map[uint32]uint8{}, previous: make([]uint8, 4*len(delta.Pix)), delta: delta,
	}
}

func (d *deltaWriter) add(frame *image.RGBA, delay int) error {
	if err := d.flush(); err != nil {
		return err
	}
	width := frame.Rect.Dx()
	transparent := bytes.Repeat([]byte{uint8(len(d.delta.Palette) - 1)}, width)
	d.delay, d.changed = delay, image.Rectangle{}
	for y := range frame.Rect.Dy() {
		now, before := frame.Pix[4*y*width:][:4*width], d.previous[4*y*width:][:4*width]
		indices := d.delta.Pix[y*width:][:width]
		copy(indices, transparent)
		if bytes.Equal(now, before) {
			continue
		}
		first, last := width, 0
		for x := range indices {
			if pixel := binary.LittleEndian.Uint32(now[4*x:]); pixel != binary.LittleEndian.Uint32(before[4*x:]) {
				indices[x] = d.index(pixel)
				first, last = min(first, x), x
			}
		}
		d.changed = d.changed.Union(image.Rect(first, y, last+1, y+1))
		copy(before, now)
	}
	if d.changed.Empty() {
		d.changed = image.Rect(0, 0, 1, 1)
	}
	return nil
}

func (d *deltaWriter) index(pixel uint32) uint8 {
	i, known := d.nearest[pixel]
	if !known {
		opaque := d.delta.Palette[:len(d.delta.Palette)-1]
		i = uint8(opaque.Index(color.RGBA{uint8(pixel), uint8(pixel >> 8), uint8(pixel >> 16), 0xff}))
		d.nearest[pixel] = i
	}
	return i
}

// flush writes the frame that was held back, if there is one.
func (d *deltaWriter) flush() error {
	if d.changed.Empty() {
		return nil
	}
	return d.WriteFrame(d.delta.SubImage(d.changed).(*image.Paletted), d.delay)
}

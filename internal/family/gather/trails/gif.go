package trails

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/color"
	"image/gif"
	"io"
	"slices"
)

// A gifWriter writes an animation as it is drawn, each frame as its difference
// from the one before. image/gif wants all frames at once, so it is given one at
// a time, and the header and trailer are cut from each.
type gifWriter struct {
	w       io.Writer
	written int
	palette color.Palette // the last is transparent
	nearest map[uint32]uint8
	shown   []uint8 // the last frame's pixels, as drawn
	// pending is the last frame, which is held back until its delay is known.
	pending *image.Paletted
	delay   int
	scratch []uint8
	encoded bytes.Buffer
}

func newGIFWriter(w io.Writer, bounds image.Rectangle, palette color.Palette) *gifWriter {
	pixels := bounds.Dx() * bounds.Dy()
	// A full table has a known length, and its spare entries are never used.
	for len(palette) < 255 {
		palette = append(palette, palette[0])
	}
	return &gifWriter{
		w: w, palette: append(palette, color.RGBA{}), nearest: map[uint32]uint8{},
		shown: make([]uint8, 4*pixels), scratch: make([]uint8, pixels),
	}
}

const (
	transparent = 255
	// gifHeader is the length of the signature, the screen's description and the table of colours.
	gifHeader   = 6 + 7 + 3*256
	loopForever = "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifTrailer  = ";"
)

func (g *gifWriter) add(frame *image.RGBA, delay int) error {
	if err := g.flush(); err != nil {
		return err
	}
	width, changed := frame.Rect.Dx(), image.Rectangle{}
	blank := bytes.Repeat([]byte{transparent}, width)
	for y := range frame.Rect.Dy() {
		now, before, indices := frame.Pix[4*y*width:][:4*width], g.shown[4*y*width:][:4*width], g.scratch[y*width:][:width]
		copy(indices, blank)
		if bytes.Equal(now, before) {
			continue
		}
		first, last := width, 0
		for x := range indices {
			if pixel := binary.LittleEndian.Uint32(now[4*x:]); pixel != binary.LittleEndian.Uint32(before[4*x:]) {
				indices[x], first, last = g.index(pixel), min(first, x), x
			}
		}
		changed = changed.Union(image.Rect(first, y, last+1, y+1))
		copy(before, now)
	}
	if changed.Empty() {
		changed = image.Rect(0, 0, 1, 1)
	}
	whole := image.Paletted{Pix: g.scratch, Stride: width, Rect: frame.Rect, Palette: g.palette}
	g.pending, g.delay = whole.SubImage(changed).(*image.Paletted), delay
	return nil
}

// hold shows the last frame for longer, in place of a new one.
func (g *gifWriter) hold(delay int) { g.delay += delay }

func (g *gifWriter) index(pixel uint32) uint8 {
	i, known := g.nearest[pixel]
	if !known {
		i = uint8(g.palette[:transparent].Index(color.RGBA{uint8(pixel), uint8(pixel >> 8), uint8(pixel >> 16), 0xff}))
		g.nearest[pixel] = i
	}
	return i
}

func (g *gifWriter) flush() error {
	if g.pending == nil {
		return nil
	}
	g.encoded.Reset()
	err := gif.EncodeAll(&g.encoded, &gif.GIF{
		Image: []*image.Paletted{g.pending}, Delay: []int{g.delay}, Disposal: []byte{gif.DisposalNone},
		Config: image.Config{ColorModel: g.palette, Width: g.pending.Stride, Height: len(g.scratch) / g.pending.Stride},
	})
	if err != nil {
		return err
	}
	file := g.encoded.Bytes()
	part := file[gifHeader : len(file)-len(gifTrailer)]
	if g.written == 0 {
		part = slices.Concat(file[:gifHeader], []byte(loopForever), part)
	}
	g.written += len(part)
	_, err = g.w.Write(part)
	return err
}

func (g *gifWriter) close() error {
	if err := g.flush(); err != nil {
		return err
	}
	_, err := io.WriteString(g.w, gifTrailer)
	return err
}

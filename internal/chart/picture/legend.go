package picture

import (
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/agon/agon/internal/input"
)

// inks is the number of greys in a legend, from the paper to the text.
const inks = 6

// A legend's measures, in pixels, for a lattice of about smallSide.
const (
	textSize   = 15
	lineHeight = 24
	swatchSide = 16
	gap        = 8
	widestName = 260
)

// sheet returns a blank picture with room for a lattice at the top left, and a legend of any names on its right.
func sheet(lattice image.Point, colors color.Palette, names []string) *image.Paletted {
	scale := max(1, (max(lattice.X, lattice.Y)+smallSide/2)/(3*smallSide/2))
	face := newFace(textSize * scale)
	labels, widest := make([]string, len(names)), 0
	for i, name := range names {
		labels[i] = label(face, name, widestName*scale)
		widest = max(widest, font.MeasureString(face, labels[i]).Ceil())
	}
	const fewestLines = 24 // before a second column
	lines := min(len(names), max(fewestLines, (lattice.Y/scale-gap)/lineHeight))
	size, columnWidth := lattice, (swatchSide+3*gap)*scale+widest
	if lines > 0 {
		size = image.Pt(lattice.X+gap*scale+(len(names)+lines-1)/lines*columnWidth, max(lattice.Y, (lines*lineHeight+gap)*scale))
	}

	paper := uint8(len(colors))
	colors = slices.Clone(colors)
	for i := range inks {
		colors = append(colors, color.Gray{uint8(255 - i*225/(inks-1))})
	}
	picture := image.NewPaletted(image.Rectangle{Max: size}, colors)
	fill(picture, picture.Rect, paper)
	for i, text := range labels {
		corner := image.Pt(lattice.X+2*gap*scale+i/lines*columnWidth, (gap+i%lines*lineHeight)*scale)
		fill(picture, image.Rect(0, 0, swatchSide*scale, swatchSide*scale).Add(corner), uint8(i))

		cover := image.NewAlpha(image.Rect(0, -gap/2*scale, widest, (lineHeight-gap/2)*scale))
		(&font.Drawer{Dst: cover, Src: image.Opaque, Face: face, Dot: fixed.P(0, (swatchSide-3)*scale)}).DrawString(text)
		for j, alpha := range cover.Pix {
			at := corner.Add(cover.Rect.Min).Add(image.Pt((swatchSide+gap)*scale+j%cover.Stride, j/cover.Stride))
			picture.SetColorIndex(at.X, at.Y, paper+uint8((int(alpha)*(inks-1)+127)/255))
		}
	}
	return picture
}

func fill(picture *image.Paletted, r image.Rectangle, index uint8) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		for x := r.Min.X; x < r.Max.X; x++ {
			picture.SetColorIndex(x, y, index)
		}
	}
}

func newFace(size int) font.Face {
	typeface, err := opentype.Parse(gomedium.TTF)
	if err != nil {
		panic(err) // the font is part of the program
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: float64(size), DPI: 72})
	if err != nil {
		panic(err)
	}
	return face
}

// label spells out the characters that the font lacks, and cuts the middle out of a name that is too wide.
func label(face font.Face, name string, width int) string {
	var parts []string
	for _, r := range input.Line(name) {
		if _, drawn := face.GlyphAdvance(r); drawn || r <= unicode.MaxASCII {
			parts = append(parts, string(r))
		} else {
			parts = append(parts, strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	text := strings.Join(parts, "")
	for keep := min(len(parts)/2, 50); keep > 0 && font.MeasureString(face, text).Ceil() > width; keep-- {
		text = strings.Join(parts[:keep], "") + "…" + strings.Join(parts[len(parts)-keep:], "")
	}
	return text
}

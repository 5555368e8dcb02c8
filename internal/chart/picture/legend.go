package picture

import (
	"image"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
)

// legendGreys is the number of greys in a legend, from the background to the text.
const legendGreys = 6

// A legend's measures, in pixels, for a lattice of about smallSide.
const (
	textSize     = 15
	lineHeight   = 24
	swatchSide   = 16
	gap          = 8
	maxNameWidth = 260
)

// withLegend returns a blank picture with room for a lattice at the top left, and a legend of any names on its right.
func withLegend(lattice image.Point, colors color.Palette, names []string) *image.Paletted {
	scale := max(1, (max(lattice.X, lattice.Y)+smallSide/2)/(3*smallSide/2))
	typeface := chart.DefaultFont()
	face := typeface.Face(float64(textSize * scale))
	labels, widest := make([]string, len(names)), 0
	for i, name := range names {
		labels[i] = LegendName(typeface, name, float64(textSize*scale), float64(maxNameWidth*scale))
		widest = max(widest, font.MeasureString(face, labels[i]).Ceil())
	}
	const fewestLines = 24 // before a second column
	lines := min(len(names), max(fewestLines, (lattice.Y/scale-gap)/lineHeight))
	size, columnWidth := lattice, (swatchSide+3*gap)*scale+widest
	if lines > 0 {
		size = image.Pt(lattice.X+gap*scale+(len(names)+lines-1)/lines*columnWidth, max(lattice.Y, (lines*lineHeight+gap)*scale))
	}

	background := uint8(len(colors))
	colors = slices.Clone(colors)
	for i := range legendGreys {
		colors = append(colors, color.Gray{uint8(255 - i*225/(legendGreys-1))})
	}
	picture := image.NewPaletted(image.Rectangle{Max: size}, colors)
	fill(picture, picture.Rect, background)
	for i, text := range labels {
		corner := image.Pt(lattice.X+2*gap*scale+i/lines*columnWidth, (gap+i%lines*lineHeight)*scale)
		fill(picture, image.Rect(0, 0, swatchSide*scale, swatchSide*scale).Add(corner), uint8(i))

		cover := image.NewAlpha(image.Rect(0, -gap/2*scale, widest, (lineHeight-gap/2)*scale))
		(&font.Drawer{Dst: cover, Src: image.Opaque, Face: face, Dot: fixed.P(0, (swatchSide-3)*scale)}).DrawString(text)
		for j, alpha := range cover.Pix {
			at := corner.Add(cover.Rect.Min).Add(image.Pt((swatchSide+gap)*scale+j%cover.Stride, j/cover.Stride))
			picture.SetColorIndex(at.X, at.Y, background+uint8((int(alpha)*(legendGreys-1)+127)/255))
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

// LegendName returns a name as a legend shows it at a size. It escapes the characters
// that the font lacks, and cuts the middle out of a name that is wider than width.
func LegendName(f *chart.Font, name string, size, width float64) string {
	var letters []string
	for _, r := range input.Line(name) {
		if f.Lacks(r) {
			letters = append(letters, strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			letters = append(letters, string(r))
		}
	}
	return chart.CutMiddle(letters, func(text string) bool { return f.Width(text, size) <= width })
}

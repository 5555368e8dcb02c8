package chart

import (
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"math"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// density is a PNG's pixels for each of an SVG's, so that it stays sharp in print.
const density = 2

// A raster is a figure being painted. Each mark says how much of each pixel it
// covers before any is inked, so that a path does not darken where it meets itself.
type raster struct {
	*Figure
	image *image.RGBA
	cover *image.Alpha
	dirty image.Rectangle
}

// WritePNG writes the figure at twice its size as SVG.
func (f *Figure) WritePNG(ctx context.Context, w io.Writer) error {
	bounds := image.Rect(0, 0, int(density*f.width), int(density*f.height))
	r := &raster{Figure: f, image: image.NewRGBA(bounds), cover: image.NewAlpha(bounds)}
	draw.Draw(r.image, bounds, image.White, image.Point{}, draw.Src)
	for _, m := range f.marks {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.paint(r)
	}
	return png.Encode(w, r.image)
}

// touch returns the pixels within reach of the box that a and b span, which are about to be covered.
func (r *raster) touch(a, b vec, reach float64) image.Rectangle {
	box := image.Rect(int(a.x), int(a.y), int(b.x), int(b.y)).Inset(-int(reach) - 2).Intersect(r.cover.Rect)
	r.dirty = r.dirty.Union(box)
	return box
}

func (r *raster) raise(x, y int, share float64) {
	if share > 0 {
		pixel := &r.cover.Pix[r.cover.PixOffset(x, y)]
		*pixel = max(*pixel, uint8(math.Round(min(share, 1)*0xff)))
	}
}

func (r *raster) ink(c color.NRGBA) {
	draw.DrawMask(r.image, r.dirty, image.NewUniform(c), image.Point{}, r.cover, r.dirty.Min, draw.Over)
	for y := r.dirty.Min.Y; y < r.dirty.Max.Y; y++ {
		clear(r.cover.Pix[r.cover.PixOffset(r.dirty.Min.X, y):][:r.dirty.Dx()])
	}
	r.dirty = image.Rectangle{}
}

// segment covers what lies within a radius of the line from a to b.
func (r *raster) segment(a, b vec, radius float64) {
	// Short pieces keep a long diagonal from visiting its whole box.
	pieces := 1 + int(b.minus(a).length()/8)
	along := b.minus(a).times(density / float64(pieces))
	a, radius = a.times(density), float64(radius*density)
	squared := max(along.dot(along), 1e-9)
	for range pieces {
		box := r.touch(a, a.plus(along), radius)
		for y := box.Min.Y; y < box.Max.Y; y++ {
			for x := box.Min.X; x < box.Max.X; x++ {
				p := vec{float64(x) + 0.5, float64(y) + 0.5}.minus(a)
				r.raise(x, y, radius+0.5-p.minus(along.times(min(max(p.dot(along)/squared, 0), 1))).length())
			}
		}
		a = a.plus(along)
	}
}

func (s stroke) paint(r *raster) {
	dashes := s.dashes
	if dashes == nil {
		dashes = []float64{math.Inf(1)}
	}
	dash, left := 0, dashes[0]
	for i := 1; i < len(s.points); i++ {
		for from, to := s.points[i-1], s.points[i]; from != to; {
			end, length := to, to.minus(from).length()
			if length > left {
				end = from.plus(to.minus(from).times(left / length))
			}
			if dash%2 == 0 {
				r.segment(from, end, s.width/2)
			}
			from, left = end, left-length
			if left <= 0 {
				dash = (dash + 1) % len(dashes)
				left = dashes[dash]
			}
		}
	}
	r.ink(s.ink)
}

func (d disc) paint(r *raster) {
	r.segment(d.center, d.center, d.radius)
	r.ink(d.ink)
}

// paint fills by the even-odd rule. It scans upright lines, since a band about a curve crosses each just twice.
func (p polygon) paint(r *raster) {
	const lines = 4 // in a pixel
	crossings := make([][]float64, lines*r.cover.Rect.Dx())
	for i, a := range p.points {
		a, b := a.times(density), p.points[(i+1)%len(p.points)].times(density)
		r.touch(a, b, 0)
		if a.x > b.x {
			a, b = b, a
		}
		for line := max(0, int(math.Ceil(a.x*lines))); line < min(len(crossings), int(math.Ceil(b.x*lines))); line++ {
			crossings[line] = append(crossings[line], a.y+(float64(float64(line)/lines)-a.x)*(b.y-a.y)/(b.x-a.x))
		}
	}
	column := make([]float64, r.dirty.Max.Y)
	for x := r.dirty.Min.X; x < r.dirty.Max.X; x++ {
		for _, ys := range crossings[lines*x:][:lines] {
			slices.Sort(ys)
			for span := range slices.Chunk(ys, 2) {
				for y := max(0, int(span[0])); y < len(column) && float64(y) < span[1]; y++ {
					column[y] += min(span[1], float64(y+1)) - max(span[0], float64(y))
				}
			}
		}
		for y := r.dirty.Min.Y; y < len(column); y++ {
			r.raise(x, y, column[y]/lines)
			column[y] = 0
		}
	}
	r.ink(p.ink)
}

func (l label) paint(r *raster) {
	size, at := density*l.size, l.at.times(density)
	runs, width := r.runs(r.spelt(l), size)
	write := func(to draw.Image, ink image.Image, start image.Point) {
		for _, run := range runs {
			face := r.typeface.face(size)
			if run.spare {
				face = r.spare.face(size)
			}
			(&font.Drawer{Dst: to, Src: ink, Face: face, Dot: fixed.P(start.X+int(math.Round(run.offset)), start.Y)}).DrawString(run.text)
		}
	}
	before := float64(width * float64(l.anchor))
	if !l.upright {
		write(r.image, image.NewUniform(l.ink), image.Pt(int(math.Round(at.x-before)), int(math.Round(at.y))))
		return
	}
	level := image.NewAlpha(image.Rect(-2, -int(size), int(width)+2, int(size)))
	write(level, image.Opaque, image.Point{})
	foot := image.Pt(int(math.Round(at.x)), int(math.Round(at.y+before)))
	box := r.touch(at.plus(vec{0, before}), at.plus(vec{0, before - width}), size)
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			r.cover.SetAlpha(x, y, level.AlphaAt(foot.Y-y, x-foot.X))
		}
	}
	r.ink(l.ink)
}

func pixels(from, to vec) image.Rectangle {
	round := func(x float64) int { return int(math.Round(density * x)) }
	return image.Rect(round(from.x), round(from.y), round(to.x), round(to.y))
}

func (t tile) paint(r *raster) {
	draw.Draw(r.image, pixels(t.from, t.to), image.NewUniform(t.ink), image.Point{}, draw.Src)
}

func (b bitmap) paint(r *raster) {
	box := pixels(b.from, b.to)
	for y := range box.Dy() {
		for x := range box.Dx() {
			if shade := b.ColorIndexAt(x*b.Rect.Dx()/box.Dx(), y*b.Rect.Dy()/box.Dy()); shade != noShade {
				r.image.Set(box.Min.X+x, box.Min.Y+y, b.Palette[shade])
			}
		}
	}
}

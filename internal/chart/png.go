package chart

import (
	"context"
	"image"
	"image/png"
	"io"
	"math"

	"git.sr.ht/~sbinet/gg"
	"golang.org/x/image/draw"
	"golang.org/x/image/vector"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"
)

// density is the number of a PNG's pixels for each of an SVG's, so that it stays sharp in print.
const density = 2

// A pngCanvas is a figure that is being drawn by vgimg, with one point for each of an SVG's pixels.
type pngCanvas struct {
	vg.Canvas
	pixels *image.RGBA
	figure *Figure
}

// WritePNG writes the figure at twice its size as SVG.
func (f *Figure) WritePNG(ctx context.Context, w io.Writer) error {
	pixels := image.NewRGBA(image.Rect(0, 0, int(density*f.width), int(density*f.height)))
	// Left to itself, vgimg would cut lines off square, and blur the cells of a bitmap.
	raster := gg.NewContextForRGBA(pixels)
	raster.SetLineCapRound()
	raster.SetInterpolator(draw.NearestNeighbor)
	raster.InvertY()
	c := pngCanvas{vgimg.NewWith(vgimg.UseImageWithContext(pixels, raster), vgimg.UseDPI(density*72)), pixels, f}
	for _, m := range f.marks {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.drawPNG(c)
	}
	return png.Encode(w, pixels)
}

// point converts a position for vg, whose y runs upward.
func (c pngCanvas) point(p vec) vg.Point {
	return vg.Point{X: vg.Length(p.x), Y: vg.Length(c.figure.height - p.y)}
}

// snap moves a position to the nearest corner of a pixel, which keeps edges and text sharp.
func snap(p vec) vec {
	return vec{math.Round(density*p.x) / density, math.Round(density*p.y) / density}
}

func (c pngCanvas) rectangle(from, to vec) vg.Rectangle {
	return vg.Rectangle{Min: c.point(snap(vec{from.x, to.y})), Max: c.point(snap(vec{to.x, from.y}))}
}

func (s stroke) drawPNG(c pngCanvas) {
	var dashes []vg.Length
	for _, length := range s.dashes {
		dashes = append(dashes, vg.Length(length))
	}
	c.SetColor(s.color)
	c.SetLineWidth(vg.Length(s.width))
	// vgimg's time grows with the square of how often a path crosses a row of pixels, so a long line is drawn in pieces.
	const pieceSegments = 8
	drawn := 0.0
	for first := 0; first+1 < len(s.points); first += pieceSegments {
		var piece vg.Path
		piece.Move(c.point(s.points[first]))
		c.SetLineDash(dashes, vg.Length(drawn))
		for i := first + 1; i <= min(first+pieceSegments, len(s.points)-1); i++ {
			piece.Line(c.point(s.points[i]))
			drawn += s.points[i].minus(s.points[i-1]).length()
		}
		c.Stroke(piece)
	}
}

// drawPNG does not use vgimg, which takes many seconds to fill a jagged band. In pieces, a band would show seams.
func (p polygon) drawPNG(c pngCanvas) {
	var box image.Rectangle
	for _, corner := range p.points {
		x, y := int(density*corner.x), int(density*corner.y)
		box = box.Union(image.Rect(x, y, x+1, y+1))
	}
	box = box.Intersect(c.pixels.Rect)
	pixel := func(at vec) (x, y float32) {
		at = at.times(density).minus(vec{float64(box.Min.X), float64(box.Min.Y)})
		return float32(at.x), float32(at.y)
	}
	shape := vector.NewRasterizer(box.Dx(), box.Dy())
	shape.MoveTo(pixel(p.points[len(p.points)-1]))
	for _, corner := range p.points {
		shape.LineTo(pixel(corner))
	}
	shape.Draw(c.pixels, box, image.NewUniform(p.color), image.Point{})
}

func (d disc) drawPNG(c pngCanvas) {
	var circle vg.Path
	circle.Arc(c.point(d.center), vg.Length(d.radius), 0, 2*math.Pi)
	c.SetColor(d.color)
	c.Fill(circle)
}

func (t tile) drawPNG(c pngCanvas) {
	c.SetColor(t.color)
	c.Fill(c.rectangle(t.from, t.to).Path())
}

func (b bitmap) drawPNG(c pngCanvas) { c.DrawImage(c.rectangle(b.from, b.to), b.Paletted) }

func (l label) drawPNG(c pngCanvas) {
	c.Push()
	defer c.Pop()
	c.SetColor(l.color)
	c.Translate(c.point(snap(l.at)))
	if l.vertical {
		c.Rotate(math.Pi / 2)
	}
	for _, run := range c.figure.runs(l) {
		face := font.Face{Font: font.Font{Size: vg.Length(l.size)}, Face: run.font.Font}
		c.FillString(face, vg.Point{X: vg.Length(run.offset)}, run.text)
	}
}

package chart

import (
	"bytes"
	"context"
	"image/color"
	"io"
	"strconv"
	"strings"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
)

// A pdfPage is a figure that is being written as PDF, with one point for each of an SVG's pixels.
//
// It calls fpdf itself. vgpdf wraps the same library, but its fonts have only Windows-1252, with no
// Greek, Cyrillic or Polish. It also dates each file, and needs a temporary folder to load a font.
type pdfPage struct {
	*Figure
	pdf     *fpdf.Fpdf
	bitmaps int
}

// WritePDF writes the figure as one page of vectors and text, with its font embedded.
func (f *Figure) WritePDF(ctx context.Context, w io.Writer) error {
	pdf := fpdf.NewCustom(&fpdf.InitType{UnitStr: fpdf.UnitPoint, Size: fpdf.SizeType{Wd: f.width, Ht: f.height}})
	// The same figure must give the same bytes.
	pdf.SetCatalogSort(true)
	pdf.SetCreationDate(time.Unix(0, 0).UTC())
	pdf.SetModificationDate(time.Unix(0, 0).UTC())
	pdf.SetProducer("agon", false)
	pdf.SetTitle(strings.Map(basicPlane, f.title), true)
	pdf.AddUTF8FontFromBytes("Go", "", bytes.Clone(gomedium.TTF)) // which it may write to
	pdf.AddPage()
	pdf.SetFont("Go", "", bodySize)
	pdf.SetLineCapStyle("round")
	pdf.SetLineJoinStyle("round")
	s := &pdfPage{Figure: f, pdf: pdf}
	for _, m := range f.marks {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.drawPDF(s)
	}
	return pdf.Output(w)
}

// basicPlane drops the characters that fpdf cannot encode.
func basicPlane(c rune) rune {
	if c > 0xffff {
		return -1
	}
	return c
}

func (s *pdfPage) fill(c color.NRGBA) { s.pdf.SetFillColor(int(c.R), int(c.G), int(c.B)) }

func (s *pdfPage) path(points []vec, style string) {
	s.pdf.MoveTo(points[0].x, points[0].y)
	for _, p := range points[1:] {
		s.pdf.LineTo(p.x, p.y)
	}
	s.pdf.DrawPath(style)
}

func (k stroke) drawPDF(s *pdfPage) {
	s.pdf.SetDrawColor(int(k.color.R), int(k.color.G), int(k.color.B))
	s.pdf.SetLineWidth(k.width)
	s.pdf.SetDashPattern(k.dashes, 0)
	s.path(k.points, "D")
}

func (p polygon) drawPDF(s *pdfPage) {
	s.fill(p.color)
	if p.color.A < 0xff {
		s.pdf.SetAlpha(float64(p.color.A)/0xff, "Normal")
		defer s.pdf.SetAlpha(1, "Normal")
	}
	s.path(p.points, "F")
}

func (d disc) drawPDF(s *pdfPage) {
	s.fill(d.color)
	s.pdf.Circle(d.center.x, d.center.y, d.radius, "F")
}

func (t tile) drawPDF(s *pdfPage) {
	const overlap = 0.25 // or viewers show seams between tiles
	s.fill(t.color)
	s.pdf.Rect(t.from.x-overlap, t.from.y-overlap, t.to.x-t.from.x+2*overlap, t.to.y-t.from.y+2*overlap, "F")
}

func (b bitmap) drawPDF(s *pdfPage) {
	s.bitmaps++
	name, options := strconv.Itoa(s.bitmaps), fpdf.ImageOptions{ImageType: "PNG"}
	s.pdf.RegisterImageOptionsReader(name, options, bytes.NewReader(b.encoded()))
	s.pdf.ImageOptions(name, b.from.x, b.from.y, b.to.x-b.from.x, b.to.y-b.from.y, false, options, 0, "")
}

func (l label) drawPDF(s *pdfPage) {
	s.pdf.SetFontSize(l.size)
	s.pdf.SetTextColor(int(l.color.R), int(l.color.G), int(l.color.B))
	if l.vertical {
		s.pdf.TransformBegin()
		s.pdf.TransformRotate(90, l.at.x, l.at.y)
		defer s.pdf.TransformEnd()
	}
	for _, run := range s.runs(l) {
		if at := l.at.plus(vec{run.offset, 0}); run.font == s.fallback {
			s.fill(l.color)
			s.outline(at, []rune(run.text)[0], l.size)
		} else {
			s.pdf.Text(at.x, at.y, run.text)
		}
	}
}

// outline draws a character of the fallback font as a shape, which needs no embedding.
func (s *pdfPage) outline(at vec, c rune, size float64) {
	const em = 1000
	glyph, _ := s.fallback.GlyphIndex(nil, c)
	segments, _ := s.fallback.LoadGlyph(nil, glyph, fixed.I(em), nil)
	var last vec
	for _, segment := range segments {
		var p [3]vec
		for i, arg := range segment.Args {
			p[i] = at.plus(vec{float64(arg.X), float64(arg.Y)}.times(size / em / 64))
		}
		switch segment.Op {
		case sfnt.SegmentOpMoveTo:
			s.pdf.MoveTo(p[0].x, p[0].y)
			last = p[0]
		case sfnt.SegmentOpLineTo:
			s.pdf.LineTo(p[0].x, p[0].y)
			last = p[0]
		case sfnt.SegmentOpQuadTo:
			toward := func(end vec) vec { return end.plus(p[0].minus(end).times(2.0 / 3)) }
			p = [3]vec{toward(last), toward(p[1]), p[1]}
			fallthrough
		case sfnt.SegmentOpCubeTo:
			s.pdf.CurveBezierCubicTo(p[0].x, p[0].y, p[1].x, p[1].y, p[2].x, p[2].y)
			last = p[2]
		}
	}
	if len(segments) > 0 {
		s.pdf.DrawPath("F")
	}
}

package plot

import (
	"bytes"
	"context"
	"image/color"
	"io"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/gofont/gomedium"
)

// A sheet is a figure being written as PDF, with a point for each of an SVG's pixels.
type sheet struct {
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
	pdf.SetTitle(f.spelt(label{text: f.title, size: titleSize}), true)
	pdf.AddUTF8FontFromBytes("Go", "", bytes.Clone(gomedium.TTF)) // which it may write to
	pdf.AddPage()
	pdf.SetFont("Go", "", bodySize)
	pdf.SetLineCapStyle("round")
	pdf.SetLineJoinStyle("round")
	s := &sheet{Figure: f, pdf: pdf}
	for _, m := range f.marks {
		if err := ctx.Err(); err != nil {
			return err
		}
		m.print(s)
	}
	return pdf.Output(w)
}

func (s *sheet) fill(c color.NRGBA) { s.pdf.SetFillColor(int(c.R), int(c.G), int(c.B)) }

func (s *sheet) path(points []vec, style string) {
	s.pdf.MoveTo(points[0].x, points[0].y)
	for _, p := range points[1:] {
		s.pdf.LineTo(p.x, p.y)
	}
	s.pdf.DrawPath(style)
}

func (k stroke) print(s *sheet) {
	s.pdf.SetDrawColor(int(k.ink.R), int(k.ink.G), int(k.ink.B))
	s.pdf.SetLineWidth(k.width)
	s.pdf.SetDashPattern(k.dashes, 0)
	s.path(k.points, "D")
}

func (p polygon) print(s *sheet) {
	if s.fill(p.ink); p.ink.A < 0xff {
		s.pdf.SetAlpha(float64(p.ink.A)/0xff, "Normal")
		defer s.pdf.SetAlpha(1, "Normal")
	}
	s.path(p.points, "F")
}

func (d disc) print(s *sheet) {
	s.fill(d.ink)
	s.pdf.Circle(d.center.x, d.center.y, d.radius, "F")
}

func (t tile) print(s *sheet) {
	const overlap = 0.25 // or viewers show seams between tiles
	s.fill(t.ink)
	s.pdf.Rect(t.from.x-overlap, t.from.y-overlap, t.to.x-t.from.x+2*overlap, t.to.y-t.from.y+2*overlap, "F")
}

func (b bitmap) print(s *sheet) {
	s.bitmaps++
	name, options := strconv.Itoa(s.bitmaps), fpdf.ImageOptions{ImageType: "PNG"}
	s.pdf.RegisterImageOptionsReader(name, options, bytes.NewReader(b.encoded()))
	s.pdf.ImageOptions(name, b.from.x, b.from.y, b.to.x-b.from.x, b.to.y-b.from.y, false, options, 0, "")
}

func (l label) print(s *sheet) {
	text := s.spelt(l)
	s.pdf.SetFontSize(l.size)
	s.pdf.SetTextColor(int(l.ink.R), int(l.ink.G), int(l.ink.B))
	if l.upright {
		s.pdf.TransformBegin()
		s.pdf.TransformRotate(90, l.at.x, l.at.y)
		defer s.pdf.TransformEnd()
	}
	s.pdf.Text(l.at.x-float64(s.pdf.GetStringWidth(text)*float64(l.anchor)), l.at.y, text)
}

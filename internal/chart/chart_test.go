package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/png"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

const hostile = `</text><b a="1">&(\)`

func numbers(values ...float64) Scale {
	s := Scale{Label: "x", Values: values}
	for _, x := range values {
		s.Names = append(s.Names, tickText(x))
	}
	return s
}

func steps(n int) Scale {
	values := make([]float64, n)
	for i := range values {
		values[i] = float64(i)
	}
	return numbers(values...)
}

func names(n int) (s Scale) {
	for i := range n {
		s.Names = append(s.Names, fmt.Sprint([]string{hostile, "以牙还牙", strings.Repeat("W", 90), "é😀"}[i%4], i))
	}
	return s
}

// slope rises to the right and upward, and lacks the point (1, 1).
func slope(x, y Scale, unit float64) Grid {
	return Grid{X: x, Y: y, At: func(i, j int) Estimate {
		if mean := float64(i+2*j) * unit; i != 1 || j != 1 {
			return Estimate{mean, mean - unit, mean + unit}
		}
		return Unknown()
	}}
}

func (f *Figure) labels() (all []label) {
	for _, m := range f.marks {
		if l, ok := m.(label); ok {
			all = append(all, l)
		}
	}
	return all
}

func (f *Figure) box(l label) (from, to vec) {
	width := f.textWidth(l.text, l.size)
	before := width * float64(l.anchor)
	if l.vertical {
		return l.at.plus(vec{-0.75 * l.size, before - width}), l.at.plus(vec{0.2 * l.size, before})
	}
	return l.at.plus(vec{-before, -0.75 * l.size}), l.at.plus(vec{width - before, 0.2 * l.size})
}

func TestLabelsNeitherOverlapNorLeave(t *testing.T) {
	var charts []Chart
	for i, x := range []Scale{numbers(5), steps(700), numbers(0, 1e-6, 1e-4, 0.01, 1), numbers(-1e6, 1, 2, 3, 1e6), names(3), names(90)} {
		unit := []float64{1, 1e-7, 0, 1e12, -12345, 1}[i]
		for _, y := range []Scale{names(1), names(9), steps(4)} {
			g := slope(x, y, unit)
			titled := g
			titled.Title = strings.Repeat(hostile+" ", 9)
			grids := [][]Grid{{g}, {titled, g, titled}}[len(charts)/2%2]
			charts = append(charts, Curves{Measure: "measure", Grids: grids}, HeatMap{Measure: hostile, Grids: grids})
		}
		group := Group{Title: hostile}
		for j, name := range names(5).Names {
			group.Rows = append(group.Rows, Row{name, slope(x, x, unit).At(j, 1)})
		}
		charts = append(charts, Dots{Measure: "measure", Groups: []Group{group, group}, Apart: i%2 == 0})
	}
	for i, c := range charts {
		for _, layout := range []Layout{{Width: 340, Inline: true}, {Width: 800, Title: hostile, Subtitle: strings.Repeat("long ", 200)}} {
			f := c.Figure(layout)
			labels := f.labels()
			boxes := make([][2]vec, len(labels))
			for j, l := range labels {
				from, to := f.box(l)
				boxes[j] = [2]vec{from, to}
				if !(from.x >= 0 && from.y >= 0 && to.x <= f.width && to.y <= f.height) {
					t.Errorf("chart %d at %v: %q leaves", i, f.width, l.text)
				}
				for k, b := range boxes[:j] {
					if from.x < b[1].x && b[0].x < to.x && from.y < b[1].y && b[0].y < to.y {
						t.Errorf("chart %d at %v: %q is over %q", i, f.width, l.text, labels[k].text)
					}
				}
			}
			var b bytes.Buffer
			f.WriteSVG(&b)
			if xml.Unmarshal(b.Bytes(), new(struct{})) != nil || strings.Contains(b.String(), "<b ") || strings.Contains(b.String(), `"NaN`) || strings.Contains(b.String(), ",NaN") {
				t.Errorf("chart %d is no clean SVG", i)
			}
		}
	}
}

func TestSpacingFollowsTheValues(t *testing.T) {
	for want, s := range map[string]Scale{
		"[0.12 0.38 0.62 0.88] true": numbers(0, 0.01, 0.1, 1), "[0.12 0.38 0.62 0.88] false": numbers(1, 101, 201, 301),
		"[0.07 0.20 0.73] false": numbers(1, 2, 6), "[0.50] false": numbers(7),
	} {
		r, shares := s.place(true), []float64{}
		for i := range s.Names {
			shares = append(shares, math.RoundToEven(r.fraction(i)*100)/100)
		}
		if got := fmt.Sprintf("%.2f %v", shares, r.logarithmic); got != want {
			t.Error(s.Names, got)
		}
	}
}

func TestCurvesBreakAtGapsAndKeepSpikes(t *testing.T) {
	g := slope(steps(5), steps(2), 1)
	if parts := segments(g, g.X.place(false), 1, 100); len(parts) != 2 || !slices.Equal(parts[1].Y, []float64{4, 5, 6}) {
		t.Error(parts)
	}
	g = Grid{X: steps(10_000), At: func(x, _ int) Estimate { return Estimate{Mean: float64(x / 5000 * (5000 / max(x, 1)))} }}
	if parts := segments(g, g.X.place(false), 0, 100); len(parts) != 1 || len(parts[0].X) > 100 || slices.Max(parts[0].High) != 1 {
		t.Error(parts)
	}
}

func TestABitmapShowsWhatTilesWould(t *testing.T) {
	g := slope(numbers(1, 2, 4, 5, 9), steps(3), 1)
	for _, height := range []float64{60, -60} {
		h := &heatLayout{newFigure(100, "", ""), g.X.place(true), g.Y.place(true), Axis{Max: 8}, viridis(), vec{100, height}}
		h.tiles(g, vec{0, max(0, -height)}, 8, false)
		picture, tiles := h.rasterize(g, false), 0
		for _, m := range h.marks {
			if one, ok := m.(tile); ok {
				tiles++
				for _, at := range []vec{one.from.plus(vec{1, 1}), one.to.minus(vec{1, 1})} {
					if got := picture.At(int(density*at.x), int(density*at.y)); got != one.color {
						t.Error(height, one, got)
					}
				}
			}
		}
		if tiles != 14 || !slices.Contains(picture.Pix, clearIndex) {
			t.Error(tiles, "tiles, or no gap")
		}
	}
}

func TestPDFMatchesPNG(t *testing.T) {
	testutil.NeedProgram(t, "go", "pdftoppm", "pdftotext")
	// The image module's own test font has the character 中.
	module := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "golang.org/x/image").Output())
	fallback := must(LoadFont(filepath.Join(strings.TrimSpace(string(module)), "font", "testdata", "CFFTest.otf")))
	for _, c := range []Chart{
		Curves{Measure: "upright 中", Grids: []Grid{slope(steps(9), steps(2), 1)}},
		HeatMap{Grids: []Grid{slope(steps(300), steps(150), 1)}},
	} {
		f := c.Figure(Layout{Width: 340, Title: hostile, Subtitle: strings.Repeat("中a ", 40)})
		f.UseFont(fallback)
		if f.LacksGlyphs() {
			t.Error("the fallback font is not used")
		}
		var pdf, again bytes.Buffer
		if f.WritePDF(t.Context(), &pdf) != nil || f.WritePDF(t.Context(), &again) != nil || pdf.String() != again.String() {
			t.Fatal("no PDF, or another each time")
		}
		convert := func(program string, args ...string) []byte {
			cmd := exec.Command(program, args...)
			cmd.Stdin = bytes.NewReader(pdf.Bytes())
			return must(cmd.Output())
		}
		if text := convert("pdftotext", "-", "-"); !bytes.Contains(text, []byte(hostile)) || !bytes.Contains(pdf.Bytes(), []byte("/FontFile2")) {
			t.Errorf("no font, or no title in %s", text)
		}
		theirs, ours := must(png.Decode(bytes.NewReader(convert("pdftoppm", "-png", "-r", "144", "-")))), painted(t, f)
		inked, differ := 0, 0
		for y := range ours.Bounds().Dy() {
			for x := range ours.Bounds().Dx() {
				a, _, _, _ := ours.At(x, y).RGBA()
				b, _, _, _ := theirs.At(x, y).RGBA()
				if a < 0xf000 {
					inked++
				}
				if max(a, b)-min(a, b) > 0x9000 {
					differ++
				}
			}
		}
		if theirs.Bounds() != ours.Bounds() || differ > inked/10 {
			t.Errorf("%T: %d of %d pixels differ", c, differ, inked)
		}
	}
}

func TestMissingCharactersStayDistinct(t *testing.T) {
	f := newFigure(400, "Δ 一二三四", "Δ 一二三五")
	if l := f.labels(); !f.LacksGlyphs() || !strings.HasSuffix(f.drawableText(l[0]), "DB]") || !strings.HasSuffix(f.drawableText(l[1]), "94]") {
		t.Error(f.drawableText(l[0]), f.drawableText(l[1]))
	}
	f.UseFont(DefaultFont())
	if !f.LacksGlyphs() || newFigure(400, "Δ Ж é", "").LacksGlyphs() {
		t.Error("wrong about what the fonts have")
	}
}

func TestAVastIntervalDoesNotCrowdTheDots(t *testing.T) {
	rows := []Row{{"a", Estimate{9.25, 0, 5000}}, {"b", Estimate{33, 20, 46}}}
	f := Dots{Groups: []Group{{Rows: rows}}}.Figure(Layout{Width: 800})
	var dots []float64
	var arrows []bool
	for _, m := range f.marks {
		if d, ok := m.(disc); ok {
			dots = append(dots, d.center.x)
		} else if s, ok := m.(stroke); ok && s.color == rgb(blue) {
			arrows = append(arrows, s.points[len(s.points)-2].x < s.points[len(s.points)-1].x)
		}
	}
	if dots[1]-dots[0] < 100 || !slices.Equal(arrows, []bool{true, false}) {
		t.Error("dots at", dots, "and arrows", arrows)
	}
	if !slices.ContainsFunc(f.labels(), func(l label) bool { return l.text == "9.25" }) {
		t.Error("a mean lost its figures")
	}
}

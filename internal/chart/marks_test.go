package chart

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
)

func replicator(a [3][3]float64) func([3]float64) [3]float64 {
	return func(x [3]float64) (v [3]float64) {
		mean := 0.0
		for i, row := range a {
			v[i] = row[0]*x[0] + row[1]*x[1] + row[2]*x[2]
			mean += x[i] * v[i]
		}
		for i := range v {
			v[i] = x[i] * (v[i] - mean)
		}
		return v
	}
}

func TestRestPoints(t *testing.T) {
	for name, c := range map[string]struct {
		payoffs [3][3]float64
		count   int
		want    Rest
	}{
		"centre":        {[3][3]float64{{0, -1, 1}, {1, 0, -1}, {-1, 1, 0}}, 4, Rest{[3]float64{1.0 / 3, 1.0 / 3, 1.0 / 3}, Neutral}},
		"inward spiral": {[3][3]float64{{0, -1, 2}, {2, 0, -1}, {-1, 2, 0}}, 4, Rest{[3]float64{1.0 / 3, 1.0 / 3, 1.0 / 3}, Stable}},
		"coordination":  {[3][3]float64{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, 7, Rest{[3]float64{6.0 / 11, 3.0 / 11, 2.0 / 11}, Unstable}},
		"a line":        {[3][3]float64{{3, 0, 3}, {5, 1, 1.4}, {3, 0.9, 3}}, arrowRows + 3, Rest{[3]float64{0, 16.0 / 17, 1.0 / 17}, Unstable}},
	} {
		rests := FindRests(replicator(c.payoffs), 1e-15)
		if len(rests) != c.count || !slices.ContainsFunc(rests, func(r Rest) bool {
			return r.Stability == c.want.Stability && math.Abs(r.Shares[1]-c.want.Shares[1])+math.Abs(r.Shares[2]-c.want.Shares[2]) < 1e-8
		}) {
			t.Error(name, rests)
		}
	}
	if rests := FindRests(replicator([3][3]float64{}), 0); rests != nil {
		t.Error(rests)
	}
}

func TestTicksAreRound(t *testing.T) {
	for axis, want := range map[Axis]string{
		{Max: 1}:               "[0 0.2 0.4 0.6 0.8 1]",
		{Min: 1.05, Max: 2.05}: "[1.2 1.4 1.6 1.8 2]",
		{Min: -3, Max: 7}:      "[-2 0 2 4 6]",
		{Max: 3e-9}:            "[0 1e-09 2e-09 3e-09]",
	} {
		if got := fmt.Sprint(axis.ticks(5)); got != want {
			t.Error(axis, got)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<b>&"x"</b>`
	curves := []Curve{{Name: name + "\x1b", X: []float64{0, 1}, Y: []float64{0, 1}}}
	for i := range 24 {
		curves = append(curves, Curve{Name: fmt.Sprint(strings.Repeat("long", 50), i), X: []float64{0, 1}, Y: []float64{0, 0.5}})
	}
	for _, c := range []struct {
		*Figure
		also string
	}{
		{Lines{Title: name, X: Axis{Max: 1}, Panels: []Panel{{Axis{Max: 1}, curves}}}.Figure(), "5 more"},
		{Simplex{Corners: [3]string{name, "b", "c"}, Flow: replicator([3][3]float64{}), Path: [][3]float64{{1, 0, 0}}}.Figure(), "share of b"},
	} {
		var b bytes.Buffer
		var svg struct {
			Text []string `xml:"text"`
		}
		c.WriteSVG(&b)
		if err := xml.Unmarshal(b.Bytes(), &svg); err != nil || !slices.Contains(svg.Text, name) || !slices.Contains(svg.Text, c.also) || strings.Contains(b.String(), "NaN") {
			t.Error(err, svg.Text)
		}
	}
}

func painted(t *testing.T, f *Figure) image.Image {
	var b bytes.Buffer
	if err := f.WritePNG(t.Context(), &b); err != nil {
		t.Fatal(err)
	}
	return must(png.Decode(&b))
}

func TestMarksArePaintedWhereTheyLie(t *testing.T) {
	f := newFigure(40, "", "")
	f.height = 20
	f.add(polygon{[]vec{{0, 0}, {10, 0}, {0, 10}}, rgb(0)}, stroke{[]vec{{2, 15}, {38, 15}}, pen{rgb(0), 2, []float64{6, 10}}})
	picture := painted(t, f)
	for at, want := range map[[2]int]uint32{{2, 2}: 0, {8, 8}: 0xffff, {5, 15}: 0, {13, 15}: 0xffff, {20, 15}: 0} {
		if red, _, _, _ := picture.At(density*at[0], density*at[1]).RGBA(); red != want {
			t.Error(at, red)
		}
	}
}

func TestDashesRunOnAlongALongLine(t *testing.T) {
	f := newFigure(100, "", "")
	f.height = 10
	line := stroke{pen: pen{rgb(0), 2, []float64{6, 7}}}
	for x := range 101 {
		line.points = append(line.points, vec{float64(x), 5})
	}
	f.add(line)
	picture := painted(t, f)
	for x := 0; x < 90; x += 13 {
		dash, _, _, _ := picture.At(density*(x+3), density*5).RGBA()
		gap, _, _, _ := picture.At(density*(x+9), density*5).RGBA()
		if dash != 0 || gap != 0xffff {
			t.Errorf("after x = %d, the dash is %x and the gap %x", x, dash, gap)
		}
	}
}

// BenchmarkJaggedPNG draws a noisy curve with its band, which cross each row of pixels thousands of times.
func BenchmarkJaggedPNG(b *testing.B) {
	var c Curve
	for i := range 5000 {
		y := float64(i*i%997) / 2000
		c.X, c.Y = append(c.X, float64(i)), append(c.Y, y+0.2)
		c.Low, c.High = append(c.Low, y), append(c.High, y+0.4)
	}
	f := Lines{X: Axis{Max: 5000}, Panels: []Panel{{Axis{Max: 1}, []Curve{c}}}}.Figure()
	for b.Loop() {
		f.WritePNG(b.Context(), io.Discard)
	}
}

package html

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
)

func axisOf(name string, values ...any) sweep.SweptAxis {
	return sweep.SweptAxis{Name: name, Values: values}
}

func counting(name string, n int) sweep.SweptAxis {
	a := axisOf(name)
	for i := range n {
		a.Values = append(a.Values, i)
	}
	return a
}

// collected gives agent i at a point the mean point + 1000 i.
func collected(t *testing.T, c Choice, agents int, axes ...sweep.SweptAxis) *measure {
	t.Helper()
	s := testutil.Must(newCollector(&sweep.Results{Axes: axes}, c))
	points := 1
	for _, a := range axes {
		points *= len(a.Values)
	}
	for point := range points {
		position, wanted := s.position(int64(point))
		for agent := 0; wanted && agent < max(1, agents); agent++ {
			m := experiment.Measure{Name: "m", Mean: float64(point + 1000*agent), High: 1}
			if agents > 0 {
				m.Labels = report.Object{}.With("agent", fmt.Sprint("a", agent))
			}
			s.add(position, []experiment.Measure{m})
		}
	}
	measures := testutil.Must(s.finish())
	return measures[0]
}

func TestChartsSuitTheSweep(t *testing.T) {
	b, k, ties := counting("b", 9), counting("k", 6), axisOf("ties", "first", "stay")
	for want, c := range map[string]struct {
		Choice
		agents int
		axes   []sweep.SweptAxis
	}{
		"M by ties":                         {axes: []sweep.SweptAxis{ties}},
		"M by agent":                        {agents: 3, axes: []sweep.SweptAxis{ties}},
		"M against b":                       {axes: []sweep.SweptAxis{ties, b}},
		"M against ties":                    {Choice: Choice{x: "TIES"}, agents: 2, axes: []sweep.SweptAxis{ties, k}},
		"M by b and k; M against b":         {axes: []sweep.SweptAxis{k, b, ties}},
		"M by k and b; M against k":         {Choice: Choice{x: "k"}, axes: []sweep.SweptAxis{b, k}},
		"M against b; M by b and k":         {agents: 2, axes: []sweep.SweptAxis{b, k}},
		"M against k":                       {Choice: Choice{at: []filter{{"b", "6/2"}}}, axes: []sweep.SweptAxis{b, k}},
		"M against b; M by b and agent":     {agents: 40, axes: []sweep.SweptAxis{b}},
		"M by seed":                         {axes: []sweep.SweptAxis{counting("seed", 5)}},
		"M by agent and k; M against agent": {Choice: Choice{x: "agent", y: "k"}, agents: 2, axes: []sweep.SweptAxis{k}},
	} {
		var titles []string
		for _, chart := range collected(t, c.Choice, c.agents, c.axes...).view(c.Choice).charts() {
			titles = append(titles, chart.Title)
			chart.Inline(narrow)
		}
		if got := strings.Join(titles, "; "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEachEstimateIsPlottedAtItsOwnValues(t *testing.T) {
	c := Choice{at: []filter{{"size", "30"}, {"size", "10"}, {"agent", "a1"}, {"agent", "a2"}}}
	m := collected(t, c, 3, axisOf("size", 30, 20, 10), axisOf("b", "2", "0.3333333333333333", "1"))
	var got []string
	for _, g := range m.view(c).charts()[0].Chart.(chart.Curves).Grids {
		for y, agent := range g.Y.Names {
			for x, b := range g.X.Names {
				got = append(got, fmt.Sprint(g.Title, " ", agent, " ", b, " ", g.At(x, y).Mean))
			}
		}
	}
	want := []string{
		"size = 10 a2 1/3 2007", "size = 10 a2 1 2008", "size = 10 a2 2 2006", "size = 10 a1 1/3 1007", "size = 10 a1 1 1008", "size = 10 a1 2 1006",
		"size = 30 a2 1/3 2001", "size = 30 a2 1 2002", "size = 30 a2 2 2000", "size = 30 a1 1/3 1001", "size = 30 a1 1 1002", "size = 30 a1 2 1000",
	}
	if !slices.Equal(got, want) {
		t.Error(got)
	}
}

func TestAHugeSweepIsBounded(t *testing.T) {
	s, _ := newCollector(&sweep.Results{Axes: []sweep.SweptAxis{counting("b", 1000), counting("k", 1000)}}, Choice{})
	for agent := range 5 {
		s.add(0, []experiment.Measure{{Labels: report.Object{}.With("agent", agent), Name: "m"}})
	}
	m := s.measures[0]
	if !m.partial || len(m.subjects.names) != 2 {
		t.Fatal("it holds", m.subjects.names)
	}
	c := Choice{at: []filter{{"agent", "0"}}}
	m.subjects.names = m.subjects.names[:1]
	noise := uint32(1)
	for i := range m.estimates[[2]int{}] {
		noise = noise*1664525 + 1013904223
		m.estimates[[2]int{}][i].Mean = float64(noise >> 8)
	}
	var svg strings.Builder
	chart, _ := m.view(c).chart(phases)
	chart.Inline(wide).WriteSVG(&svg)
	if svg.Len() > 600<<10 || !strings.Contains(chart.Caption, "too large to show every agent") {
		t.Error(svg.Len(), chart.Caption)
	}
}

func TestALongSeriesKeepsItsExtremes(t *testing.T) {
	text := []byte("step,cooperation\n")
	for step := range 3*maxSamples - 3 {
		text = fmt.Appendln(text, fmt.Sprint(step, ",", step%3))
	}
	if g, ok := readSeries(text); !ok || len(g.X.Names) != maxSamples-1 || g.X.Values[7] != 21 || g.At(7, 0) != (chart.Estimate{Mean: 1, High: 2}) {
		t.Error(len(g.X.Names), g.At(7, 0))
	}
}

func TestARunThatOnlyFailedStillHasAPage(t *testing.T) {
	r := &sweep.Results{Jobs: 60, Failures: slices.Repeat([]store.Failure{{Sweep: `{"b":2}`, Message: "<i>no room"}}, 60)}
	p := &Page{metadata: newMetadata(r, Choice{}), Tables: []table{new(measureTable).table()}}
	var b strings.Builder
	if err := p.WriteHTML(t.Context(), &b); err != nil {
		t.Fatal(err)
	}
	page := b.String()
	if strings.Count(page, "b = 2, repeat 0: &lt;i&gt;no room") != maxFailures || !strings.Contains(page, "Failed jobs: 60") || !strings.Contains(page, "only 0 of 60 jobs") {
		t.Error(page)
	}
	_, style, _ := strings.Cut(page, "<style>")
	style, _, _ = strings.Cut(style, "</style>")
	if sum := sha256.Sum256([]byte(style)); !strings.Contains(html.UnescapeString(page), "'sha256-"+base64.StdEncoding.EncodeToString(sum[:])) {
		t.Error("the page's policy forbids its own style")
	}
	if _, err := p.MainChart(); err == nil {
		t.Error("it has a plot")
	}
}

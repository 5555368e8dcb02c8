package html

import (
	"fmt"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/report"
)

// Limits on one chart.
const (
	maxPanels, maxGroups = 12, 24
	// A swept setting gets a curve for as many values as there are colours, and subjects twice that.
	maxValues, maxSubjects = 7, 14
)

// charts returns one or more charts of the measure, the most useful first.
func (v view) charts() (charts []chart.Captioned) {
	numeric := v.x.Values != nil && v.x.size() > 2
	kinds := []string{standings}
	switch {
	case v.chosenX && v.chosenY && v.y.size() >= 3, v.y.size() > maxValues, numeric && v.y.Values != nil && v.y.size() >= 5 && v.subject.size() == 1:
		kinds = []string{phases, curves}
	case numeric && (v.y.size() >= 4 || v.y.size() == 1 && v.subject.size() > maxValues):
		kinds = []string{curves, phases}
	case numeric, v.chosenX:
		kinds = []string{curves}
	}
	for _, kind := range kinds {
		if c, ok := v.chart(kind); ok {
			charts = append(charts, c)
		}
	}
	if len(charts) == 0 {
		c, _ := v.chart(standings)
		return []chart.Captioned{c}
	}
	return charts
}

// chart returns a chart of one kind. It reports false if the measure has too few dimensions, which it never has for standings.
func (v view) chart(kind string) (c chart.Captioned, ok bool) {
	switch {
	case kind == standings:
		c = v.standings()
	case v.x.slot == unusedSlot:
		return c, false
	case kind == curves:
		c = v.curves()
	default:
		c = v.phases()
	}
	c.Kind = kind
	if v.partial {
		c.Caption += fmt.Sprintf(" The sweep is too large to show every %s at once.", v.subjectLabel)
	}
	return c, c.Chart != nil
}

func (v view) curves() chart.Captioned {
	lines := v.y
	if !v.chosenY && v.subject.size() > 1 && v.subject.slot != v.x.slot {
		lines = v.subject
	}
	total, omitted := lines.size(), ""
	if lines.swept {
		lines = lines.only(chart.Spread(total, maxValues))
		omitted = chart.ShownOf(lines.size(), total, "values of "+lines.Label)
	} else {
		lines = lines.only(chart.Spread(min(total, maxSubjects), maxSubjects))
		if total > maxSubjects {
			which := "first"
			if v.ranked() {
				which = "best"
			}
			omitted = fmt.Sprintf("It shows the %s %d of %s.", which, maxSubjects, report.Grouped(total))
		}
	}
	grids, panels := v.grids(v.x, lines, maxPanels)
	if panels == 0 {
		return chart.Captioned{}
	}
	caption := "Bands are 95% intervals."
	if v.x.Values == nil {
		caption = chart.BarsCaption
	}
	if v.legend.SeparateScales && len(grids) > 1 {
		omitted += " " + chart.ApartCaption
	}
	return chart.Captioned{
		Title:   v.title + " against " + v.x.Label,
		Caption: chart.Sentences(chart.IntervalCaption(grids, caption), omitted, chart.ShownOf(len(grids), panels, "panels")),
		Chart:   chart.Curves{Measure: v.title, Grids: grids, Apart: v.legend.SeparateScales},
	}
}

func (v view) phases() chart.Captioned {
	y := v.y
	if y.slot == unusedSlot && v.subject.size() > 1 && v.subject.slot != v.x.slot {
		y = v.subject
	}
	if y.slot == unusedSlot {
		return chart.Captioned{}
	}
	grids, panels := v.grids(v.x, y, maxPanels)
	return chart.Captioned{
		Title:   v.title + " by " + v.x.Label + " and " + y.Label,
		Caption: chart.Sentences(chart.IntervalCaption(grids, ""), chart.ShownOf(len(grids), panels, "panels")),
		Chart:   chart.HeatMap{Measure: v.title, Grids: grids},
	}
}

func (v view) standings() chart.Captioned {
	rows, title := v.subject, v.title
	if rows.size() == 1 && v.x.slot != unusedSlot {
		rows = v.x
	}
	if rows.Label != "" {
		title += " by " + rows.Label
	}
	grids, panels := v.grids(rows, noDimension(), maxGroups)
	dots := chart.Dots{Measure: v.title, Apart: v.legend.SeparateScales, Zero: v.name == "effect" || v.name == "overall_effect"}
	for _, g := range grids {
		group := chart.Group{Title: g.Title}
		for i, name := range rows.Names {
			if e := g.At(i, 0); e.Known() {
				if rows.swept && rows.Values != nil {
					name = rows.Label + " = " + name
				}
				group.Rows = append(group.Rows, chart.Row{Name: name, Estimate: e})
			}
		}
		if v.ranked() && !rows.swept {
			slices.SortStableFunc(group.Rows, func(a, b chart.Row) int { return v.compare(a.Mean, b.Mean) })
		}
		dots.Groups = append(dots.Groups, group)
	}
	return chart.Standings(title, chart.Sentences(chart.IntervalCaption(grids, chart.BarsCaption), chart.ShownOf(len(grids), panels, "panels")), dots)
}

// A headline is a measure that has just one estimate.
type headline struct {
	Name     string `json:"name"`
	Mean     string `json:"mean"`
	Interval string `json:"interval"`
}

func (m *measure) headline() headline {
	e := m.at(make([]int, firstAxisSlot+len(m.axes)))
	h := headline{Name: m.title()}
	if m.subjectLabel != "" {
		h.Name += ": " + m.subjects.names[0]
	}
	h.Mean, h.Interval = e.Text(e.Mean)
	if !e.Bounded() {
		h.Interval = ""
	}
	return h
}

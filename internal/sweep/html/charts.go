package html

import (
	"fmt"
	"slices"

	"github.com/agon/agon/internal/chart"
)

// Limits on one chart.
const (
	mostPanels, mostGroups, mostBoards = 12, 24, 48
	mostRows                           = 60
	// A swept setting gets a curve for as many values as there are colours, and subjects twice that.
	mostValues, mostSubjects = 7, 14
)

const barsCaption, apartCaption = "Bars are 95% intervals.", "Each panel has its own scale."

// apart reports whether panels need scales of their own. Games of gather take many times longer on one board than on another.
func (v view) apart() bool { return v.family == "gather" }

// charts returns at least one, and the most telling first.
func (v view) charts() (charts []Chart) {
	numeric := v.x.Values != nil && v.x.size() > 2
	kinds := []string{standings}
	switch {
	case v.chosenX && v.chosenY && v.y.size() >= 3, v.y.size() > mostValues, numeric && v.y.Values != nil && v.y.size() >= 5 && v.subject.size() == 1:
		kinds = []string{phases, curves}
	case numeric && (v.y.size() >= 4 || v.y.size() == 1 && v.subject.size() > mostValues):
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
		return []Chart{c}
	}
	return charts
}

// chart reports false if the measure has too few dimensions for that kind. It always has standings.
func (v view) chart(kind string) (c Chart, ok bool) {
	switch {
	case kind == standings:
		c = v.standings()
	case v.x.slot == spareSlot:
		return c, false
	case kind == curves:
		c = v.curves()
	default:
		c = v.phases()
	}
	c.Kind = kind
	if v.partial {
		c.Caption += fmt.Sprintf(" The sweep is too large to show every %s at once.", v.key)
	}
	return c, c.chart != nil
}

func shownOf(shown, total int, what string) string {
	if shown == total {
		return ""
	}
	return fmt.Sprintf("It shows %d of %s %s.", shown, grouped(total), what)
}

func (v view) curves() Chart {
	lines := v.y
	if !v.chosenY && v.subject.size() > 1 && v.subject.slot != v.x.slot {
		lines = v.subject
	}
	total, left := lines.size(), ""
	if lines.swept {
		lines = lines.only(spread(total, mostValues))
		left = shownOf(lines.size(), total, "values of "+lines.Label)
	} else {
		lines = lines.only(spread(min(total, mostSubjects), mostSubjects))
		if total > mostSubjects {
			which := "first"
			if v.ranked() {
				which = "best"
			}
			left = fmt.Sprintf("It shows the %s %d of %s.", which, mostSubjects, grouped(total))
		}
	}
	grids, panels := v.grids(v.x, lines, mostPanels)
	if panels == 0 {
		return Chart{}
	}
	caption := "Bands are 95% intervals."
	if v.x.Values == nil {
		caption = barsCaption
	}
	if v.apart() && len(grids) > 1 {
		left += " " + apartCaption
	}
	return Chart{
		Title:   v.title + " against " + v.x.Label,
		Caption: sentences(intervals(grids, caption), left, shownOf(len(grids), panels, "panels")),
		chart:   chart.Curves{Measure: v.title, Grids: grids, Apart: v.apart()},
	}
}

// intervals returns the caption that explains them, if there are any to see. With no caption it words the widest.
func intervals(grids []chart.Grid, caption string) string {
	widest, lacking := chart.Unknown(), false
	for _, g := range grids {
		g.Each(func(e chart.Estimate) {
			if !e.Bounded() {
				lacking = lacking || e.Known()
			} else if !widest.Known() || e.High-e.Low > widest.High-widest.Low {
				widest = e
			}
		})
	}
	switch {
	case !widest.Known():
		return "There are too few repeats for intervals."
	case widest.Low == widest.High:
		caption = "No figure varies between repeats."
	case caption == "":
		_, interval := widest.Text(max(-widest.Low, widest.High))
		caption = "The widest 95% interval is " + interval + "."
	}
	if lacking {
		caption += " Some points have too few repeats for an interval."
	}
	return caption
}

func (v view) phases() Chart {
	y := v.y
	if y.slot == spareSlot && v.subject.size() > 1 && v.subject.slot != v.x.slot {
		y = v.subject
	}
	if y.slot == spareSlot {
		return Chart{}
	}
	grids, panels := v.grids(v.x, y, mostPanels)
	return Chart{
		Title:   v.title + " by " + v.x.Label + " and " + y.Label,
		Caption: sentences(intervals(grids, ""), shownOf(len(grids), panels, "panels")),
		chart:   chart.HeatMap{Measure: v.title, Grids: grids},
	}
}

func (v view) standings() Chart {
	rows, title := v.subject, v.title
	if rows.size() == 1 && v.x.slot != spareSlot {
		rows = v.x
	}
	if rows.Label != "" {
		title += " by " + rows.Label
	}
	grids, panels := v.grids(rows, nowhere(), mostGroups)
	dots := chart.Dots{Measure: v.title, Apart: v.apart(), Zero: v.name == "effect" || v.name == "overall_effect"}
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
	return dotsChart(title, sentences(intervals(grids, barsCaption), shownOf(len(grids), panels, "panels")), dots)
}

// dotsChart cuts groups short that would make it too long.
func dotsChart(title, caption string, dots chart.Dots) Chart {
	most, longest := max(mostRows/len(dots.Groups), 20), 0
	for i, g := range dots.Groups {
		dots.Groups[i].Rows, longest = g.Rows[:min(len(g.Rows), most)], max(longest, len(g.Rows))
	}
	if dots.Apart && len(dots.Groups) > 1 {
		caption += " " + apartCaption
	}
	if longest > most {
		caption += fmt.Sprintf(" It shows the first %d of %s.", most, grouped(longest))
	}
	return Chart{standings, title, caption, dots}
}

// A headline is a measure that has just one estimate.
type headline struct{ Name, Mean, Interval string }

func (m *measure) headline() headline {
	e := m.at(make([]int, firstAxisSlot+len(m.axes)))
	h := headline{Name: measureTitle(m.family, m.name)}
	if m.key != "" {
		h.Name += ": " + m.subjects.names[0]
	}
	h.Mean, h.Interval = e.Text(e.Mean)
	if !e.Bounded() {
		h.Interval = ""
	}
	return h
}

// Package html shows an experiment's results: it chooses the charts that suit
// them, and writes those with the tables as one HTML page.
//
// [Read] goes through the points once, and holds a bounded part of what they
// give. A [Page] needs the database no more, and depends on nothing but it.
package html

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/tournament"
)

// A Page holds everything that is shown of one experiment. The exported
// fields are its text and numbers, for a front end that lays them out itself.
type Page struct {
	// MeasureNames lists every measure, plotted or not.
	MeasureNames []string
	Headlines    []headline
	Faults       []agentFaults
	Tables       []table

	choice   Choice
	metadata metadata
	// measures has the main one first.
	measures []*measure
	// charts answer the experiment's question, and others show the other measures.
	charts, others []chart.Captioned
	kept           keptFiles
}

// Read makes the page of some results. It returns a bad-input error if the choice names something that they lack.
func Read(ctx context.Context, r *sweep.Results, choice Choice) (*Page, error) {
	p := &Page{choice: choice, metadata: newMetadata(r, choice)}
	c, err := newCollector(r, choice)
	if err != nil {
		return nil, err
	}
	var tournaments []pointReport // those that get charts: all of up to three, and else the first and the last
	seen := 0
	var own report.Report
	var measureRows measureTable
	var models sweep.Models
	err = r.Points(ctx, func(point *sweep.PointResult) error {
		position, wanted := c.position(point.ID)
		if !wanted || point.Done == 0 {
			return nil
		}
		measures := c.add(position, point.Measures())
		measureRows.add(c.legend, point, measures)
		models.Add(point)
		if r.IsTournament() || len(r.Axes) == 0 {
			own = point.Report()
		}
		if standings, ok := own.(tournament.Report); ok {
			t := pointReport{standings, describeCells(c.legend, report.Flatten(point.Sweep))}
			seen++
			if seen > 3 {
				tournaments = tournaments[:1]
			}
			tournaments = append(tournaments, t)
			p.addFaults(t, r.Format().Terms().Turn)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if p.measures, err = c.finish(); err != nil {
		return nil, err
	}
	if models != nil {
		p.metadata.Details = append(p.metadata.Details, [2]string{"Model", models.String()})
	}
	p.MeasureNames = c.names.names
	p.Tables = []table{measureRows.table()}
	if len(r.Axes) == 0 && own != nil {
		p.Tables = tablesOf(own.Text())
	}
	if err := p.chooseCharts(ctx, tournaments, len(r.Axes) > 0); err != nil {
		return nil, err
	}
	return p, p.kept.read(ctx, r, c)
}

// maxMeasures is the most measures that get a chart or a headline.
const maxMeasures = 8

// chooseCharts takes a lone tournament's charts from its own report, which knows of roles and boards, and all others from the measures.
func (p *Page) chooseCharts(ctx context.Context, tournaments []pointReport, swept bool) error {
	if p.choice.measure != "" || p.choice.x != "" && !swept {
		tournaments = nil
	}
	for i, m := range p.measures[:min(len(p.measures), maxMeasures)] {
		switch v := m.view(p.choice); {
		case !swept && len(tournaments) > 0:
		case v.single():
			p.Headlines = append(p.Headlines, m.headline())
		case i == 0:
			p.charts = v.charts()
		default:
			p.others = append(p.others, v.charts()[0])
		}
	}
	ranked := len(p.charts) > 0 && p.charts[0].Kind == standings
	for _, t := range tournaments {
		for _, c := range t.Charts(ctx, !swept) {
			if t.point != "" {
				c.Title += " at " + t.point
			}
			if !ranked || c.Kind != standings {
				p.charts = append(p.charts, c)
			}
		}
	}
	return ctx.Err()
}

// Charts returns the charts in the order of the page.
func (p *Page) Charts() []chart.Captioned { return slices.Concat(p.charts, p.others, p.kept.series) }

// standaloneCaption adds what the rest of the page would have said, so that no figure of a part passes for the whole.
func (p *Page) standaloneCaption(c chart.Captioned) string {
	all := []string{withFullStop(p.metadata.Title), c.Caption}
	if len(p.choice.at) > 0 {
		all = append(all, withFullStop("Only "+describeFilters(p.choice.at)))
	}
	for _, warning := range p.metadata.Warnings {
		all = append(all, withFullStop(capitalize(warning)))
	}
	return chart.Sentences(all...)
}

// MainChart returns the first chart, or the first of the chosen kind, which need not be on the page.
func (p *Page) MainChart() (chart.Captioned, error) {
	if len(p.measures) == 0 {
		return chart.Captioned{}, setting.Errorf("out", "no job has given a figure to plot yet; run the experiment further")
	}
	all, v := slices.Clone(p.charts), p.measures[0].view(p.choice)
	if p.choice.plot == standings && !v.single() && len(all) > 0 && all[0].Kind != standings {
		all = nil // those of the page are of a few points only
	}
	for _, kind := range []string{standings, curves, phases} {
		if c, ok := v.chart(kind); ok {
			all = append(all, c)
		}
	}
	var kinds []string
	for _, c := range slices.Concat(all, p.kept.series) {
		if p.choice.plot == "" || c.Kind == p.choice.plot {
			c.Caption = p.standaloneCaption(c)
			return c, nil
		}
		if !slices.Contains(kinds, c.Kind) {
			kinds = append(kinds, c.Kind)
		}
	}
	needs := map[string]string{
		headToHead: "a tournament of the repeated family, and no --measure", curves: "a swept setting",
		phases: "two swept settings, or one and several agents", series: "keep: [series] in a spatial experiment",
	}
	return chart.Captioned{}, setting.Errorf("plot", "%s needs %s; these results have %s", p.choice.plot, needs[p.choice.plot], input.List(kinds, "and"))
}

// Flags returns the flags that make the same page.
func (p *Page) Flags() []string { return p.choice.flags() }

// A pointReport is the tournament at one point of a sweep.
type pointReport struct {
	tournament.Report
	// point describes the swept values, or is "" if nothing is swept.
	point string
}

// An agentFaults counts one agent's faults, and describes its first.
type agentFaults struct {
	Agent  string `json:"agent"`
	Where  string `json:"where"`
	What   string `json:"what"`
	Faults int64  `json:"faults"`
}

// addFaults adds up each agent's faults over the points.
func (p *Page) addFaults(t pointReport, turn string) {
	for _, s := range t.Standings() {
		if s.Faults == 0 {
			continue
		}
		i := slices.IndexFunc(p.Faults, func(f agentFaults) bool { return f.Agent == s.Name })
		if i < 0 {
			i = len(p.Faults)
			p.Faults = append(p.Faults, agentFaults{Agent: s.Name})
		}
		agent, first := &p.Faults[i], s.First
		agent.Faults += s.Faults
		if agent.What != "" || first == nil {
			continue
		}
		entrants := input.Line(input.List(slices.Compact(slices.Clone(first.Entrants)), "and"))
		agent.Where = fmt.Sprintf("%s of the game with seed %v (%s)", capitalize(tournament.When(first.Error, turn)), first.Seed, entrants)
		agent.What = input.Line(first.Error.Error())
		if t.point != "" {
			agent.Where += ", at " + t.point
		}
	}
}

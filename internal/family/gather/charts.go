package gather

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/tournament"
)

// mostBoards is how many get a panel in a report's charts.
const mostBoards = 48

var _ tournament.Report = (*teamReport)(nil)

func (r *teamReport) Standings() (standings []tournament.Standing) {
	for _, p := range r.top.rows {
		standings = append(standings, tournament.Standing{Name: p.Agent, Score: p.float(), CI95: p.CI95, Games: p.Games, FaultRecord: p.FaultRecord})
	}
	return standings
}

func boardPhrase[T int | string](n, l, w T, teams string) string {
	return fmt.Sprintf("%v players on %v × %v, %s", n, l, w, teamsPhrase(teams))
}

func teamsPhrase(kind string) string {
	if kind == amongTeams {
		return "among teammates"
	}
	return kind + " teams"
}

// means returns a table's means as a group of dots.
func (t standingsTable) means(title string) chart.Group {
	g := chart.Group{Title: title}
	for _, p := range t.rows {
		name := p.Agent
		if p.Rank != nil {
			name = fmt.Sprintf("%d. %s", *p.Rank, p.Agent)
		}
		g.Rows = append(g.Rows, chart.Row{Name: name, Estimate: chart.EstimateOf(p.float(), p.CI95)})
	}
	return g
}

func (r *teamReport) Charts(_ context.Context, full bool) []chart.Captioned {
	titles, caption := Legend().Titles, chart.Sentences("Less is better.", chart.BarsCaption)
	title, prefix, unit := "Standings", "", ""
	if r.top.overall {
		title, prefix, unit = "Overall standings", "overall_", "A board's reference is its mean all-knowing bound."
	}
	dots := chart.Dots{Measure: titles[prefix+"mean"], Groups: []chart.Group{r.top.means("")}}
	charts := []chart.Captioned{chart.Standings(title, chart.Sentences(caption, unit), dots)}
	if !full {
		return charts
	}
	dots.Groups = nil
	for _, t := range r.byTeams {
		dots.Groups = append(dots.Groups, t.means(teamsPhrase(t.teams())))
	}
	if dots.Groups != nil {
		charts = append(charts, chart.Standings("Standings by kind of team", caption, dots))
	}
	var effects []chart.Row
	for _, p := range r.top.rows {
		if p.Effect != nil {
			effects = append(effects, chart.Row{Name: p.Agent, Estimate: chart.EstimateOf(p.Effect, p.EffectCI)})
		}
	}
	slices.SortStableFunc(effects, func(a, b chart.Row) int { return cmp.Compare(a.Mean, b.Mean) })
	if effects != nil {
		charts = append(charts, chart.Standings("Effects in mixed teams",
			chart.Sentences("What a team's score changes by when a seat goes to this player, and not to the average entrant.", caption),
			chart.Dots{Measure: titles[prefix+"effect"], Groups: []chart.Group{{Rows: effects}}, Zero: true}))
	}
	if r.top.overall {
		charts = append(charts, r.boardCharts(titles["mean"], caption)...)
	}
	return charts
}

// boardCharts gives each chart as many boards as fit a printed page.
func (r *teamReport) boardCharts(measure, caption string) (charts []chart.Captioned) {
	var groups []chart.Group
	for _, i := range chart.Spread(len(r.each), mostBoards) {
		v := r.each[i].results[0]
		groups = append(groups, r.each[i].means(boardPhrase(v.N, v.L, v.W, v.Teams)))
	}
	caption = chart.Sentences(caption, chart.ShownOf(len(groups), len(r.each), "boards"))
	const pageRows, frameRows = 44, 4
	parts := slices.Collect(slices.Chunk(groups, 2*max(1, pageRows/(len(r.Agents)+frameRows))))
	for i, part := range parts {
		title := "Standings by board"
		if len(parts) > 1 {
			title += fmt.Sprintf(", part %d of %d", i+1, len(parts))
		}
		charts = append(charts, chart.Standings(title, caption, chart.Dots{Measure: measure, Groups: part, Apart: true}))
	}
	return charts
}

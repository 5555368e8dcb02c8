package html

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// A tournament is one point's own report. It is read through its JSON, whose keys do not change.
type tournament struct {
	family, point string
	report        report.Object
}

// A sample keeps a few tournaments: all of up to three, and else the first and the last.
type sample struct {
	kept []tournament
	seen int
}

func (s *sample) add(t tournament) {
	s.seen++
	if s.seen > 3 {
		s.kept = s.kept[:1]
	}
	s.kept = append(s.kept, t)
}

// listed yields the items of one of a report's lists.
func listed[T any](o report.Object, key string) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, f := range o {
			if list, ok := f.Value.(report.List); ok && f.Key == key {
				list(func(item any) bool {
					var t T
					data, _ := json.Marshal(item)
					return json.Unmarshal(data, &t) != nil || yield(t)
				})
			}
		}
	}
}

type standing struct {
	Agent, Opponent, Role string
	Rank                  int
	Mean, Effect          *float64
	CI95                  *[2]float64
	EffectCI              *[2]float64 `json:"effect_ci95"`
	Faults                int64
	FirstFault            *struct {
		fault.Error
		Entrants []string
		Seed     string
	} `json:"first_fault"`
}

func estimate(mean *float64, interval *[2]float64) chart.Estimate {
	e := chart.Unknown()
	if mean != nil {
		e.Mean = *mean
	}
	if interval != nil {
		e.Low, e.High = interval[0], interval[1]
	}
	return e
}

func (s standing) rankedName() string {
	if s.Rank == 0 {
		return s.Agent
	}
	return fmt.Sprintf("%d. %s", s.Rank, s.Agent)
}

func means(title string, table []standing) chart.Group {
	g := chart.Group{Title: title}
	for _, s := range table {
		g.Rows = append(g.Rows, chart.Row{Name: s.rankedName(), Estimate: estimate(s.Mean, s.CI95)})
	}
	return g
}

// charts leaves out a gather tournament's boards and effects unless it is to be shown in full.
func (t tournament) charts(ctx context.Context, full bool) (charts []Chart) {
	table := slices.Collect(listed[standing](t.report, "standings"))
	switch {
	case len(table) == 0:
	case t.family != "gather":
		charts = t.repeatedCharts(ctx, table)
	case full:
		charts = t.gatherCharts(table)
	default:
		charts = t.gatherCharts(table)[:1]
	}
	for i := 0; i < len(charts) && t.point != ""; i++ {
		charts[i].Title += " at " + t.point
	}
	return charts
}

func (t tournament) repeatedCharts(ctx context.Context, table []standing) []Chart {
	dots := chart.Dots{Measure: measureTitle(t.family, "payoff")}
	for _, role := range [][2]string{{"both", "Agents that play both roles"}, {"row", "Agents that play only row"}, {"column", "Agents that play only column"}} {
		own := slices.DeleteFunc(slices.Clone(table), func(s standing) bool { return s.Role != role[0] })
		if len(own) == len(table) {
			dots.Groups = append(dots.Groups, means("", own))
		} else if len(own) > 0 {
			dots.Groups = append(dots.Groups, means(role[1], own))
		}
	}
	var agents roll
	var names []string
	for _, s := range table {
		agents.number(s.Agent)
		names = append(names, s.rankedName())
	}
	n := len(table)
	cells := slices.Repeat([]chart.Estimate{chart.Unknown()}, n*n)
	for s := range listed[standing](t.report, "head_to_head") {
		cells[agents.index[s.Agent]*n+agents.index[s.Opponent]] = estimate(s.Mean, s.CI95)
		if ctx.Err() != nil {
			break
		}
	}
	grids := []chart.Grid{{
		X: chart.Scale{Label: "opponent", Names: names}, Y: chart.Scale{Names: names},
		At: func(x, y int) chart.Estimate { return cells[y*n+x] },
	}}
	return []Chart{
		dotsChart("Standings", sentences("More is better.", barsCaption), dots),
		{headToHead, "Head to head", sentences("What each row's agent earns against each column's.", intervals(grids, "")), chart.HeatMap{Measure: dots.Measure, Grids: grids}},
	}
}

func (t tournament) gatherCharts(table []standing) []Chart {
	boards, kinds := slices.Collect(listed[scope](t.report, "settings")), slices.Collect(listed[scope](t.report, "by_teams"))
	title, prefix, unit, caption := "Standings", "", "", sentences("Less is better.", barsCaption)
	if len(boards) > 0 {
		title, prefix, unit = "Overall standings", "overall_", "A board's reference is its mean all-knowing bound."
	}
	overall := chart.Dots{Measure: measureTitle(t.family, prefix+"mean"), Groups: []chart.Group{means("", table)}}
	charts := []Chart{dotsChart(title, sentences(caption, unit), overall)}
	overall.Groups = nil
	if len(kinds) > 0 {
		for _, k := range kinds {
			overall.Groups = append(overall.Groups, means(teamsPhrase(k.Teams), k.Standings))
		}
		charts = append(charts, dotsChart("Standings by kind of team", caption, overall))
	}
	var effects []chart.Row
	for _, s := range table {
		if s.Effect != nil {
			effects = append(effects, chart.Row{Name: s.Agent, Estimate: estimate(s.Effect, s.EffectCI)})
		}
	}
	slices.SortStableFunc(effects, func(a, b chart.Row) int { return cmp.Compare(a.Mean, b.Mean) })
	if len(effects) > 0 {
		charts = append(charts, dotsChart("Effects in mixed teams",
			sentences("What a team's score changes by when a seat goes to this player, and not to the average entrant.", caption),
			chart.Dots{Measure: measureTitle(t.family, prefix+"effect"), Groups: []chart.Group{{Rows: effects}}, Zero: true}))
	}
	return append(charts, boardCharts(boards, caption)...)
}

// A scope is a gather tournament's standings on one board, or over a kind of team.
type scope struct {
	N, L, W   int
	Teams     string
	Standings []standing
}

// boardCharts gives each chart as many boards as fit a printed page.
func boardCharts(boards []scope, caption string) (charts []Chart) {
	if len(boards) == 0 {
		return nil
	}
	var groups []chart.Group
	for _, i := range spread(len(boards), mostBoards) {
		b := boards[i]
		groups = append(groups, means(boardPhrase(b.N, b.L, b.W, b.Teams), b.Standings))
	}
	const pageRows, frameRows = 44, 4
	parts := slices.Collect(slices.Chunk(groups, 2*max(1, pageRows/(len(groups[0].Rows)+frameRows))))
	for i, part := range parts {
		title := "Standings by board"
		if len(parts) > 1 {
			title += fmt.Sprintf(", part %d of %d", i+1, len(parts))
		}
		dots := chart.Dots{Measure: measureTitle("gather", "mean"), Groups: part, Apart: true}
		charts = append(charts, dotsChart(title, sentences(caption, shownOf(len(groups), len(boards), "boards")), dots))
	}
	return charts
}

// faults adds up each agent's over the points, and keeps its first.
type faults struct {
	agents roll
	all    []faulter
}

type faulter struct {
	Agent, Where, What string
	Faults             int64
}

func (f *faults) add(t tournament) {
	for s := range listed[standing](t.report, "standings") {
		if s.Faults == 0 {
			continue
		}
		i := f.agents.number(s.Agent)
		if i == len(f.all) {
			f.all = append(f.all, faulter{Agent: s.Agent})
		}
		own, first := &f.all[i], s.FirstFault
		own.Faults += s.Faults
		if own.What != "" || first == nil {
			continue
		}
		own.Where = "At the start"
		if first.AtEnd {
			own.Where = "At the end"
		} else if first.Turn > 0 && t.family == "gather" {
			own.Where = fmt.Sprint("In turn ", first.Turn)
		} else if first.Turn > 0 {
			own.Where = fmt.Sprint("In round ", first.Turn)
		}
		own.Where += fmt.Sprintf(" of the game with seed %s (%s)", first.Seed, some(slices.Compact(first.Entrants)))
		own.What = input.Line(first.Error.Error())
		if t.point != "" {
			own.Where += ", at " + t.point
		}
	}
}

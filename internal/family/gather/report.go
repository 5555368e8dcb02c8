package gather

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// A standingsTable is the results in one scope.
type standingsTable struct {
	scope
	Rows       []playerStanding `json:"standings"`
	Comparison *comparison      `json:"comparison,omitempty"`
}

// A teamReport is a finished tally, with a table of standings for each scope.
type teamReport struct {
	*teamTally
	// top covers every setting. byTeams is empty unless these have several kinds of team.
	top           standingsTable
	byTeams, each []standingsTable
}

func (t *teamTally) Report() report.Report { return t.report() }

func (t *teamTally) report() *teamReport {
	r, all := &teamReport{teamTally: t}, scope{overall: true}
	table := func(s scope) standingsTable { return standingsTable{s, s.standings(t), s.compare(t.Agents)} }
	for i := range t.tallies {
		v := t.result(i)
		r.each = append(r.each, table(scope{results: []*settingResult{v}}))
		all.results = append(all.results, v)
	}
	r.top = r.each[0]
	if len(r.each) > 1 {
		r.top = table(all)
	}
	for _, teams := range []string{singleTeams, mixedTeams, amongTeams} {
		if n := t.count(teams); n > 0 && n < len(t.Settings) {
			r.byTeams = append(r.byTeams, table(all.only(func(v *settingResult) bool { return v.Teams == teams })))
		}
	}
	return r
}

// tables returns each once, the widest scope first.
func (r *teamReport) tables() []standingsTable {
	if !r.top.overall {
		return r.each
	}
	return slices.Concat([]standingsTable{r.top}, r.byTeams, r.each)
}

// teams returns the kind that all of a scope's settings have, or "all".
func (s scope) teams() string {
	if slices.ContainsFunc(s.results, func(v *settingResult) bool { return v.Teams != s.results[0].Teams }) {
		return "all"
	}
	return s.results[0].Teams
}

func (r *teamReport) JSON() report.Object {
	o, v := report.Object{}, r.top.results[0]
	if !r.top.overall {
		o = o.With("n", v.N).With("l", v.L).With("w", v.W).With("max_turns", v.MaxTurns)
	}
	o = o.With("seed", r.Seed).With("teams", r.top.teams()).With("games", r.Games).With("retire_after", r.RetireAfter)
	if len(r.Teammates) > 0 {
		o = o.With("among", r.Teammates).With("teammate_faults", r.teammateFaults)
	}
	if !r.top.overall {
		if v.Seats > 0 {
			o = o.With("seats", v.Seats)
		}
		o = o.With("reference", report.Number(v.reference))
	}
	o = o.With("standings", report.ListOf(len(r.top.Rows), func(i int) playerStanding { return r.top.Rows[i] }))
	if r.top.Comparison != nil {
		o = o.With("comparison", r.top.Comparison)
	}
	if r.top.overall {
		o = o.With("by_teams", report.ListOf(len(r.byTeams), func(i int) any {
			t := r.byTeams[i]
			return struct {
				Teams string `json:"teams"`
				standingsTable
			}{t.teams(), t}
		})).With("settings", report.ListOf(len(r.each), func(i int) any {
			t := r.each[i]
			return struct {
				teamSetting
				Reference json.Number `json:"reference"`
				standingsTable
			}{t.results[0].teamSetting, report.Number(t.results[0].reference), t}
		}))
	}
	worst := r.worstGames()
	return o.With("worst_games", report.ListOf(len(worst), func(i int) worstGame { return worst[i] }))
}

func (r *teamReport) CSV() report.Table {
	if r.Comparison {
		return r.comparisonCSV()
	}
	figure := func(value *float64, ci *[2]float64) []string {
		if value == nil {
			return make([]string, 3)
		}
		return append([]string{report.Float(*value)}, intervalCells(ci)...)
	}
	var rows [][]string
	for _, t := range r.tables() {
		for _, p := range t.Rows {
			mean := []string{"", p.Agent, ""}
			if p.mean != nil {
				mean = []string{report.Int(*p.Rank), p.Agent, string(*p.Mean)}
			}
			rows = append(rows, slices.Concat(mean, intervalCells(p.CI95),
				[]string{report.Int(p.Games), report.Int(p.Unfinished), report.Int(p.Faults), report.Int(p.Forfeits)},
				figure(p.Median, p.MedianCI), figure(p.P95, p.P95CI), figure(p.OverBound, p.OverBoundCI), figure(p.Effect, p.EffectCI), t.scopeCells()))
		}
	}
	columns := slices.Concat(report.Numbers("rank"), report.Words("agent"), report.Numbers("mean", "ci95_low", "ci95_high", "games", "unfinished", "faults", "forfeits"))
	for _, name := range []string{"median", "p95", "over_bound", "effect"} {
		columns = append(columns, report.Numbers(name, name+"_ci95_low", name+"_ci95_high")...)
	}
	return report.Table{Columns: append(columns, scopeColumns()...), Rows: report.Rows(rows...)}
}

func intervalCells(ci *[2]float64) []string {
	if ci == nil {
		return make([]string, 2)
	}
	return []string{report.Float(ci[0]), report.Float(ci[1])}
}

func scopeColumns() []report.Column {
	return slices.Concat(report.Words("scope", "teams"), report.Numbers("n", "l", "w", "reference"))
}

func (s scope) scopeCells() []string {
	if s.overall {
		return []string{"overall", s.teams(), "", "", "", ""}
	}
	v := s.results[0]
	return []string{"setting", v.Teams, report.Int(v.N), report.Int(v.L), report.Int(v.W), string(report.Number(v.reference))}
}

// A worstGame is one of an entrant's worst, with the command that plays it again.
type worstGame struct {
	Agent string `json:"agent"`
	teamSetting
	Turns    int         `json:"turns"`
	Finished bool        `json:"finished"`
	Bound    int         `json:"bound"`
	Fault    fault.Kind  `json:"fault,omitempty"`
	Seed     random.Seed `json:"seed"`
	Command  string      `json:"command"`
}

// worstGames lists them in the order of the standings. Between settings, the
// worse is the greater multiple of its reference.
func (r *teamReport) worstGames() (all []worstGame) {
	badness := func(p playedGame) *big.Rat {
		return new(big.Rat).Quo(big.NewRat(int64(p.Turns), 1), r.tallies[p.lane.setting].reference)
	}
	for _, standing := range r.top.Rows {
		var games []playedGame
		for _, v := range r.tallies {
			games = append(games, v.entrants[standing.entrant].worst...)
		}
		slices.SortStableFunc(games, func(a, b playedGame) int { return cmp.Or(badness(b).Cmp(badness(a)), tieBreak(&a, &b)) })
		for _, p := range games[:min(len(games), r.Worst)] {
			g := worstGame{Agent: standing.Agent, teamSetting: r.Settings[p.lane.setting], Turns: p.Turns, Finished: p.Finished, Bound: p.Bound, Seed: p.Seed, Command: r.command(&p)}
			if p.Fault.Forfeits() {
				g.Fault = p.Fault.Kind
			}
			all = append(all, g)
		}
	}
	return all
}

func (m *teamMetadata) command(p *playedGame) string {
	v, team := m.Settings[p.lane.setting], m.team(p.lane, &p.teamGame)
	if slices.Min(team) == slices.Max(team) {
		team = team[:1]
	}
	flags := []string{"--n", report.Int(v.N), "--l", report.Int(v.L), "--w", report.Int(v.W)}
	if v.MaxTurns != v.board().DefaultMaxTurns() {
		flags = append(flags, "--max-turns", report.Int(v.MaxTurns))
	}
	flags = append(flags, "--seed", p.Seed.String())
	if slices.ContainsFunc(team, func(player int) bool { return slices.Contains(m.Outside, player) }) {
		flags = append(flags, m.Flags...)
	}
	return setting.CommandLine("agon gather play", pick(m.Arguments, team), flags)
}

func (r *teamReport) worstText() []report.Table {
	var rows [][]string
	for _, g := range r.worstGames() {
		turns := report.Int(g.Turns)
		if g.Fault != "" {
			turns = string(g.Fault)
		} else if !g.Finished {
			turns = "unfinished"
		}
		rows = append(rows, []string{g.Agent, turns, report.Int(g.Bound), g.Command})
	}
	if rows == nil {
		return nil
	}
	return []report.Table{{
		Title:   "The worst games; add --out game.gif to a command to watch one",
		Columns: slices.Concat(report.Words("player"), report.Numbers("turns", "bound"), report.Words("command")),
		Rows:    report.Rows(rows...),
	}}
}

// mostBoards is how many get a panel in a report's charts.
const mostBoards = 48

var _ tournament.Report = (*teamReport)(nil)

func (r *teamReport) Standings() (standings []tournament.Standing) {
	for _, p := range r.top.Rows {
		standings = append(standings, tournament.Standing{Name: p.Agent, Score: p.rounded, CI95: p.CI95, Games: p.Games, FaultRecord: p.FaultRecord})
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
	for _, p := range t.Rows {
		name := p.Agent
		if p.Rank != nil {
			name = fmt.Sprintf("%d. %s", *p.Rank, p.Agent)
		}
		g.Rows = append(g.Rows, chart.Row{Name: name, Estimate: chart.EstimateOf(p.rounded, p.CI95)})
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
	for _, p := range r.top.Rows {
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

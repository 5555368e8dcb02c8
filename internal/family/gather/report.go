package gather

import (
	"encoding/json"
	"slices"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// A standingsTable is the results in one scope.
type standingsTable struct {
	scope
	rows       []playerStanding
	comparison *comparison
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
		r.each, all.results = append(r.each, table(scope{results: []*settingResult{v}})), append(all.results, v)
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

// float returns the mean, or nil.
func (p *playerStanding) float() *float64 {
	if p.mean == nil {
		return nil
	}
	return new(num.Float(p.mean))
}

// tableJSON is a standingsTable as JSON has it.
type tableJSON struct {
	Standings  []playerStanding `json:"standings"`
	Comparison *comparison      `json:"comparison,omitempty"`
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
	if !r.top.overall && v.Seats > 0 {
		o = o.With("seats", v.Seats)
	}
	if !r.top.overall {
		o = o.With("reference", report.Number(v.reference))
	}
	o = o.With("standings", report.ListOf(len(r.top.rows), func(i int) playerStanding { return r.top.rows[i] }))
	if r.top.comparison != nil {
		o = o.With("comparison", r.top.comparison)
	}
	if r.top.overall {
		o = o.With("by_teams", report.ListOf(len(r.byTeams), func(i int) any {
			t := r.byTeams[i]
			return struct {
				Teams string `json:"teams"`
				tableJSON
			}{t.teams(), tableJSON{t.rows, t.comparison}}
		})).With("settings", report.ListOf(len(r.each), func(i int) any {
			t := r.each[i]
			return struct {
				teamSetting
				Reference json.Number `json:"reference"`
				tableJSON
			}{t.results[0].teamSetting, report.Number(t.results[0].reference), tableJSON{t.rows, t.comparison}}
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
		for _, p := range t.rows {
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

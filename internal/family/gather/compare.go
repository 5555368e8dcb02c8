package gather

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
)

// A pairTally holds the differences between two entrants' scores from the same starts.
type pairTally struct {
	// waiting is a ring of the first entrant's scores, which come at most a block before the second's.
	waiting [blockGames]struct {
		repeat int64 // plus 1, so that the zero value matches none
		turns  int
	}
	differences   stats.Series
	sooner, later int64
}

func (p *pairTally) add(entrant int, repeat int64, turns int) {
	switch first := &p.waiting[repeat%blockGames]; {
	case entrant == 0:
		first.repeat, first.turns = repeat+1, turns
	case first.repeat == repeat+1:
		p.differences.Observe(repeat, int64(first.turns-turns))
		if first.turns < turns {
			p.sooner++
		} else if first.turns > turns {
			p.later++
		}
	}
}

// The verdicts on the first of two players.
const (
	verdictBetter  = "better"
	verdictWorse   = "worse"
	verdictUnclear = "unclear"
	verdictSame    = "same"
	verdictTooFew  = "too-few-games"
)

// A comparison is the first entrant's scores less the second's. It has no
// difference if some setting had no game that counted for both.
type comparison struct {
	Agents     []string     `json:"agents"`
	Difference *json.Number `json:"difference"`
	CI95       *[2]float64  `json:"ci95"`
	Games      int64        `json:"games"`
	Sooner     int64        `json:"sooner"`
	Same       int64        `json:"same"`
	Later      int64        `json:"later"`
	Verdict    string       `json:"verdict"`
	difference float64
}

// compare returns nil unless there are just two entrants, with games in common.
func (s scope) compare(agents []string) *comparison {
	if s = s.only(func(v *settingResult) bool { return v.pair != nil }); len(s.results) == 0 {
		return nil
	}
	c, fewest := &comparison{Agents: agents, Verdict: verdictTooFew}, s.results[0].pair.differences.Len()
	for _, v := range s.results {
		games := v.pair.differences.Len()
		c.Games += games
		c.Sooner += v.pair.sooner
		c.Later += v.pair.later
		fewest = min(fewest, games)
	}
	c.Same = c.Games - c.Sooner - c.Later
	if fewest == 0 {
		return c
	}
	e := s.mean(func(v *settingResult) (*stats.Series, teamRisk) { return &v.pair.differences, v.differenceRisk() }, -1, 1)
	c.Difference, c.CI95, c.difference = new(report.Number(e.Mean)), &[2]float64{e.Low, e.High}, num.Float(e.Mean)
	switch {
	case fewest < stats.LeastGames:
	case c.Same == c.Games:
		c.Verdict = verdictSame
	case e.High < 0:
		c.Verdict = verdictBetter
	case e.Low > 0:
		c.Verdict = verdictWorse
	default:
		c.Verdict = verdictUnclear
	}
	return c
}

func (c *comparison) text(overall bool) report.Table {
	a, b := c.Agents[0], c.Agents[1]
	verdict := map[string]string{
		verdictBetter:  fmt.Sprintf("%s is better than %s.", a, b),
		verdictWorse:   fmt.Sprintf("%s is worse than %s.", a, b),
		verdictUnclear: fmt.Sprintf("These games do not tell %s from %s: the difference may be luck. Four times the --games would halve the interval.", a, b),
		verdictSame:    fmt.Sprintf("%s and %s scored the same in every game.", a, b),
		verdictTooFew:  fmt.Sprintf("There are too few games to tell %s from %s; a verdict needs %d in each setting.", a, b, stats.LeastGames),
	}[c.Verdict]
	if c.Difference == nil {
		return report.Paragraph(verdict)
	}
	unit := "turns a game"
	if overall {
		unit = "times the reference"
	}
	return report.Paragraph(
		fmt.Sprintf("From the same starts, %s minus %s is %s %s (95%% interval %s).", a, b, report.Fixed(c.difference, 2), unit, report.Interval(*c.CI95, 2)),
		fmt.Sprintf("%s finished sooner in %s, later in %d and level in %d.", a, report.Count(c.Sooner, "game"), c.Later, c.Same),
		verdict)
}

// differences compares the two players setting by setting.
func (r *teamReport) differences() report.Table {
	var rows [][]string
	for _, t := range r.each {
		v, c := t.results[0], t.Comparison
		row := []string{v.Teams, report.Int(v.N), fmt.Sprintf("%d x %d", v.L, v.W)}
		for _, agent := range r.Agents {
			p := t.Rows[slices.IndexFunc(t.Rows, func(p playerStanding) bool { return p.Agent == agent })]
			row = append(row, fixedOrDash(p.rounded, 1))
		}
		if c.Difference == nil {
			rows = append(rows, append(row, "-", "-", c.Verdict))
		} else {
			rows = append(rows, append(row, report.Fixed(c.difference, 2), report.Interval(*c.CI95, 2), c.Verdict))
		}
	}
	return report.Table{
		Title: "Mean turns in each setting. About one verdict in twenty on equal players is luck.",
		Columns: slices.Concat(report.Words("teams"), report.Numbers("n", "board"), report.Numbers(r.Agents...),
			report.Numbers("difference", "95% interval"), report.Words("verdict")),
		Rows: report.Rows(rows...),
	}
}

func (r *teamReport) comparisonCSV() report.Table {
	var rows [][]string
	for _, t := range r.tables() {
		c, difference := t.Comparison, ""
		if c.Difference != nil {
			difference = string(*c.Difference)
		}
		rows = append(rows, slices.Concat(c.Agents, []string{difference}, intervalCells(c.CI95),
			[]string{report.Int(c.Games), report.Int(c.Sooner), report.Int(c.Same), report.Int(c.Later), c.Verdict}, t.scopeCells()))
	}
	return report.Table{
		Columns: slices.Concat(report.Words("agent", "other"), report.Numbers("difference", "ci95_low", "ci95_high", "games", "sooner", "same", "later"),
			report.Words("verdict"), scopeColumns()),
		Rows: report.Rows(rows...),
	}
}

package gather

import (
	"fmt"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/internal/tournament"
)

// Text puts overall standings last, where they stay on the screen after a long report.
func (r *teamReport) Text() []report.Table {
	games := report.Count(r.Games, "game")
	var blocks, worst []report.Table
	if v := r.top.results[0]; r.top.overall {
		blocks = r.overallText(report.Paragraph(fmt.Sprintf("gather: %d settings of %s each", len(r.each), games)))
	} else {
		blocks = []report.Table{
			report.Paragraph(fmt.Sprintf("gather: %s, %s, capped at %s", r.describe(v.teamSetting), games, report.Count(v.MaxTurns, "turn"))),
			r.top.text("Mean turns a game; fewer is better"),
		}
		worst = r.worstText()
	}
	if c := r.top.Comparison; c != nil {
		blocks = append(blocks, c.text(r.top.overall))
	}
	if r.wantsEffects() {
		blocks = append(blocks, report.Paragraph("An effect is what a mixed team's score changes by when a seat goes to this player, and not to the average entrant."))
	}
	return slices.Concat(blocks, r.faultsNote(), worst)
}

func (r *teamReport) overallText(heading report.Table) []report.Table {
	blocks := []report.Table{heading}
	if r.Comparison {
		blocks = append(blocks, r.differences())
	} else {
		for _, t := range r.each {
			v := t.results[0]
			blocks = append(blocks, t.text(fmt.Sprintf("Turns for %s; the reference is %s", r.describe(v.teamSetting), report.Fixed(num.Float(v.reference), 1))))
		}
	}
	blocks = append(blocks, r.worstText()...)
	for _, t := range r.byTeams {
		kind := t.teams() + " teams"
		if t.teams() == amongTeams {
			kind = "an entrant among teammates"
		}
		blocks = append(blocks, t.text(fmt.Sprintf("Over the %s of %s, in multiples of the reference", report.Count(len(t.results), "setting"), kind)))
	}
	return append(blocks, r.top.text("Overall, in multiples of each setting's reference (the mean all-knowing bound); less is better"))
}

func (m *teamMetadata) describe(v teamSetting) string {
	board := describeBoard(v.board())
	if v.Teams == amongTeams {
		return fmt.Sprintf("%s, %s among %s", board, report.Count(v.Seats, "seat"), input.List(m.Teammates, "and"))
	}
	return fmt.Sprintf("%s, %s teams", board, v.Teams)
}

func (t *standingsTable) text(title string) report.Table {
	decimals, percentileDecimals := 1, 0
	if t.overall {
		decimals, percentileDecimals = 2, 2
	}
	columns := slices.Concat(report.Numbers("rank"), report.Words("player"), report.Numbers("mean", "95% interval", "median", "95th", "over bound"))
	mixed := slices.ContainsFunc(t.Rows, func(p playerStanding) bool { return p.Effect != nil })
	if mixed {
		columns = append(columns, report.Numbers("effect", "95% interval")...)
	}
	var rows [][]string
	for _, p := range t.Rows {
		row := []string{
			"-", p.Agent, fixedOrDash(p.rounded, decimals), intervalOrDash(p.CI95, decimals),
			fixedOrDash(p.Median, percentileDecimals), fixedOrDash(p.P95, percentileDecimals), fixedOrDash(p.OverBound, decimals),
		}
		if p.Rank != nil {
			row[0] = report.Int(*p.Rank)
		}
		if mixed {
			row = append(row, fixedOrDash(p.Effect, 2), intervalOrDash(p.EffectCI, 2))
		}
		rows = append(rows, append(row, report.Int(p.Games), report.Int(p.Unfinished), p.Cell()))
	}
	return report.Table{Title: title, Columns: append(columns, report.Numbers("games", "unfinished", "faults")...), Rows: report.Rows(rows...)}
}

func fixedOrDash(x *float64, decimals int) string {
	if x == nil {
		return "-"
	}
	return report.Fixed(*x, decimals)
}

func intervalOrDash(ci *[2]float64, decimals int) string {
	if ci == nil {
		return "-"
	}
	return report.Interval(*ci, decimals)
}

func (t *teamTally) wantsEffects() bool { return t.count(mixedTeams) > 0 && len(t.Agents) > 1 }

// Warnings say why figures or games are missing.
func (r *teamReport) Warnings() (warnings []string) {
	if slices.ContainsFunc(r.top.Rows, func(p playerStanding) bool { return p.Rank == nil }) {
		warnings = append(warnings, "a player has no rank if no game counted for it in some setting; raise --games")
	}
	mixed := r.top.mixed().results
	switch {
	case !r.wantsEffects():
	case mixed[0].settingTally.effects == nil:
		warnings = append(warnings, fmt.Sprintf("no effect is estimated for over %d entrants, or if their number squared times the mixed settings is over %d", maxEffects, maxEffectPairs))
	case slices.ContainsFunc(mixed, func(v *settingResult) bool { return slices.Contains(v.effects, nil) }):
		warnings = append(warnings, fmt.Sprintf("an effect is left out for a player with under %d games in a setting, and for all if the teams do not tell them apart; raise --games", stats.LeastGames))
	}
	if r.teammateFaults > 0 {
		warnings = append(warnings, fmt.Sprintf("a teammate from --among faulted in %s, which the standings leave out", report.Count(r.teammateFaults, "game")))
	}
	return warnings
}

func (r *teamReport) faultsNote() []report.Table {
	retireAfter := 0 // the rule is worth a line only if it was applied
	if slices.Contains(r.retired, true) {
		retireAfter = r.RetireAfter
	}
	records := make([]tournament.FaultRecord, len(r.Agents))
	for entrant := range records {
		records[entrant] = r.top.record(entrant)
	}
	const policy = "A game with a fault scores the cap for the entrant at fault, and is left out of its teammates' means."
	return tournament.ExplainFaults(policy, "turn", retireAfter, r.Agents, records)
}

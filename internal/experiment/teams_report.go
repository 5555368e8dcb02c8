package experiment

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
)

// A playerStanding has no rank or mean if no game counted for the entrant.
type playerStanding struct {
	Agent      string       `json:"agent"`
	Rank       *int         `json:"rank"`
	Mean       *json.Number `json:"mean"`
	CI95       *[2]float64  `json:"ci95"`
	Games      int64        `json:"games"`
	Unfinished int64        `json:"unfinished"`
	record
	mean *big.Rat
}

type seasonReport struct {
	*season
	table []playerStanding
}

func (s *season) standings() *seasonReport {
	r := &seasonReport{season: s}
	for entrant, name := range s.names {
		results := &s.results[entrant]
		p := playerStanding{Agent: name, Games: results.turns.Len(), Unfinished: results.unfinished, record: s.discipline.records[entrant]}
		if p.mean = big.NewRat(int64(s.MaxTurns)+1, 1); p.Games > 0 { // with no games it sorts last
			e := stats.Mean([]stats.Stratum{{Sample: &results.turns}}, big.NewInt(p.Games), 0, float64(s.MaxTurns))
			p.mean, p.Mean, p.CI95 = e.Mean, new(report.Number(e.Mean)), &[2]float64{e.Low, e.High}
		}
		r.table = append(r.table, p)
	}
	slices.SortStableFunc(r.table, func(a, b playerStanding) int { return a.mean.Cmp(b.mean) })
	for i := range r.table {
		if i > 0 && r.table[i].mean.Cmp(r.table[i-1].mean) == 0 {
			r.table[i].Rank = r.table[i-1].Rank
		} else if r.table[i].Games > 0 {
			r.table[i].Rank = new(i + 1)
		}
	}
	return r
}

func (r *seasonReport) Text() []report.Table {
	var rows [][]string
	for _, p := range r.table {
		rank, mean, ci := "-", "-", "-"
		if p.Games > 0 {
			rank, mean, ci = report.Int(*p.Rank), report.Fixed(exact.Float(p.mean), 1), interval(*p.CI95, 1)
		}
		rows = append(rows, []string{rank, p.Agent, mean, ci, report.Int(p.Games), report.Int(p.Unfinished), p.faultCell()})
	}
	return append([]report.Table{
		report.Paragraph(fmt.Sprintf("gather: %s, %s teams, %s, capped at %s", r.describe(), r.Teams, report.Count(r.Games, "game"), report.Count(r.MaxTurns, "turn"))),
		{
			Title:   "Mean turns a game; fewer is better",
			Columns: slices.Concat(report.Numbers("rank"), report.Words("player"), report.Numbers("mean", "95% interval", "games", "unfinished", "faults")),
			Rows:    report.Rows(rows...),
		},
	}, r.discipline.explain(r.names, "A game with a fault scores the cap for the entrant at fault, and is left out of its teammates' means.", "turn")...)
}

func (r *seasonReport) JSON() report.Object {
	return r.settingsJSON().With("teams", r.Teams).With("games", r.Games).With("retire_after", r.RetireAfter).
		With("standings", report.ListOf(len(r.table), func(i int) playerStanding { return r.table[i] }))
}

func (r *seasonReport) CSV() report.Table {
	var rows [][]string
	for _, p := range r.table {
		estimate := []string{"", p.Agent, "", "", ""}
		if p.Games > 0 {
			estimate = []string{report.Int(*p.Rank), p.Agent, string(*p.Mean), report.Float(p.CI95[0]), report.Float(p.CI95[1])}
		}
		rows = append(rows, slices.Concat(estimate,
			[]string{report.Int(p.Games), report.Int(p.Unfinished), report.Int(p.Faults), report.Int(p.Forfeits)}))
	}
	return report.Table{
		Columns: slices.Concat(report.Numbers("rank"), report.Words("agent"),
			report.Numbers("mean", "ci95_low", "ci95_high", "games", "unfinished", "faults", "forfeits")),
		Rows: report.Rows(rows...),
	}
}

package repeated

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated"
)

// A matchReport is a finished match, with its trace if one was kept.
type matchReport struct {
	*Match
	game   *game.Game
	agents [2]*Agent
	result repeated.Result
	trace  trace
}

func (r *matchReport) Failure() error {
	var errs []error
	for role, f := range r.result.Faults {
		if f != nil {
			errs = append(errs, tournament.DescribeFault(r.agents[role].Name, f, "round", tournament.Echoed(r.agents[role].program)))
		}
	}
	return errors.Join(errs...)
}

// A roundInWords is one line of a trace. Its pairs are by role.
type roundInWords struct {
	Actions [2]string      `json:"actions"`
	Payoffs [2]json.Number `json:"payoffs"`
	Types   [2]*string     `json:"types"`
	Chosen  [2]string      `json:"chosen"`
	States  [2]*string     `json:"states"`
	// brief holds the payoffs for a person, and totals the scores so far.
	brief  string
	totals [2]*big.Rat
}

// lines yields the trace, and reuses the line.
func (r *matchReport) lines(yield func(int, *roundInWords) bool) {
	type paid struct {
		exact   [2]*big.Rat
		numbers [2]json.Number
		brief   string
	}
	players, payoffs := [2]game.Player{r.game.Player(game.Row), r.game.Player(game.Column)}, map[int]*paid{}
	l := roundInWords{totals: [2]*big.Rat{new(big.Rat), new(big.Rat)}}
	for i := range r.trace.rounds {
		round := r.trace.round(i)
		pay := payoffs[r.game.Index(round.Outcome)]
		if pay == nil {
			row, column := r.game.Payoff(game.Row, round.Outcome), r.game.Payoff(game.Column, round.Outcome)
			pay = &paid{[2]*big.Rat{row, column}, [2]json.Number{report.Number(row), report.Number(column)}, report.Score(row) + ", " + report.Score(column)}
			payoffs[r.game.Index(round.Outcome)] = pay
		}
		l.Payoffs, l.brief = pay.numbers, pay.brief
		for role, p := range players {
			l.Actions[role], l.Chosen[role] = p.Actions[round.Actions[role]], p.Actions[round.Chosen[role]]
			if total := l.totals[role]; total.IsInt() && pay.exact[role].IsInt() {
				total.Num().Add(total.Num(), pay.exact[role].Num()) // many times quicker
			} else {
				total.Add(total, pay.exact[role])
			}
			if len(p.Types) > 0 {
				l.Types[role] = &p.Types[round.Types[role]].Name
			}
			l.States[role] = nil
			if round.States[role] != "" {
				l.States[role] = &r.trace.states[r.trace.rounds[i][role].state]
			}
		}
		if !yield(i+1, &l) {
			return
		}
	}
}

func (r *matchReport) Text() []report.Table {
	title := fmt.Sprintf("%s: %s (row) against %s (column), %s", r.game.Name(), r.agents[0].Name, r.agents[1].Name, r.Describe())
	summary := report.Table{Columns: slices.Concat(report.Words("agent"), report.Numbers("score", "a round"))}
	var rows [][]string
	for role, score := range r.result.Scores {
		mean := num.Float(score) / float64(max(1, r.result.Rounds))
		rows = append(rows, []string{r.agents[role].Name, report.Score(score), report.Fixed(mean, DecimalsFor(r.game))})
	}
	summary.Rows = report.Rows(rows...)
	if r.result.Rounds < r.Rounds {
		summary.Title = "A fault stopped the match after " + report.Count(r.result.Rounds, "round") + "."
	}
	blocks := []report.Table{report.Paragraph(title)}
	if len(r.trace.rounds) > 0 {
		blocks = append(blocks, r.traceTable())
	}
	return append(blocks, summary)
}

func (r *matchReport) traceTable() report.Table {
	t := report.Table{Columns: report.Numbers("round")}
	var typed []int
	for role := range 2 {
		if p := r.game.Player(game.Role(role)); len(p.Types) > 0 {
			typed = append(typed, role)
			t.Columns = append(t.Columns, report.Words(cmp.Or(p.Name, game.Role(role).String())+"'s type")...)
		}
	}
	t.Columns = slices.Concat(t.Columns, report.Words(r.agents[0].Name, r.agents[1].Name), report.Numbers("payoffs", "totals"))
	var legend []string
	if slices.ContainsFunc(r.trace.states, func(s string) bool { return s != "" }) {
		legend = append(legend, "A machine's action is followed by the (state) that chose it.")
	}
	if r.Noise.Sign() > 0 {
		legend = append(legend, "A * marks an action that noise changed.")
	}
	t.Title = strings.Join(legend, " ")
	t.Rows = func(yield func([]string) bool) {
		var row []string
		for number, l := range r.lines {
			row = append(row[:0], report.Int(number))
			for _, role := range typed {
				row = append(row, *l.Types[role])
			}
			for role, action := range l.Actions {
				if action != l.Chosen[role] {
					action += "*"
				}
				if l.States[role] != nil {
					action += " (" + *l.States[role] + ")"
				}
				row = append(row, action)
			}
			row = append(row, l.brief, report.Score(l.totals[0])+", "+report.Score(l.totals[1]))
			if !yield(row) {
				return
			}
		}
	}
	return t
}

func (r *matchReport) JSON() report.Object {
	o := report.Object{}.With("game", r.game.Name()).With("agents", [2]string{r.agents[0].Name, r.agents[1].Name}).With("seed", r.Seed).With("noise", report.Number(r.Noise)).
		With("scores", [2]json.Number{report.Number(r.result.Scores[0]), report.Number(r.result.Scores[1])}).
		With("played", r.result.Rounds).With("faults", r.result.Faults)
	return o.With("rounds", report.List(func(yield func(any) bool) {
		for _, l := range r.lines {
			if !yield(l) {
				return
			}
		}
	}))
}

func (r *matchReport) CSV() report.Table {
	if !r.Trace {
		return report.Table{
			Columns: slices.Concat(report.Words("role", "agent"), report.Numbers("score")),
			Rows: report.Rows(
				[]string{"row", r.agents[0].Name, string(report.Number(r.result.Scores[0]))},
				[]string{"column", r.agents[1].Name, string(report.Number(r.result.Scores[1]))}),
		}
	}
	t := report.Table{Columns: report.Numbers("round")}
	for _, role := range []string{"row_", "column_"} {
		t.Columns = slices.Concat(t.Columns, report.Words(role+"type", role+"state", role+"chosen", role+"action"), report.Numbers(role+"payoff", role+"total"))
	}
	t.Rows = func(yield func([]string) bool) {
		var row []string
		for number, l := range r.lines {
			row = append(row[:0], report.Int(number))
			for role := range 2 {
				row = append(row, report.OrEmpty(l.Types[role]), report.OrEmpty(l.States[role]), l.Chosen[role], l.Actions[role],
					string(l.Payoffs[role]), string(report.Number(l.totals[role])))
			}
			if !yield(row) {
				return
			}
		}
	}
	return t
}

// DecimalsFor returns how many decimals show a mean payoff to three or four figures.
func DecimalsFor(g *game.Game) int {
	largest := 0.0
	side := g.Side(game.Row)
	for i := range g.NumOutcomes() {
		p := g.Outcome(i).Play(game.Row)
		largest = max(largest, side.Payoff(p), -side.Payoff(p), side.OpponentPayoff(p), -side.OpponentPayoff(p))
	}
	decimals := 3
	for ; largest > 0 && largest < 0.5; largest *= 10 {
		decimals++
	}
	return decimals
}

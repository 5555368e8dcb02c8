package machines

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

// An Expectation is what two machines expect to score, row first.
type Expectation struct {
	repeatedfamily.MatchSettings
	LongRun bool
}

// NewExpectation returns an expectation with the default settings.
func NewExpectation() *Expectation {
	return &Expectation{MatchSettings: repeatedfamily.DefaultMatchSettings()}
}

// Settings makes Expectation an [experiment.Experiment].
func (e *Expectation) Settings() []*setting.Setting {
	return append(e.Rules(), setting.Bool(&e.LongRun, "long-run", "give the payoff a round of an endless match, in place of --rounds").AsMinor())
}

// needMachine explains why an agent will not do for an exact answer.
func needMachine(a *repeatedfamily.Agent, role game.Role, instead string) error {
	if a.Tables[role] != nil {
		return nil
	}
	return input.Errorf("%s is not a finite-state machine, so there is no exact answer; %s", a.Name, instead)
}

// Run computes the scores.
func (e *Expectation) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	g, agents, err := e.SeatTwo(ctx, rt)
	if err != nil {
		return nil, err
	}
	for role, a := range agents {
		if err := needMachine(a, game.Role(role), "agon repeated tournament gives an estimate"); err != nil {
			return nil, err
		}
	}
	r := &expectationReport{Expectation: e, game: g, names: [2]string{agents[0].Name, agents[1].Name}}
	model, row, column := markov.NewModel(g, e.Noise), agents[0].Tables[game.Row], agents[1].Tables[game.Column]
	if e.LongRun {
		e.Rounds = 0 // which leaves it out of the command that repeats this
		rt.Monitor.Begin(0, "pairs of states")
		r.scores, err = model.LongRun(ctx, row, column, rt.Monitor.Advance)
	} else {
		rt.Monitor.Begin(int64(e.Rounds), "rounds")
		r.scores, err = model.Totals(ctx, row, column, e.Rounds, rt.Monitor.Advance)
	}
	rt.Monitor.End(0, "")
	return r, err
}

// computed writes a result of floating-point arithmetic without the digits that are only its rounding.
func computed(f float64) json.Number {
	f, _ = strconv.ParseFloat(strconv.FormatFloat(f, 'e', 12, 64), 64)
	return json.Number(report.Float(f))
}

func computedPair(p [2]float64) [2]json.Number { return [2]json.Number{computed(p[0]), computed(p[1])} }

// expectedScores returns the table of two agents' expected totals.
func expectedScores(g *game.Game, names [2]string, totals [2]float64, rounds int) report.Table {
	var rows [][]string
	for i, total := range totals {
		rows = append(rows, []string{names[i], report.Fixed(total, repeatedfamily.DecimalsFor(g)+3), report.Fixed(total/float64(rounds), repeatedfamily.DecimalsFor(g)+3)})
	}
	return report.Table{Columns: slices.Concat(report.Words("agent"), report.Numbers("expected score", "a round")), Rows: report.Rows(rows...)}
}

// An expectationReport is the report of an [Expectation].
type expectationReport struct {
	*Expectation
	game   *game.Game
	names  [2]string
	scores [2]float64
}

func (r *expectationReport) means() [2]float64 {
	if r.LongRun {
		return r.scores
	}
	return [2]float64{r.scores[0] / float64(r.Rounds), r.scores[1] / float64(r.Rounds)}
}

func (r *expectationReport) Text() []report.Table {
	length, table := r.Describe(), expectedScores(r.game, r.names, r.scores, r.Rounds)
	if r.LongRun {
		length = "in the long run"
		if r.Noise.Sign() > 0 {
			length += " with noise " + num.String(r.Noise)
		}
		decimals := repeatedfamily.DecimalsFor(r.game) + 3
		table = report.Table{
			Columns: slices.Concat(report.Words("agent"), report.Numbers("expected payoff a round")),
			Rows:    report.Rows([]string{r.names[0], report.Fixed(r.scores[0], decimals)}, []string{r.names[1], report.Fixed(r.scores[1], decimals)}),
		}
	}
	return []report.Table{report.Paragraph(fmt.Sprintf("%s: %s (row) against %s (column), %s", r.game.Name(), r.names[0], r.names[1], length)), table}
}

func (r *expectationReport) JSON() report.Object {
	rounds, means := &r.Rounds, r.means()
	if r.LongRun {
		rounds = nil
	}
	return report.Object{}.With("game", r.game.Name()).With("agents", r.names).With("rounds", rounds).With("noise", report.Number(r.Noise)).
		With("scores", computedPair(r.scores)).With("means", computedPair(means))
}

func (r *expectationReport) CSV() report.Table {
	var rows [][]string
	for role, mean := range r.means() {
		rows = append(rows, []string{game.Role(role).String(), r.names[role], string(computed(r.scores[role])), string(computed(mean))})
	}
	return report.Table{Columns: slices.Concat(report.Words("role", "agent"), report.Numbers("score", "mean")), Rows: report.Rows(rows...)}
}

package machines

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/bestreply"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

var (
	_ experiment.Author = (*Beat)(nil)
	_ report.Source     = (*beatReport)(nil)
	_ report.Warner     = (*beatReport)(nil)
)

// The objectives.
const (
	mostPayoff  = "payoff"
	largestLead = "margin"
)

// negligible is the share of the optimum that is not worth a larger machine.
const negligible = 1e-12

// longestShown is the most lines of a machine file that a report's text includes.
const longestShown = 60

func objectiveSetting(v *string) *setting.Setting {
	return setting.Choice(v, "objective", []string{mostPayoff, largestLead}, "whether to seek the highest score or the largest lead")
}

// A Beat is the search for the best reply to one machine.
type Beat struct {
	repeatedfamily.MatchSettings
	Objective string
	// Role is the reply's. If it is "", that is row, unless the machine plays only row itself.
	Role   string
	Steady bool
}

// NewBeat returns a search with the default settings.
func NewBeat() *Beat {
	return &Beat{MatchSettings: repeatedfamily.DefaultMatchSettings(), Objective: mostPayoff}
}

// Settings makes Beat an [experiment.Experiment].
func (b *Beat) Settings() []*setting.Setting {
	return append(b.Rules(), objectiveSetting(&b.Objective),
		setting.Choice(&b.Role, "role", []string{game.Row.String(), game.Column.String()}, "the reply's role (default: row, if the machine can play column)"),
		setting.Bool(&b.Steady, "steady", "ignore how near the end is, if that gives a smaller reply; it may score less").AsMinor())
}

// WritesYAML makes Beat an [experiment.Author].
func (*Beat) WritesYAML() {}

// Run finds the reply.
func (b *Beat) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	g, err := experiment.FindGame(rt.Catalog, b.Game)
	if err != nil {
		return nil, err
	}
	agents, err := repeatedfamily.ReadyAgents(ctx, rt, g, b.Agents)
	if err != nil {
		return nil, err
	}
	opponent, role := agents[0], game.Row
	if b.Role == game.Column.String() || b.Role == "" && opponent.NewAgent[game.Column] == nil {
		role = game.Column
	}
	b.Role = role.String()
	if opponent.NewAgent[role.Other()] == nil {
		return nil, setting.Errorf("role", "%s plays only %v itself; use %v", opponent.Name, role, role.Other())
	}
	if err := needMachine(opponent, role.Other(), "agon repeated train searches for a good reply to any agent"); err != nil {
		return nil, err
	}
	rt.Monitor.Begin(0, "")
	r := &beatReport{Beat: b, game: g, opponent: opponent.Name}
	problem := bestreply.Problem{Opponent: opponent.Tables[role.Other()], Role: role, Rounds: b.Rounds, Noise: b.Noise, Margin: b.Objective == largestLead}
	if r.Reply, err = bestreply.Best(ctx, problem); err != nil {
		return nil, err
	}
	if err := r.choose(ctx, markov.NewModel(g, b.Noise), problem); err != nil {
		return nil, err
	}
	rt.Monitor.End(0, "")
	return r, nil
}

// choose scores the reply. It takes the steady one instead, where that is
// smaller and either was asked for or loses too little to show.
func (r *beatReport) choose(ctx context.Context, model *markov.Model, p bestreply.Problem) (err error) {
	steady := r.Reply.Steady
	if r.scores, err = expectAs(ctx, model, p.Role, r.Table, p.Opponent, p.Rounds); err != nil || len(steady.States) >= len(r.Table.States) {
		return err
	}
	scores, err := expectAs(ctx, model, p.Role, steady, p.Opponent, p.Rounds)
	loss := r.scores[0] - scores[0]
	if p.Margin {
		loss -= r.scores[1] - scores[1]
	}
	switch {
	case r.Beat.Steady || loss <= negligible*math.Abs(num.Float(r.Optimum)):
		r.passedOver = len(r.Table.States)
		r.Table, r.scores = steady, scores
		r.Optimal, r.Smallest = false, false
	case len(r.Table.States) > 2*len(steady.States):
		r.alternative = fmt.Sprintf("\nMost of its states count the rounds. --steady gives one of %s, which does worse by %.3g.", report.Count(len(steady.States), "state"), loss)
	}
	return err
}

// expectAs returns the totals of a machine in a role and of its opponent, in that order.
func expectAs(ctx context.Context, model *markov.Model, role game.Role, own, opponent *fsm.Table, rounds int) ([2]float64, error) {
	var tables [2]*fsm.Table
	tables[role], tables[role.Other()] = own, opponent
	totals, err := model.Totals(ctx, tables[game.Row], tables[game.Column], rounds, nil)
	return [2]float64{totals[role], totals[role.Other()]}, err
}

// machineBlock shows a machine file, or says how to get one that is too long to show.
func machineBlock(file []byte) report.Table {
	if strings.Count(string(file), "\n") > longestShown {
		return report.Paragraph("The machine is too long to show here; --out FILE.yaml writes it.")
	}
	return report.Paragraph(strings.TrimSpace(string(file)))
}

// A beatReport is the report of a [Beat].
type beatReport struct {
	*Beat
	*bestreply.Reply
	game     *game.Game
	opponent string
	scores   [2]float64
	// alternative tells of a much smaller reply, if there is one.
	alternative string
	// passedOver counts the states of a better reply that was not chosen, or is 0.
	passedOver int
}

func (r *beatReport) aim() string {
	return map[string]string{mostPayoff: "highest score", largestLead: "largest lead"}[r.Objective]
}

func (r *beatReport) conclusion() string {
	states := report.Count(len(r.Table.States), "state")
	switch {
	case r.Optimal && len(r.Table.States) == 1:
		return fmt.Sprintf("No agent can expect a %s than this reply.", r.better())
	case r.Smallest:
		return fmt.Sprintf("No agent can expect a %s than this reply, and no machine as good has fewer than its %s.", r.better(), states)
	case r.Optimal:
		return fmt.Sprintf("No agent can expect a %s than this reply. It has %s; one as good may have fewer.", r.better(), states)
	case r.passedOver > 0:
		return fmt.Sprintf("This reply of %s ignores how near the end is. The %s of any agent is %s, which a reply of %d states reaches.",
			states, r.aim(), computed(num.Float(r.Optimum)), r.passedOver)
	case r.Optimum != nil:
		return fmt.Sprintf("This reply may not be the best. The %s is %s, but no machine that fits in a file was found to reach it; this one ignores how near the end is.",
			r.aim(), computed(num.Float(r.Optimum)))
	}
	return "This reply may not be the best. The match is too long to solve exactly, so it ignores how near the end is. Its own scores are still exact."
}

// Warnings says so if the reply is not known to be the best, unless that was the user's choice.
func (r *beatReport) Warnings() []string {
	if r.Optimal || r.passedOver > 0 {
		return nil
	}
	return []string{r.conclusion()}
}

func (r *beatReport) better() string { return strings.Replace(r.aim(), "est ", "er ", 1) }

func (r *beatReport) YAML() []byte {
	scores := [2]float64{math.Round(r.scores[0]*1e6) / 1e6, math.Round(r.scores[1]*1e6) / 1e6}
	return fsm.File(fmt.Sprintf("Expects %s to %s against %s over %s", report.Float(scores[0]), report.Float(scores[1]), r.opponent, r.Describe()), r.Game, r.Table)
}

func (r *beatReport) Text() []report.Table {
	title := fmt.Sprintf("%s: the reply with the %s against %s, %s", r.game.Name(), r.aim(), r.opponent, r.Describe())
	if !r.game.Symmetric() {
		title += ", as " + r.Role
	}
	return []report.Table{report.Paragraph(title), expectedScores(r.game, [2]string{"the reply", r.opponent}, r.scores, r.Rounds), report.Paragraph(r.conclusion() + r.alternative), machineBlock(r.YAML())}
}

func (r *beatReport) JSON() report.Object {
	var optimum *json.Number
	if r.Optimum != nil {
		optimum = new(report.Number(r.Optimum))
	}
	return report.Object{}.With("game", r.game.Name()).With("opponent", r.opponent).With("role", r.Role).With("objective", r.Objective).
		With("rounds", r.Rounds).With("noise", report.Number(r.Noise)).With("scores", computedPair(r.scores)).
		With("optimum", optimum).With("optimal", r.Optimal).With("states", len(r.Table.States)).With("smallest", r.Smallest).With("machine", string(r.YAML()))
}

func (r *beatReport) CSV() report.Table {
	return report.Table{
		Columns: slices.Concat(report.Words("opponent", "role", "objective", "optimal"), report.Numbers("score", "opponent_score", "states")),
		Rows: report.Rows([]string{
			r.opponent, r.Role, r.Objective, fmt.Sprint(r.Optimal), string(computed(r.scores[0])), string(computed(r.scores[1])), report.Int(len(r.Table.States)),
		}),
	}
}

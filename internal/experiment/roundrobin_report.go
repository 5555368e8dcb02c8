package experiment

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

const bothRoles = "both"

const repeatedPolicy = "After a fault an agent gets the game's lowest payoff for the rest of the match, and its opponent plays on against uniformly random actions."

// widestGrid is the most agents whose head-to-head table fits a terminal.
const widestGrid = 16

// A score is a mean payoff a round, with the results of the matches behind it.
type score struct {
	Mean   json.Number `json:"mean"`
	CI95   [2]float64  `json:"ci95"`
	Wins   int64       `json:"wins"`
	Draws  int64       `json:"draws"`
	Losses int64       `json:"losses"`
	mean   *big.Rat
}

type agentStanding struct {
	Agent string `json:"agent"`
	Rank  int    `json:"rank"`
	Role  string `json:"role"`
	score
	record
	entrant int
}

// A view is a meeting from one entrant's side.
type view struct {
	*meeting
	side int
}

func (v view) opponent() int { return v.entrants[1-v.side] }

type leagueReport struct {
	*scorebook
	table []agentStanding
	// against holds each entrant's meetings, in the order of its opponents.
	against [][]view
}

// views returns each entrant's meetings, in the order of its opponents.
func (l *scorebook) views() [][]view {
	against := make([][]view, len(l.facts.Entrants))
	for i := range l.meetings {
		m := &l.meetings[i]
		against[m.entrants[0]] = append(against[m.entrants[0]], view{m, 0})
		if !m.selfPlay() {
			against[m.entrants[1]] = append(against[m.entrants[1]], view{m, 1})
		}
	}
	return against
}

// between returns a meeting from an entrant's side, if there is one.
func (r *leagueReport) between(entrant, opponent int) (v view, met bool) {
	i, met := slices.BinarySearchFunc(r.against[entrant], opponent, func(v view, opponent int) int { return v.opponent() - opponent })
	if !met {
		return view{}, false
	}
	return r.against[entrant][i], true
}

func (l *scorebook) standings() *leagueReport {
	r := &leagueReport{scorebook: l, against: l.views()}
	for i, a := range l.facts.Entrants {
		r.table = append(r.table, agentStanding{Agent: a.Name, Role: a.role(), score: r.overall(i), record: l.discipline.records[i], entrant: i})
	}
	group := func(s agentStanding) int {
		return slices.Index([]string{bothRoles, game.Row.String(), game.Column.String()}, s.Role)
	}
	slices.SortStableFunc(r.table, func(a, b agentStanding) int { return cmp.Or(group(a)-group(b), b.mean.Cmp(a.mean)) })
	for i, top := 0, 0; i < len(r.table); i++ {
		s := &r.table[i]
		if s.Role != r.table[top].Role {
			top = i
		}
		s.Rank = i - top + 1
		if i > top && s.mean.Cmp(r.table[i-1].mean) == 0 {
			s.Rank = r.table[i-1].Rank
		}
	}
	return r
}

// overall returns an entrant's score against the whole field.
func (r *leagueReport) overall(entrant int) score {
	s := r.score(r.against[entrant]...)
	if r.facts.inCircle(entrant) {
		e := r.facts.estimateFull(r.against[entrant])
		s.Mean, s.CI95, s.mean = report.Number(e.Mean), [2]float64{e.Low, e.High}, e.Mean
	}
	return s
}

func (r *leagueReport) score(views ...view) score {
	var t tally
	for _, v := range views {
		t.include(v.meeting, v.side)
	}
	e := r.estimate(t.seats, t.strata...)
	return score{report.Number(e.Mean), [2]float64{e.Low, e.High}, t.wins, t.draws, t.losses, e.Mean}
}

func (r *leagueReport) Text() []report.Table {
	f := &r.facts
	rules := Repeated{Rounds: f.Rounds, Noise: f.Noise}
	title := fmt.Sprintf("%s: %s, %s, %s", f.Game, report.Count(len(f.Entrants), "agent"), rules.describe(), report.Count(f.Repeats, "repeat"))
	if !f.SelfPlay {
		title += ", no self-play"
	}
	if f.Opponents > 0 {
		title += fmt.Sprintf(", samples of %d opponents", f.Opponents)
	}
	blocks, decimals := []report.Table{report.Paragraph(title)}, f.Decimals
	for _, role := range []string{bothRoles, game.Row.String(), game.Column.String()} {
		t := report.Table{
			Title:   "Mean payoff a round",
			Columns: slices.Concat(report.Numbers("rank"), report.Words("agent"), report.Numbers("mean", "95% interval", "wins", "draws", "losses", "faults")),
		}
		if role != bothRoles {
			t.Title = "Agents that play only " + role + ", ranked apart"
		}
		var rows [][]string
		for _, s := range r.table {
			if s.Role == role {
				rows = append(rows, []string{
					report.Int(s.Rank), s.Agent, report.Fixed(num.Float(s.mean), decimals), interval(s.CI95, decimals),
					report.Int(s.Wins), report.Int(s.Draws), report.Int(s.Losses), s.faultCell(),
				})
			}
		}
		t.Rows = report.Rows(rows...)
		if len(rows) > 0 {
			blocks = append(blocks, t)
		}
	}
	names := make([]string, len(f.Entrants))
	for i, a := range f.Entrants {
		names[i] = a.Name
	}
	return slices.Concat(blocks, []report.Table{r.grid(decimals - 1)}, r.discipline.explain(names, repeatedPolicy, "round"))
}

func interval(ci [2]float64, decimals int) string {
	return report.Fixed(ci[0], decimals) + " to " + report.Fixed(ci[1], decimals)
}

func (r *leagueReport) grid(decimals int) report.Table {
	if len(r.table) > widestGrid {
		return report.Paragraph("The head-to-head table is too wide to show; --format json has it.")
	}
	t := report.Table{Title: "Head to head: each line's mean against each column", Columns: report.Words("", "agent")}
	var rows [][]string
	for i, s := range r.table {
		letter := string(rune('A' + i))
		t.Columns = append(t.Columns, report.Numbers(letter)...)
		row := []string{letter, s.Agent}
		for _, opponent := range r.table {
			cell := "-"
			if v, met := r.between(s.entrant, opponent.entrant); met {
				cell = report.Fixed(num.Float(r.score(v).mean), decimals)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	t.Rows = report.Rows(rows...)
	return t
}

func (r *leagueReport) JSON() report.Object {
	type pair struct {
		Agent    string `json:"agent"`
		Opponent string `json:"opponent"`
		score
	}
	pairs := func(yield func(any) bool) {
		for _, s := range r.table {
			for _, opponent := range r.table {
				if v, met := r.between(s.entrant, opponent.entrant); met && !yield(pair{s.Agent, opponent.Agent, r.score(v)}) {
					return
				}
			}
		}
	}
	f := &r.facts
	rules := report.Object{}.With("game", f.Game).With("seed", f.Seed).With("rounds", f.Rounds).With("noise", report.Number(f.Noise)).
		With("repeats", f.Repeats).With("self_play", f.SelfPlay).With("retire_after", f.RetireAfter)
	if f.Opponents > 0 {
		rules = rules.With("opponents", f.Opponents).With("house", f.House)
	}
	return rules.With("standings", report.ListOf(len(r.table), func(i int) agentStanding { return r.table[i] })).
		With("head_to_head", report.List(pairs))
}

func (r *leagueReport) CSV() report.Table {
	var rows [][]string
	for _, s := range r.table {
		rows = append(rows, []string{
			report.Int(s.Rank), s.Agent, s.Role, string(s.Mean), report.Float(s.CI95[0]), report.Float(s.CI95[1]),
			report.Int(s.Wins), report.Int(s.Draws), report.Int(s.Losses), report.Int(s.Faults), report.Int(s.Forfeits),
		})
	}
	return report.Table{
		Columns: slices.Concat(report.Numbers("rank"), report.Words("agent", "role"),
			report.Numbers("mean", "ci95_low", "ci95_high", "wins", "draws", "losses", "faults", "forfeits")),
		Rows: report.Rows(rows...),
	}
}

package repeated

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
)

// BothRoles stands in the place of a role, for an agent that plays row and column.
const BothRoles = "both"

const faultPolicy = "After a fault an agent gets the game's lowest payoff for the rest of the match, and its opponent plays on against uniformly random actions."

// WidestGrid is the most agents whose head-to-head table fits a terminal.
const WidestGrid = 16

// A score is a mean payoff a round, with the results of the matches behind it.
type score struct {
	Mean   json.Number `json:"mean"`
	CI95   [2]float64  `json:"ci95"`
	Wins   int64       `json:"wins"`
	Draws  int64       `json:"draws"`
	Losses int64       `json:"losses"`
	mean   *big.Rat
}

// An agentStanding is one line of the standings, as JSON has it.
type agentStanding struct {
	Agent string `json:"agent"`
	Rank  int    `json:"rank"`
	Role  string `json:"role"`
	score
	tournament.FaultRecord
	entrant int
}

// A meetingSide is a meeting from one entrant's side.
type meetingSide struct {
	*meeting
	side int
}

// matches counts those that the meeting has played.
func (v meetingSide) matches() (n int64) {
	for s := range v.seatings {
		if v.seatings[s].scheduled {
			n += v.seatings[s].totals[v.side].Len()
		}
	}
	return n
}

func (v meetingSide) opponent() int { return v.entrants[1-v.side] }

// A roundRobinReport is a finished scoreboard, with its agents ranked.
type roundRobinReport struct {
	*scoreboard
	table []agentStanding
	// against holds each entrant's meetings, in the order of its opponents.
	against [][]meetingSide
}

// views returns each entrant's meetings, in the order of its opponents.
func (board *scoreboard) views() [][]meetingSide {
	against := make([][]meetingSide, len(board.metadata.Entrants))
	for i := range board.meetings {
		m := &board.meetings[i]
		against[m.entrants[0]] = append(against[m.entrants[0]], meetingSide{m, 0})
		if !m.selfPlay() {
			against[m.entrants[1]] = append(against[m.entrants[1]], meetingSide{m, 1})
		}
	}
	return against
}

// between returns a meeting from an entrant's side, if there is one.
func (r *roundRobinReport) between(entrant, opponent int) (v meetingSide, met bool) {
	i, met := slices.BinarySearchFunc(r.against[entrant], opponent, func(v meetingSide, opponent int) int { return v.opponent() - opponent })
	if !met {
		return meetingSide{}, false
	}
	return r.against[entrant][i], true
}

var _ tournament.Report = (*roundRobinReport)(nil)

func (board *scoreboard) standings() *roundRobinReport {
	r := &roundRobinReport{scoreboard: board, against: board.views()}
	for i, a := range board.metadata.Entrants {
		r.table = append(r.table, agentStanding{Agent: a.Name, Role: a.role(), score: r.overall(i), FaultRecord: board.records[i], entrant: i})
	}
	group := func(s agentStanding) int {
		return slices.Index([]string{BothRoles, game.Row.String(), game.Column.String()}, s.Role)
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
func (r *roundRobinReport) overall(entrant int) score {
	s := r.score(r.against[entrant]...)
	if r.metadata.inCircle(entrant) {
		e := r.metadata.estimateFull(r.against[entrant])
		s.Mean, s.CI95, s.mean = report.Number(e.Mean), [2]float64{e.Low, e.High}, e.Mean
	}
	return s
}

func (r *roundRobinReport) score(views ...meetingSide) score {
	var t sideTally
	for _, v := range views {
		t.include(v.meeting, v.side)
	}
	e := r.estimate(t.seats, t.strata...)
	return score{report.Number(e.Mean), [2]float64{e.Low, e.High}, t.wins, t.draws, t.losses, e.Mean}
}

func (r *roundRobinReport) Text() []report.Table {
	f := &r.metadata
	rules := MatchSettings{Rounds: f.Rounds, Noise: f.Noise}
	title := fmt.Sprintf("%s: %s, %s, %s", f.Game, report.Count(len(f.Entrants), "agent"), rules.Describe(), report.Count(f.Repeats, "repeat"))
	if !f.SelfPlay {
		title += ", no self-play"
	}
	if f.Opponents > 0 {
		title += fmt.Sprintf(", samples of %d opponents", f.Opponents)
	}
	blocks, decimals := []report.Table{report.Paragraph(title)}, f.Decimals
	for _, role := range []string{BothRoles, game.Row.String(), game.Column.String()} {
		t := report.Table{
			Title:   payoffTitle,
			Columns: slices.Concat(report.Numbers("rank"), report.Words("agent"), report.Numbers("mean", "95% interval", "wins", "draws", "losses", "faults")),
		}
		if role != BothRoles {
			t.Title = "Agents that play only " + role + ", ranked apart"
		}
		var rows [][]string
		for _, s := range r.table {
			if s.Role == role {
				rows = append(rows, []string{
					report.Int(s.Rank), s.Agent, report.Fixed(num.Float(s.mean), decimals), report.Interval(s.CI95, decimals),
					report.Int(s.Wins), report.Int(s.Draws), report.Int(s.Losses), s.Cell(),
				})
			}
		}
		t.Rows = report.Rows(rows...)
		if len(rows) > 0 {
			blocks = append(blocks, t)
		}
	}
	return slices.Concat(blocks, []report.Table{r.grid(decimals - 1)}, r.explainFaults())
}

func (r *roundRobinReport) grid(decimals int) report.Table {
	if len(r.table) > WidestGrid {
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

func (r *roundRobinReport) JSON() report.Object {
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
	f := &r.metadata
	rules := report.Object{}.With("game", f.Game).With("seed", f.Seed).With("rounds", f.Rounds).With("noise", report.Number(f.Noise)).
		With("repeats", f.Repeats).With("self_play", f.SelfPlay).With("retire_after", f.RetireAfter)
	if f.Opponents > 0 {
		rules = rules.With("opponents", f.Opponents).With("house", f.House)
	}
	return rules.With("standings", report.ListOf(len(r.table), func(i int) agentStanding { return r.table[i] })).
		With("head_to_head", report.List(pairs))
}

func (r *roundRobinReport) CSV() report.Table {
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

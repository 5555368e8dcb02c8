package repeated

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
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

func newScore(e stats.Estimate, sides ...meetingSide) score {
	s := score{Mean: report.Number(e.Mean), CI95: [2]float64{e.Low, e.High}, mean: e.Mean}
	for _, v := range sides {
		s.Wins += v.wins[v.side]
		s.Draws += v.draws
		s.Losses += v.losses[v.side]
	}
	return s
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

// A roundRobinReport is a finished scoreboard, with its agents ranked.
type roundRobinReport struct {
	*scoreboard
	// groups holds the agents by the roles that they play, which are ranked apart. table is all of those, in order.
	groups [][]agentStanding
	table  []agentStanding
	// against holds each entrant's meetings, in the order of its opponents.
	against [][]meetingSide
}

// between returns an entrant's score against one opponent, if they meet.
func (r *roundRobinReport) between(entrant, opponent int) (s score, met bool) {
	sides := r.against[entrant]
	i, met := slices.BinarySearchFunc(sides, opponent, func(v meetingSide, opponent int) int { return v.opponent() - opponent })
	if !met {
		return score{}, false
	}
	return newScore(r.meanOf(sides[i]), sides[i]), true
}

// matches counts those that an entrant has played.
func (r *roundRobinReport) matches(entrant int) (n int64) {
	for _, v := range r.against[entrant] {
		n += v.wins[v.side] + v.draws + v.losses[v.side]
		if v.selfPlay() { // Nobody wins or loses these.
			n += v.seatings[0].totals[0].Len()
		}
	}
	return n
}

var _ tournament.Report = (*roundRobinReport)(nil)

func (board *scoreboard) standings() *roundRobinReport {
	r := &roundRobinReport{scoreboard: board, against: board.sides()}
	byRole := map[string][]agentStanding{}
	for i, a := range board.metadata.Entrants {
		s := agentStanding{Agent: a.Name, Role: a.role(), score: r.overall(i), FaultRecord: board.records[i], entrant: i}
		byRole[s.Role] = append(byRole[s.Role], s)
	}
	for _, role := range []string{BothRoles, game.Row.String(), game.Column.String()} {
		group := byRole[role]
		slices.SortStableFunc(group, func(a, b agentStanding) int { return b.mean.Cmp(a.mean) })
		for i := range group {
			group[i].Rank = i + 1
			if i > 0 && group[i].mean.Cmp(group[i-1].mean) == 0 {
				group[i].Rank = group[i-1].Rank
			}
		}
		if len(group) > 0 {
			r.groups = append(r.groups, group)
		}
	}
	r.table = slices.Concat(r.groups...)
	return r
}

// overall returns an entrant's score against the whole field.
func (r *roundRobinReport) overall(entrant int) score {
	sides := r.against[entrant]
	if r.metadata.inCircle(entrant) {
		return newScore(r.metadata.estimateFull(sides), sides...)
	}
	return newScore(r.meanOf(sides...), sides...)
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
	for _, group := range r.groups {
		t := report.Table{
			Title:   payoffTitle,
			Columns: slices.Concat(report.Numbers("rank"), report.Words("agent"), report.Numbers("mean", "95% interval", "wins", "draws", "losses", "faults")),
		}
		if role := group[0].Role; role != BothRoles {
			t.Title = "Agents that play only " + role + ", ranked apart"
		}
		var rows [][]string
		for _, s := range group {
			rows = append(rows, []string{
				report.Int(s.Rank), s.Agent, report.Fixed(num.Float(s.mean), decimals), report.Interval(s.CI95, decimals),
				report.Int(s.Wins), report.Int(s.Draws), report.Int(s.Losses), s.Cell(),
			})
		}
		t.Rows = report.Rows(rows...)
		blocks = append(blocks, t)
	}
	return slices.Concat(blocks, []report.Table{r.headToHead(decimals - 1)}, r.explainFaults())
}

func (r *roundRobinReport) headToHead(decimals int) report.Table {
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
			if between, met := r.between(s.entrant, opponent.entrant); met {
				cell = report.Fixed(num.Float(between.mean), decimals)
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
				if between, met := r.between(s.entrant, opponent.entrant); met && !yield(pair{s.Agent, opponent.Agent, between}) {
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

const payoffTitle = "Mean payoff a round"

func (r *roundRobinReport) Standings() (standings []tournament.Standing) {
	for _, s := range r.table {
		standings = append(standings, tournament.Standing{Name: s.Agent, Score: new(num.Float(s.mean)), CI95: &s.CI95, Games: r.matches(s.entrant), FaultRecord: s.FaultRecord})
	}
	return standings
}

func (s score) estimate() chart.Estimate {
	return chart.Estimate{Mean: num.Float(s.mean), Low: s.CI95[0], High: s.CI95[1]}
}

func (s agentStanding) rankedName() string { return fmt.Sprintf("%d. %s", s.Rank, s.Agent) }

func (r *roundRobinReport) Charts(ctx context.Context, _ bool) []chart.Captioned {
	dots := chart.Dots{Measure: payoffTitle}
	for _, agents := range r.groups {
		group := chart.Group{Title: "Agents that play only " + agents[0].Role}
		if len(r.groups) == 1 {
			group.Title = ""
		} else if agents[0].Role == BothRoles {
			group.Title = "Agents that play both roles"
		}
		for _, s := range agents {
			group.Rows = append(group.Rows, chart.Row{Name: s.rankedName(), Estimate: s.estimate()})
		}
		dots.Groups = append(dots.Groups, group)
	}
	return []chart.Captioned{chart.Standings("Standings", chart.Sentences("More is better.", chart.BarsCaption), dots), r.headToHeadChart(ctx)}
}

func (r *roundRobinReport) headToHeadChart(ctx context.Context) chart.Captioned {
	n := len(r.table)
	names, cells := make([]string, n), slices.Repeat([]chart.Estimate{chart.Unknown()}, n*n)
	for y, s := range r.table {
		names[y] = s.rankedName()
		if ctx.Err() != nil {
			continue
		}
		for x, opponent := range r.table {
			if between, met := r.between(s.entrant, opponent.entrant); met {
				cells[y*n+x] = between.estimate()
			}
		}
	}
	grids := []chart.Grid{{
		X: chart.Scale{Label: "opponent", Names: names}, Y: chart.Scale{Names: names},
		At: func(x, y int) chart.Estimate { return cells[y*n+x] },
	}}
	return chart.Captioned{
		Kind: chart.HeadToHeadKind, Title: "Head to head",
		Caption: chart.Sentences("What each row's agent earns against each column's.", chart.IntervalCaption(grids, "")),
		Chart:   chart.HeatMap{Measure: payoffTitle, Grids: grids},
	}
}

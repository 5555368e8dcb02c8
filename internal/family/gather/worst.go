package gather

import (
	"cmp"
	"math/big"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// A worstGame is one of an entrant's worst, with the command that plays it again.
type worstGame struct {
	Agent string `json:"agent"`
	teamSetting
	Turns    int         `json:"turns"`
	Finished bool        `json:"finished"`
	Bound    int         `json:"bound"`
	Fault    fault.Kind  `json:"fault,omitempty"`
	Seed     random.Seed `json:"seed"`
	Command  string      `json:"command"`
}

// worstGames lists them in the order of the standings. Between settings, the
// worse is the greater multiple of its reference.
func (r *teamReport) worstGames() (all []worstGame) {
	badness := func(p playedGame) *big.Rat {
		return new(big.Rat).Quo(big.NewRat(int64(p.Turns), 1), r.tallies[p.lane.setting].reference)
	}
	for _, standing := range r.top.rows {
		var games []playedGame
		entrant := slices.Index(r.Agents, standing.Agent)
		for _, v := range r.tallies {
			games = append(games, v.entrants[entrant].worst...)
		}
		slices.SortStableFunc(games, func(a, b playedGame) int { return cmp.Or(badness(b).Cmp(badness(a)), tieBreak(&a, &b)) })
		for _, p := range games[:min(len(games), r.Worst)] {
			g := worstGame{Agent: standing.Agent, teamSetting: r.Settings[p.lane.setting], Turns: p.Turns, Finished: p.Finished, Bound: p.Bound, Seed: p.Seed, Command: r.command(&p)}
			if p.Fault.Forfeits() {
				g.Fault = p.Fault.Kind
			}
			all = append(all, g)
		}
	}
	return all
}

func (f *teamMetadata) command(p *playedGame) string {
	v, team := f.Settings[p.lane.setting], f.team(p.lane, &p.teamGame)
	if slices.Min(team) == slices.Max(team) {
		team = team[:1]
	}
	flags := []string{"--n", report.Int(v.N), "--l", report.Int(v.L), "--w", report.Int(v.W)}
	if v.MaxTurns != v.board().DefaultMaxTurns() {
		flags = append(flags, "--max-turns", report.Int(v.MaxTurns))
	}
	flags = append(flags, "--seed", p.Seed.String())
	if slices.ContainsFunc(team, func(player int) bool { return slices.Contains(f.Outside, player) }) {
		flags = append(flags, f.Flags...)
	}
	return setting.CommandLine("agon gather play", pick(f.Arguments, team), flags)
}

func (r *teamReport) worstText() []report.Table {
	var rows [][]string
	for _, g := range r.worstGames() {
		turns := report.Int(g.Turns)
		if g.Fault != "" {
			turns = string(g.Fault)
		} else if !g.Finished {
			turns = "unfinished"
		}
		rows = append(rows, []string{g.Agent, turns, report.Int(g.Bound), g.Command})
	}
	if rows == nil {
		return nil
	}
	return []report.Table{{
		Title:   "The worst games; add --out game.gif to a command to watch one",
		Columns: slices.Concat(report.Words("player"), report.Numbers("turns", "bound"), report.Words("command")),
		Rows:    report.Rows(rows...),
	}}
}

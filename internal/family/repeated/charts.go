package repeated

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/tournament"
)

const payoffTitle = "Mean payoff a round"

func (r *roundRobinReport) Standings() []tournament.Standing {
	standings := make([]tournament.Standing, len(r.table))
	for i, s := range r.table {
		standings[i] = tournament.Standing{Name: s.Agent, Score: new(num.Float(s.mean)), CI95: &s.CI95, FaultRecord: s.FaultRecord}
		for _, side := range r.against[s.entrant] {
			standings[i].Games += side.matches()
		}
	}
	return standings
}

func (s score) estimate() chart.Estimate {
	return chart.Estimate{Mean: num.Float(s.mean), Low: s.CI95[0], High: s.CI95[1]}
}

func (s agentStanding) rankedName() string { return fmt.Sprintf("%d. %s", s.Rank, s.Agent) }

func (r *roundRobinReport) Charts(ctx context.Context, _ bool) []chart.Captioned {
	dots := chart.Dots{Measure: payoffTitle}
	for _, role := range []string{BothRoles, game.Row.String(), game.Column.String()} {
		group := chart.Group{Title: "Agents that play only " + role}
		for _, s := range r.table {
			if s.Role == role {
				group.Rows = append(group.Rows, chart.Row{Name: s.rankedName(), Estimate: s.estimate()})
			}
		}
		if len(group.Rows) == len(r.table) {
			group.Title = ""
		} else if role == BothRoles {
			group.Title = "Agents that play both roles"
		}
		if len(group.Rows) > 0 {
			dots.Groups = append(dots.Groups, group)
		}
	}
	return []chart.Captioned{chart.Standings("Standings", chart.Sentences("More is better.", chart.BarsCaption), dots), r.headToHeadChart(ctx)}
}

func (r *roundRobinReport) headToHeadChart(ctx context.Context) chart.Captioned {
	n := len(r.table)
	names, cells := make([]string, n), slices.Repeat([]chart.Estimate{chart.Unknown()}, n*n)
	for y, s := range r.table {
		names[y] = s.rankedName()
		for x, opponent := range r.table {
			if side, met := r.between(s.entrant, opponent.entrant); met && ctx.Err() == nil {
				cells[y*n+x] = r.score(side).estimate()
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

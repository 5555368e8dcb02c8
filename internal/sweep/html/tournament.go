package html

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/tournament"
)

// A pointReport is the tournament at one point of a sweep.
type pointReport struct {
	tournament.Report
	// point describes the swept values, or is "" if nothing is swept.
	point string
}

// A tournamentSample holds the tournaments that get charts: all of up to three, and else the first and the last.
type tournamentSample struct {
	reports []pointReport
	seen    int
}

func (s *tournamentSample) add(t pointReport) {
	s.seen++
	if s.seen > 3 {
		s.reports = s.reports[:1]
	}
	s.reports = append(s.reports, t)
}

// charts returns the tournament's charts, with the point in each title.
func (t pointReport) charts(ctx context.Context, full bool) []chart.Captioned {
	charts := t.Charts(ctx, full)
	if t.point != "" {
		for i := range charts {
			charts[i].Title += " at " + t.point
		}
	}
	return charts
}

// A faultTally adds up each agent's faults over the points, and keeps its first.
type faultTally struct {
	agents nameIndex
	all    []agentFaults
}

// An agentFaults counts one agent's faults, and describes its first.
type agentFaults struct {
	Agent  string `json:"agent"`
	Where  string `json:"where"`
	What   string `json:"what"`
	Faults int64  `json:"faults"`
}

func (f *faultTally) add(t pointReport, turn string) {
	for _, s := range t.Standings() {
		if s.Faults == 0 {
			continue
		}
		i := f.agents.add(s.Name)
		if i == len(f.all) {
			f.all = append(f.all, agentFaults{Agent: s.Name})
		}
		agent, first := &f.all[i], s.First
		agent.Faults += s.Faults
		if agent.What != "" || first == nil {
			continue
		}
		entrants := listSome(slices.Compact(slices.Clone(first.Entrants)))
		agent.Where = fmt.Sprintf("%s of the game with seed %v (%s)", capitalize(tournament.When(first.Error, turn)), first.Seed, entrants)
		agent.What = input.Line(first.Error.Error())
		if t.point != "" {
			agent.Where += ", at " + t.point
		}
	}
}

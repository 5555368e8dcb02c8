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
	// point says which, or is "" if nothing is swept.
	point string
}

// A sample keeps a few tournaments: all of up to three, and else the first and the last.
type sample struct {
	kept []pointReport
	seen int
}

func (s *sample) add(t pointReport) {
	s.seen++
	if s.seen > 3 {
		s.kept = s.kept[:1]
	}
	s.kept = append(s.kept, t)
}

// charts names the point in each title.
func (t pointReport) charts(ctx context.Context, full bool) []chart.Captioned {
	charts := t.Charts(ctx, full)
	for i := 0; i < len(charts) && t.point != ""; i++ {
		charts[i].Title += " at " + t.point
	}
	return charts
}

// faults adds up each agent's faults over the points, and keeps its first.
type faults struct {
	agents roll
	all    []faulter
}

// A faulter is an agent that has faulted, with the first time that it did.
type faulter struct {
	Agent, Where, What string
	Faults             int64
}

func (f *faults) add(t pointReport, turn string) {
	for _, s := range t.Standings() {
		if s.Faults == 0 {
			continue
		}
		i := f.agents.number(s.Name)
		if i == len(f.all) {
			f.all = append(f.all, faulter{Agent: s.Name})
		}
		own, first := &f.all[i], s.First
		own.Faults += s.Faults
		if own.What != "" || first == nil {
			continue
		}
		entrants := some(slices.Compact(slices.Clone(first.Entrants)))
		own.Where = fmt.Sprintf("%s of the game with seed %v (%s)", capital(tournament.When(first.Error, turn)), first.Seed, entrants)
		own.What = input.Line(first.Error.Error())
		if t.point != "" {
			own.Where += ", at " + t.point
		}
	}
}

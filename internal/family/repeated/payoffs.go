package repeated

import (
	"context"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/stats"
)

// worthComputing is the most pairs of states for which computing is not far slower than sampling.
const worthComputing = 1 << 14

// A PayoffMatrix says what each agent earns against each other.
type PayoffMatrix struct {
	Game  *game.Game
	Names []string
	Plays [][2]bool // by agent and role
	// Cells is by the row's agent, then the column's. It is zero where that seating is impossible.
	Cells [][]PayoffCell
}

// A PayoffCell holds a seating's payoffs a round, by role.
type PayoffCell struct {
	Mean [2]float64
	// CI95 holds the intervals of payoffs that are not exact.
	CI95  [2][2]float64
	Exact bool
	// fraction is the mean without rounding. It is nil where the mean was computed and not played.
	fraction [2]*big.Rat
}

// Interval returns the ends of a payoff's 95% interval.
func (c PayoffCell) Interval(role game.Role) (low, high float64) {
	if c.Exact {
		return c.Mean[role], c.Mean[role]
	}
	return c.CI95[role][0], c.CI95[role][1]
}

// PayoffMatrix works out the seatings that need no sampling, and plays the others.
func (t *RoundRobin) PayoffMatrix(ctx context.Context, rt experiment.Runtime) (*PayoffMatrix, error) {
	t.SelfPlay = true
	named := len(t.Agents) > 0
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	if !named {
		if err := run.dropTwins(ctx, rt); err != nil {
			return nil, err
		}
	}
	p := newPayoffMatrix(run)
	return p, p.fill(ctx, rt, run)
}

func newPayoffMatrix(run *roundRobinRun) *PayoffMatrix {
	p := &PayoffMatrix{Game: run.game}
	for _, a := range run.agents {
		p.Names, p.Plays = append(p.Names, a.Name), append(p.Plays, [2]bool{a.NewAgent[game.Row] != nil, a.NewAgent[game.Column] != nil})
		p.Cells = append(p.Cells, make([]PayoffCell, len(run.agents)))
	}
	return p
}

// fill works out every seating that is still scheduled.
func (p *PayoffMatrix) fill(ctx context.Context, rt experiment.Runtime, run *roundRobinRun) error {
	rt.Monitor.Begin(0, "")
	if err := p.compute(ctx, run, rt.Threads); err != nil {
		return err
	}
	if err := run.play(ctx, rt); err != nil {
		return err
	}
	for i := range run.meetings {
		p.estimate(run, &run.meetings[i])
	}
	for _, paragraph := range run.explainFaults() {
		rt.Monitor.Note("warning: " + paragraph.Title)
	}
	return nil
}

// compute fills the cells that need no sampling.
func (p *PayoffMatrix) compute(ctx context.Context, run *roundRobinRun, threads int) error {
	model := markov.NewModel(run.game, run.Noise)
	model.MaxStates = worthComputing
	return p.settle(ctx, run, threads, func(ctx context.Context, row, column int) (PayoffCell, error) {
		return run.exactCell(ctx, model, row, column, true)
	})
}

// settle tries a way to find each scheduled seating's cell, and takes those that it finds exactly off the schedule.
func (p *PayoffMatrix) settle(ctx context.Context, run *roundRobinRun, threads int, find func(ctx context.Context, row, column int) (PayoffCell, error)) error {
	return parallel.Ordered(ctx, threads, 2*int64(len(run.meetings)), func(ctx context.Context, _ int, job int64) (PayoffCell, error) {
		m, s := &run.meetings[job/2], int(job%2)
		if !m.seatings[s].scheduled {
			return PayoffCell{}, nil
		}
		row, column := m.seated(s)
		return find(ctx, row, column)
	}, func(job int64, cell PayoffCell) error {
		if m, s := &run.meetings[job/2], int(job%2); cell.Exact {
			row, column := m.seated(s)
			p.Cells[row][column], m.seatings[s].scheduled = cell, false
		}
		return nil
	})
}

// estimate fills a meeting's cells that were played. In a symmetric game both seatings are the same one.
func (p *PayoffMatrix) estimate(run *roundRobinRun, m *meeting) {
	for s := range m.seatings {
		if !m.seatings[s].scheduled {
			continue
		}
		row, column := m.seated(s)
		for role, side := range [2]int{s, 1 - s} {
			var e stats.Estimate
			switch {
			case run.game.Symmetric() && m.selfPlay():
				e = run.estimate(2, m.stratum(0, 0))
			case run.game.Symmetric():
				var t sideTally
				t.include(m, side)
				e = run.estimate(t.seats, t.strata...)
			case m.selfPlay():
				e = run.estimate(1, stats.Stratum{Sample: &m.seatings[1].totals[role], Brittle: true})
			default:
				e = run.estimate(1, m.stratum(s, side))
			}
			cell := &p.Cells[row][column]
			cell.Mean[role], cell.fraction[role] = num.Float(e.Mean), e.Mean
			cell.CI95[role] = [2]float64{e.Low, e.High}
		}
	}
}

package experiment

import (
	"context"
	"math/big"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/stats"
)

// worthComputing is the most pairs of states for which computing is not far slower than sampling.
const worthComputing = 1 << 14

// A payoffMatrix says what each agent earns against each other.
type payoffMatrix struct {
	game  *game.Game
	names []string
	plays [][2]bool // by agent and role
	// cells is by the row's agent, then the column's. It is zero where that seating is impossible.
	cells [][]payoffCell
}

// A payoffCell holds a seating's payoffs a round, by role.
type payoffCell struct {
	mean [2]float64
	// ci95 holds the intervals of payoffs that are not exact.
	ci95  [2][2]float64
	exact bool
	// fraction is the mean without rounding. It is nil where the mean was computed and not played.
	fraction [2]*big.Rat
}

// interval returns the ends of a payoff's 95% interval.
func (c payoffCell) interval(role game.Role) (low, high float64) {
	if c.exact {
		return c.mean[role], c.mean[role]
	}
	return c.ci95[role][0], c.ci95[role][1]
}

// payoffMatrix works out the seatings that need no sampling, and plays the others.
func (t *RoundRobin) payoffMatrix(ctx context.Context, rt Runtime) (*payoffMatrix, error) {
	t.SelfPlay = true
	named := len(t.Agents) > 0
	l, err := t.league(ctx, rt)
	if err != nil {
		return nil, err
	}
	if !named {
		if err := l.dropTwins(ctx, rt); err != nil {
			return nil, err
		}
	}
	p := newPayoffMatrix(l)
	return p, p.fill(ctx, rt, l)
}

func newPayoffMatrix(l *league) *payoffMatrix {
	p := &payoffMatrix{game: l.game}
	for _, a := range l.agents {
		p.names, p.plays = append(p.names, a.name), append(p.plays, [2]bool{a.roles[game.Row] != nil, a.roles[game.Column] != nil})
		p.cells = append(p.cells, make([]payoffCell, len(l.agents)))
	}
	return p
}

// fill works out every seating that is still scheduled.
func (p *payoffMatrix) fill(ctx context.Context, rt Runtime, l *league) error {
	rt.Monitor.Begin(0, "")
	if err := p.compute(ctx, l, rt.Threads); err != nil {
		return err
	}
	if err := l.run(ctx, rt); err != nil {
		return err
	}
	for i := range l.meetings {
		p.estimate(l, &l.meetings[i])
	}
	for _, paragraph := range l.discipline.explain(p.names, "warning: "+repeatedPolicy, "round") {
		rt.Monitor.Note(paragraph.Title)
	}
	return nil
}

// compute fills the cells that need no sampling.
func (p *payoffMatrix) compute(ctx context.Context, l *league, threads int) error {
	model := markov.NewModel(l.game, l.Noise)
	model.MaxStates = worthComputing
	return p.settle(ctx, l, threads, func(ctx context.Context, row, column int) (payoffCell, error) {
		return l.exactCell(ctx, model, row, column, true)
	})
}

// settle tries a way to find each scheduled seating's cell, and takes those that it finds exactly off the schedule.
func (p *payoffMatrix) settle(ctx context.Context, l *league, threads int, find func(ctx context.Context, row, column int) (payoffCell, error)) error {
	return parallel.Ordered(ctx, threads, 2*int64(len(l.meetings)), func(ctx context.Context, _ int, job int64) (payoffCell, error) {
		m, s := &l.meetings[job/2], int(job%2)
		if !m.seatings[s].scheduled {
			return payoffCell{}, nil
		}
		row, column := m.seated(s)
		return find(ctx, row, column)
	}, func(job int64, cell payoffCell) error {
		if m, s := &l.meetings[job/2], int(job%2); cell.exact {
			row, column := m.seated(s)
			p.cells[row][column], m.seatings[s].scheduled = cell, false
		}
		return nil
	})
}

// estimate fills a meeting's cells that were played. In a symmetric game both seatings are the same one.
func (p *payoffMatrix) estimate(l *league, m *meeting) {
	for s := range m.seatings {
		if !m.seatings[s].scheduled {
			continue
		}
		row, column := m.seated(s)
		for role, side := range [2]int{s, 1 - s} {
			var e stats.Estimate
			switch {
			case l.game.Symmetric() && m.selfPlay():
				e = l.estimate(2, m.stratum(0, 0))
			case l.game.Symmetric():
				var t tally
				t.include(m, side)
				e = l.estimate(t.seats, t.strata...)
			case m.selfPlay():
				e = l.estimate(1, stats.Stratum{Sample: &m.seatings[1].totals[role], Brittle: true})
			default:
				e = l.estimate(1, m.stratum(s, side))
			}
			cell := &p.cells[row][column]
			cell.mean[role], cell.fraction[role] = num.Float(e.Mean), e.Mean
			cell.ci95[role] = [2]float64{e.Low, e.High}
		}
	}
}

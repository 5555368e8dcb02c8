package player

import (
	"context"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
)

// maxChartBytes limits the memory for the charts of a whole team of hunters.
const maxChartBytes = 1 << 30

// Hunter needs no help from its teammates. In order of priority it meets a
// player in view, follows the marks of units that it lacks, and heads for the
// cells that it has gone longest without seeing. When that has long brought
// nothing new, it now and then runs in a random direction.
//
// Each hunter keeps a chart of 4 bytes a cell, so it refuses a board on which N
// charts would pass 1 GiB.
func Hunter() gather.Strategy { return hunterStrategy{} }

// A hunterStrategy is the strategy that [Hunter] returns.
type hunterStrategy struct{}

func (hunterStrategy) Prepare(_ context.Context, b gather.Board) (func() gather.Player, error) {
	if err := b.Check(); err != nil {
		return nil, err
	}
	if most := maxChartBytes / chartCellBytes / b.N; b.L*b.W > most {
		return nil, input.Errorf("%d hunters' charts of %d x %d are past the limit of %d GiB; use fewer players, or at most %d cells",
			b.N, b.L, b.W, maxChartBytes>>30, most)
	}
	swaths := newSwaths(b)
	return func() gather.Player {
		return &hunter{chart: newChart(b), swaths: swaths, chase: newChase(b)}
	}, nil
}

// A hunter is one player of that strategy.
type hunter struct {
	chart   chart
	swaths  *swaths
	chase   chase
	tracker tracker

	units    gather.Set
	lastNews int // the turn in which units last grew

	heading gather.Move
	steps   int // left to take on this heading
}

func (h *hunter) Move(v *gather.View) gather.Move {
	if units := v.Units(); units != h.units {
		h.units, h.lastNews, h.steps = units, v.Turn(), 0
	}
	h.chart.look(v.Turn())
	m := h.choose(v)
	h.chart.move(m)
	return m
}

func (h *hunter) choose(v *gather.View) gather.Move {
	if m, ok := h.chase.meet(v); ok {
		h.steps = 0
		return m
	}
	if m, ok := h.tracker.follow(v, &h.chart); ok {
		h.heading, h.steps = m, 0
		return m
	}
	if h.steps == 0 {
		h.heading, h.steps = h.nextLeg(v)
	}
	h.steps--
	return h.heading
}

// nextLeg returns a direction, and how many steps to take in it.
func (h *hunter) nextLeg(v *gather.View) (gather.Move, int) {
	b, stream := v.Board(), v.Random()
	long := max(b.L, b.W)
	// Hunters that follow one rule can circle the torus in step for ever, so
	// one that is stuck breaks away about once a lap.
	if stuck := v.Turn()-h.lastNews > max(b.L*b.W/4, long/2); stuck && stream.IntN(long/2+1) == 0 {
		return gather.North + gather.Move(stream.IntN(8)), 1 + stream.IntN(long)
	}
	return h.swaths.stalest(&h.chart, h.heading, stream), 2
}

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
		return &hunter{chart: newChart(b), swaths: swaths, chase: make(chase, 1+b.N)}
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

// How many turns a hunter spends on one player before it gives up.
const (
	chaseTries      = 30
	knownChaseTries = 4 // if it holds that player's own unit already
)

// maxDoublings keeps a pause from overflowing.
const maxDoublings = 20

// A chase is how a hunter meets players that may not want to be met. It opens
// with a handshake, and then steps onto the other's cell again and again, which
// keeps the other in view.
type chase []chaseRecord // by id

// A chaseRecord holds the attempts to catch one other player.
type chaseRecord struct {
	tries, lastTry int
	pausedUntil    int
	// The pause doubles each time, or a hunter in a crowd would keep going
	// back to its neighbours.
	doublings int
}

// meet returns a move towards meeting someone, if anyone in view is worth it.
func (c chase) meet(v *gather.View) (gather.Move, bool) {
	turn := v.Turn()
	target, there := 0, gather.Stay
	for id, place := range v.Others() {
		q := &c[id]
		switch {
		case turn < q.pausedUntil:
		case place == gather.Stay:
			q.tries, q.pausedUntil = 0, turn+pause<<q.doublings
			q.doublings = min(q.doublings+1, maxDoublings)
		case target != 0 && id >= target:
		case v.Marks(place) == v.Units():
			// Its cell bears all that it holds, so it has nothing to tell.
		default:
			target, there = id, place
		}
	}
	if target == 0 {
		return gather.Stay, false
	}
	return c[target].pursue(v, target, there), true
}

func (q *chaseRecord) pursue(v *gather.View, id int, there gather.Move) gather.Move {
	turn := v.Turn()
	if q.lastTry != turn-1 {
		q.tries = 0
	}
	q.tries, q.lastTry = q.tries+1, turn
	if q.tries >= chaseTries || q.tries >= knownChaseTries && v.Units().Has(id) {
		q.pausedUntil = turn + 1 + pause
	}
	// Two that chase each other would swap cells for ever unless one stayed.
	if q.tries == 1 && v.ID() < id || q.tries >= 3 && v.Random().IntN(5) == 0 {
		return gather.Stay
	}
	return there
}

// straightLimit is how many sightings of a straight trail in a row make a hunter
// drop it. A sweeper laid it, and cannot be caught from behind.
const straightLimit = 3

// leastOpened is how many cells a step must open to be worth taking.
const leastOpened = 2

// A tracker is how a hunter follows the marks of units that it lacks.
type tracker struct {
	ignored  gather.Set
	straight int // sightings in a row
}

// follow returns the step along a trail that opens most ground, if there is one.
func (n *tracker) follow(v *gather.View, c *chart) (gather.Move, bool) {
	dull := v.Units().Union(n.ignored)
	best, most, ties := gather.Stay, leastOpened, 0
	for place := gather.North; place < gather.NumMoves; place++ {
		if c.stoodOn(place) || v.Marks(place).Minus(dull).Empty() {
			continue
		}
		opened := c.opens(place)
		if opened > most {
			most, ties = opened, 0
		}
		// Ties go by lot. In a fixed order, all would follow a trail the same
		// way, and never meet head-on.
		if opened == most {
			ties++
			if v.Random().IntN(ties) == 0 {
				best = place
			}
		}
	}
	if best == gather.Stay {
		n.straight = 0
		return best, false
	}
	line := straightTrail(v).Minus(dull)
	n.straight++
	if line.Empty() {
		n.straight = 0
	} else if n.straight == straightLimit {
		n.ignored, n.straight = n.ignored.Union(line), 0
	}
	return best, true
}

// straightTrail returns the units that fill the middle row or column of the view.
func straightTrail(v *gather.View) gather.Set {
	row := v.Marks(gather.West).Intersect(v.Marks(gather.East))
	column := v.Marks(gather.North).Intersect(v.Marks(gather.South))
	return row.Union(column).Intersect(v.Marks(gather.Stay))
}

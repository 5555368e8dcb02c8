package kernel

import (
	"context"
	"math/bits"

	"github.com/agon/agon/spatial/internal/bitmap"
	"github.com/agon/agon/spatial/internal/shape"
)

const (
	// bandColumns is the most columns in a task. Each task counts two columns
	// again, so narrow ones waste work, and wide ones share out badly.
	bandColumns = 64
	// vectorsPerThread is the least work in a step that pays for another thread.
	vectorsPerThread = 2048
)

// A slicedEngine is the bit-sliced engine.
type slicedEngine struct {
	*tiling
	routines          *Routines
	rule              Rule
	block             blockRoutines // with the count that suits the plans
	zones             byRim[*zone]
	banks             int
	current, previous *tiledLattice
	band              int     // columns in a task, an even number
	bricks            []brick // one for each worker
	pool              pool

	// These describe the step under way.
	ctx  context.Context
	step int64
}

// NewSliced returns an engine that runs the routines on at most that many threads.
func NewSliced(ctx context.Context, start *bitmap.Bitmap, rule Rule, do *Routines, threads int) (Engine, error) {
	t := newTiling(do.shape, start.Width, start.Height, rule.Wrap)
	return newSliced(ctx, start, rule, do, t, min(threads, t.x.size*t.y.size/vectorsPerThread))
}

func newSliced(ctx context.Context, start *bitmap.Bitmap, rule Rule, do *Routines, t *tiling, workers int) (Engine, error) {
	e := &slicedEngine{
		tiling: t, routines: do, block: do.moore, rule: rule, zones: newZones(&rule, t),
		current: &tiledLattice{t, aligned(t.words())}, previous: &tiledLattice{t, aligned(t.words())},
	}
	if rule.VonNeumann {
		e.block = do.cross
	}
	if e.zones[1][1].usual() {
		e.block.count = e.block.countUsual
	}
	for i := range 4 {
		e.banks = max(e.banks, shape.Banks(len(e.zones[i/2][i%2].graded)))
	}
	workers = max(workers, 1)
	band := bandColumns
	if workers > 1 {
		band /= 2
	}
	tasks := roundUp((t.x.size+band-1)/band, workers)
	e.band = roundUp((t.x.size+tasks-1)/tasks, 2)
	tasks = (t.x.size + e.band - 1) / e.band
	e.bricks = make([]brick, min(workers, tasks))
	for i := range e.bricks {
		ring := t.shape.Ring()
		e.bricks[i] = brick{stride: t.stride, scratch: aligned(t.shape.Size(e.banks)), left: ring, right: ring + e.banks*t.shape.Bank()}
	}
	e.pool = pool{workers: len(e.bricks), tasks: tasks, do: e.stepBand}
	if err := e.current.load(ctx, start); err != nil {
		return nil, err
	}
	e.copyRows(e.current.bits, 0, t.x.size)
	e.copyColumns(e.current.bits)
	return e, nil
}

func (e *slicedEngine) Current() Cells  { return e.current }
func (e *slicedEngine) Previous() Cells { return e.previous }
func (e *slicedEngine) Changes() int64  { return e.current.differences(e.previous) }
func (e *slicedEngine) Stop()           { e.pool.stop() }

func (e *slicedEngine) Step(ctx context.Context, step int64) (int64, error) {
	e.ctx, e.step = ctx, step
	e.pool.run()
	var cooperators int64
	for i := range e.bricks {
		cooperators += e.bricks[i].takeCount(e.shape)
	}
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	e.copyColumns(e.previous.bits)
	e.current, e.previous = e.previous, e.current
	return cooperators, nil
}

// takeCount returns the cooperators stored since it was last called.
func (b *brick) takeCount(s shape.Shape) int64 {
	n := int64(b.cooperators)
	tally := b.scratch[s.Tally():s.Spill()]
	for digit := range s.Digits() {
		for _, word := range tally[digit*s.Lanes:][:s.Lanes] {
			n += int64(bits.OnesCount64(word)) << digit
		}
	}
	clear(tally)
	b.cooperators = 0
	return n
}

// stepBand steps a band of columns. Bricks go from left to right, so that each
// reuses the planes of two columns from the one before.
func (e *slicedEngine) stepBand(worker, task int) {
	b := &e.bricks[worker]
	b.cells, b.next = e.current.bits, e.previous.bits
	x0 := task * e.band
	x1 := min(x0+e.band, e.x.size)
	wholeColumns, wholeRows := e.x.common(), e.y.common()
	everywhere := e.zones[0][0].plan // unless some planes are graded
	for y := 0; y < e.y.size; y += e.shape.Depth {
		if e.ctx.Err() != nil {
			return
		}
		b.at = e.offset(x0-2, y)
		var last *zone
		for x := x0 - 2; x < x1; x, b.at = x+2, b.at+2*b.stride {
			b.left, b.right = b.right, b.left
			e.block.count(b)
			if !e.rule.Wrap {
				e.clearOutside(b.scratch[b.right:], x+1, y)
			}
			if x < x0 {
				continue
			}
			p := everywhere
			if e.banks > 1 {
				last = e.enter(b, x, y, last)
				p = last.plan
			}
			e.decide(b, p, x, y, x+2 <= wholeColumns && y+e.shape.Depth <= wholeRows)
		}
	}
	e.copyRows(e.previous.bits, x0, x1)
}

// clearOutside clears the cells just beyond a fixed edge, so that nobody copies them,
// from a bank of columns x and x+1.
func (e *slicedEngine) clearOutside(planes []uint64, x, y int) {
	s := e.shape
	if y == 0 {
		e.routines.mask(planes, 2*shape.Planes, s.Plane(), &e.y.notFirst)
	}
	if rows := e.y.size - y; rows <= s.Depth {
		e.routines.mask(planes[(rows+1)*s.Lanes:], 2*shape.Planes, s.Plane(), &e.y.notLast)
	}
	if x == -1 {
		e.routines.mask(planes, shape.Planes*(s.Depth+2), s.Lanes, &e.x.notFirst)
	}
	if column := e.x.size - x; column == 0 || column == 1 {
		e.routines.mask(planes[column*s.Column():], shape.Planes*(s.Depth+2), s.Lanes, &e.x.notLast)
	}
}

// decide works out the brick's new cooperators, and stores them. A whole brick
// lies inside every tile.
func (e *slicedEngine) decide(b *brick, p *plan, x, y int, whole bool) {
	b.gathered = false
	if whole && p.plain {
		e.block.settle(b, p.win.outright)
		return
	}
	b.apply(e.block.outright, p.stay.outright)
	b.apply(e.block.guarded, p.stay.guarded)
	b.apply(e.block.ordered, p.stay.ordered)
	if b.gathered {
		e.routines.keep(b)
	}
	b.apply(e.block.guarded, p.win.guarded)
	b.apply(e.block.ordered, p.win.ordered)
	if whole && len(p.win.outright) > 0 && len(p.draw) == 0 {
		e.block.settle(b, p.win.outright)
		return
	}
	b.apply(e.block.outright, p.win.outright)
	for _, tie := range p.draw {
		e.draw(b, x, y, tie)
	}
	e.store(b, x, y)
}

func (b *brick) apply(routine func(*brick, []clause), clauses []clause) {
	if len(clauses) > 0 {
		routine(b, clauses)
		b.gathered = true
	}
}

// store saves and counts the brick's new cooperators, less any that lie past
// the end of their tile.
func (e *slicedEngine) store(b *brick, x, y int) {
	s, to := e.shape, e.previous.bits[b.at:]
	won, column := b.scratch[s.Won():s.Tally()], s.Depth*s.Lanes
	columns, rows := e.x.size-x, e.y.size-y
	if columns == 1 {
		clear(won[column:])
	}
	if columns <= 2 && e.x.short > 0 {
		e.routines.mask(won[(columns-1)*column:], s.Depth, s.Lanes, &e.x.long)
	}
	if rows <= s.Depth && e.y.short > 0 {
		e.routines.mask(won[(rows-1)*s.Lanes:], 2, column, &e.y.long)
	}
	if rows >= s.Depth {
		e.routines.store(b, to, e.stride)
		return
	}
	// A whole brick would run into the next column. Copy what fits, and let the
	// routine store over the winners, only to count and clear them.
	used := rows * s.Lanes
	for i := range 2 {
		copy(to[i*e.stride:], won[i*column:][:used])
		clear(won[i*column:][used:column])
	}
	e.routines.store(b, won, column)
}

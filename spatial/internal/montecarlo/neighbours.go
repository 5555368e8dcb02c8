package montecarlo

import (
	"math"

	"github.com/agon/agon/spatial/internal/kernel"
	"github.com/agon/agon/spatial/internal/network"
)

// The rules best and death-birth read all of a node's neighbours. These are
// their fast paths, which leave ties and other rare cases to [Rule.decide].

// neighboursAsync makes async updates.
func (e *Engine) neighboursAsync(first, updates uint64) {
	w, r := &e.world, e.random.updates.skip(first)
	for range updates {
		i, t := r.first().pick(len(w.Strategy))
		r += wyrandStep
		if w.codes != nil && w.book.agrees(w.codes[i]) {
			continue
		}
		if s := e.nextByNeighbours(uint32(i), t); s != w.Strategy[i] {
			e.change(uint32(i), s)
		}
	}
}

// neighboursSync works out the next strategies of the nodes from i on.
func (e *Engine) neighboursSync(next []uint8, i uint32, first uint64) {
	w, r := &e.world, e.random.updates.skip(first)
	for k := range next {
		if w.codes != nil && w.book.agrees(w.codes[i]) {
			next[k] = w.Strategy[i]
		} else {
			next[k] = e.nextByNeighbours(i, r.first())
		}
		i, r = i+1, r+wyrandStep
	}
}

// agrees reports whether a node agrees with all its neighbours.
func (b *codebook) agrees(code uint8) bool { return b.uniform[code] == code&1 }

// nextByNeighbours returns a node's next strategy.
func (e *Engine) nextByNeighbours(i uint32, t fraction) uint8 {
	w := &e.world
	around := w.Net.Around(i)
	s, clear := w.Strategy[i], false
	switch best := e.process.Rule.Kind == Best; {
	case w.codes != nil && best:
		s, clear = w.bestCode(i, around)
	case w.codes != nil:
		s, clear = w.fittestCode(around, t)
	case w.agree(s, around):
		return s
	case !best:
		s, clear = w.fittestSum(around, t, e.parents.fitness)
	case !w.Average || w.Net.Regular():
		s, clear = w.bestSum(i, around)
	}
	if clear {
		return s
	}
	return e.process.Rule.decide(w, i, t)
}

func (w *World) agree(s uint8, around network.Nodes) bool {
	strategy, differ := w.Strategy, uint8(0)
	for j := range around.All() {
		differ |= strategy[j] ^ s
	}
	return differ == 0
}

// bestCode finds the best twice, once with each strategy winning ties.
func (w *World) bestCode(i uint32, around network.Nodes) (s uint8, clear bool) {
	codes, rank := w.codes, &w.book.rank
	high := uint32(rank[codes[i]])<<1 | uint32(codes[i]&1)
	low := high ^ 1
	for j := range around.All() {
		key := uint32(rank[codes[j]])<<1 | uint32(codes[j]&1)
		high, low = max(high, key), max(low, key^1)
	}
	return uint8(high & 1), high != low
}

// bestSum finds the first of the best, and whether the best of any other strategy is clearly out of the running.
func (w *World) bestSum(i uint32, around network.Nodes) (s uint8, clear bool) {
	sums, strategy := w.sums, w.Strategy
	top, leader, rival := sums[i], uint32(strategy[i]), int64(math.MinInt64)
	for j := range around.All() {
		sum, own := sums[j], uint32(strategy[j])
		if lower := max(rival, min(top, sum)); own != leader {
			rival = lower
		}
		if sum > top {
			leader = own
		}
		top = max(top, sum)
	}
	return uint8(leader), top-2*w.slack > rival || w.slack == 0 && w.Ties == kernel.First
}

func (w *World) fittestCode(around network.Nodes, t fraction) (s uint8, clear bool) {
	codes, weight, total := w.codes, &w.book.weight, int64(0)
	for j := range around.All() {
		total += weight[codes[j]]
	}
	if total == 0 {
		return 0, false
	}
	left, passed := t.below(total), 0
	for j := range around.All() {
		left -= weight[codes[j]]
		passed += int(uint64(^left) >> 63)
	}
	return codes[around.At(passed)] & 1, true
}

func (w *World) fittestSum(around network.Nodes, t fraction, f fitness) (s uint8, clear bool) {
	var room [32]int64
	ends, total := room[:0], int64(0)
	for j := range around.All() {
		total += f.weight(w.rounded(w.sums[j], w.divisor(j)))
		ends = append(ends, total)
	}
	if total == 0 {
		return 0, false
	}
	drawn, passed := t.below(total), 0
	for _, end := range ends {
		passed += int(uint64(end-1-drawn) >> 63)
	}
	return w.Strategy[around.At(passed)], true
}

package montecarlo

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/agon/agon/spatial/internal/network"
)

// A World is the strategies of a network's nodes, and what they earn.
type World struct {
	*Payoffs
	Ties     Ties
	Strategy []uint8
	// sums holds each node's payoff in whole units. Without it, a payoff is
	// worked out from the definition whenever it is wanted.
	sums []int64
}

func (w *World) at(i uint32) uint8 { return w.Strategy[i] }

func (w *World) sum(i uint32) int64 {
	if w.sums != nil {
		return w.sums[i]
	}
	return w.freshSum(i)
}

func (w *World) freshSum(i uint32) (sum int64) {
	w.terms(w.at, i, func(value, times int) { sum += w.whole[value] * int64(times) })
	return sum
}

// Payoff returns a node's payoff, rounded.
func (w *World) Payoff(i uint32) float64 { return w.rounded(w.sum(i), w.divisor(i)) }

func (p *Payoffs) rounded(sum int64, divisor int) float64 {
	return float64(sum) / float64(p.scale*float64(divisor))
}

// Compare compares two nodes' payoffs exactly.
func (w *World) Compare(i, j uint32) int {
	a, b := w.sum(i), w.sum(j)
	m, n := w.divisor(i), w.divisor(j)
	if w.slack != 0 {
		x, y := float64(a)/float64(m), float64(b)/float64(n)
		if math.Abs(x-y) <= float64(2*w.slack)+float64(0x1p-50*math.Abs(x)) {
			return w.compareClose(i, j)
		}
	}
	if m == n || a < 0 != (b < 0) {
		return cmp.Compare(a, b)
	}
	if a < 0 {
		a, b, m, n = -b, -a, n, m
	}
	leftHi, leftLo := bits.Mul64(uint64(a), uint64(n))
	rightHi, rightLo := bits.Mul64(uint64(b), uint64(m))
	return cmp.Or(cmp.Compare(leftHi, rightHi), cmp.Compare(leftLo, rightLo))
}

// compareClose compares payoffs that the rounded values cannot tell apart.
func (w *World) compareClose(i, j uint32) int {
	return w.Exact(w.at, i).Cmp(w.Exact(w.at, j))
}

// recount works out the sums of the nodes from one number to another.
func (w *World) recount(from, to uint32) {
	if w.Matrix == nil {
		for i := from; i < to; i++ {
			w.sums[i] = w.freshSum(i)
		}
		return
	}
	var room network.Room
	strategy := w.Strategy
	for i := from; i < to; i++ {
		row := w.whole[int(strategy[i])*w.Strategies:]
		sum := int64(0)
		if w.Self {
			sum = row[strategy[i]]
		}
		for _, j := range w.Net.Around(i, &room) {
			sum += row[strategy[j]]
		}
		w.sums[i] = sum
	}
}

// set gives a node another strategy, and mends the sums that this changes.
func (w *World) set(i uint32, s uint8) {
	was := w.Strategy[i]
	if w.Strategy[i] = s; w.sums == nil {
		return
	}
	var room network.Room
	around, sums := w.Net.Around(i, &room), w.sums
	if w.Matrix == nil {
		gifts := int64(was) - int64(s)
		sums[i] += gifts * int64(len(around)+1) * w.whole[len(w.whole)-1]
		w.give(i, gifts)
		for _, head := range around {
			w.give(head, gifts)
		}
		return
	}
	k, sum := w.Strategies, int64(0)
	row := w.whole[int(s)*k:]
	if w.Self {
		sum = row[s]
	}
	for _, j := range around {
		other := int(w.Strategy[j])
		sums[j] += w.whole[other*k+int(s)] - w.whole[other*k+int(was)]
		sum += row[other]
	}
	sums[i] = sum
}

// give shares out so many more gifts in a group.
func (w *World) give(head uint32, gifts int64) {
	var room network.Room
	members, sums := w.Net.Around(head, &room), w.sums
	share := gifts * w.whole[w.share[len(members)]]
	sums[head] += share
	for _, j := range members {
		sums[j] += share
	}
}

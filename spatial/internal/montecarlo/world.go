package montecarlo

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/agon/agon/spatial/internal/kernel"
)

// A World is the strategies of a network's nodes, and what they earn.
type World struct {
	*Payoffs
	Ties     kernel.Ties
	Strategy []uint8

	// Each node's payoff is kept as a code, or else as a sum in whole units. The
	// plain twin keeps neither, and works it out from the definition when it is wanted.
	codes []uint8
	book  *codebook
	sums  []int64
}

func (w *World) at(i uint32) uint8 { return w.Strategy[i] }

func (w *World) sum(i uint32) int64 {
	switch {
	case w.codes != nil:
		return w.book.sum[w.codes[i]]
	case w.sums != nil:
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
	if w.codes != nil {
		return cmp.Compare(w.book.rank[w.codes[i]], w.book.rank[w.codes[j]])
	}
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
// Nearly always their terms cancel, and no long arithmetic is needed.
func (w *World) compareClose(i, j uint32) int {
	type term struct {
		value int32
		times int64
	}
	var room [24]term
	terms := room[:0]
	for _, side := range [2]struct {
		node   uint32
		factor int64
	}{{i, int64(w.divisor(j))}, {j, -int64(w.divisor(i))}} {
		w.terms(w.at, side.node, func(value, times int) {
			k := slices.IndexFunc(terms, func(t term) bool { return t.value == w.firstEqual[value] })
			if k < 0 {
				k, terms = len(terms), append(terms, term{value: w.firstEqual[value]})
			}
			terms[k].times += side.factor * int64(times)
		})
	}
	var difference big.Rat
	for _, t := range terms {
		if t.times != 0 && w.values[t.value].Sign() != 0 {
			difference.Add(&difference, w.part(int(t.value), t.times, 1))
		}
	}
	return difference.Sign()
}

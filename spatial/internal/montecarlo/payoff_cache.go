package montecarlo

import (
	"encoding/binary"

	"github.com/agon/agon/spatial/internal/network"
)

// The fast paths keep every node's payoff in memory, as a code or as a sum. This file keeps them up to date.

// fillPots works out a member's share in the groups that some nodes head. It comes before recount in the public goods game.
func (w *World) fillPots(pots []int64, from, to uint32) {
	for head := from; head < to; head++ {
		members := w.Net.Around(head)
		givers := members.Len() + 1 - int(w.Strategy[head])
		for j := range members.All() {
			givers -= int(w.Strategy[j])
		}
		pots[head] = int64(givers) * w.whole[w.share[members.Len()]]
	}
}

// recount works out afresh what some nodes earn.
func (w *World) recount(pots []int64, from, to uint32) {
	if w.codes != nil {
		w.recode(from, to)
		return
	}
	strategy := w.Strategy
	for i := from; i < to; i++ {
		around, own, sum := w.Net.Around(i), strategy[i], int64(0)
		if w.Matrix == nil {
			sum = pots[i] + int64(1-own)*int64(around.Len()+1)*w.cost()
			for head := range around.All() {
				sum += pots[head]
			}
		} else {
			row := w.whole[int(own)*w.Strategies:]
			if w.Self {
				sum = row[own]
			}
			for j := range around.All() {
				sum += row[strategy[j]]
			}
		}
		w.sums[i] = sum
	}
}

func (w *World) recode(from, to uint32) {
	strategy, inner := w.Strategy, w.Net.InnerSteps()
	for i := from; i < to; i++ {
		side := uint8(0)
		if inner != nil && w.Net.OnSide(i) {
			side = onSide
		} else if inner != nil { // the rest of the row, eight cells at a time
			width := uint32(w.Net.Width)
			for end := min(to, i-i%width+width-1); i+8 < end; i += 8 {
				ones := uint64(0)
				for _, step := range inner {
					ones += binary.LittleEndian.Uint64(strategy[i+step:])
				}
				binary.LittleEndian.PutUint64(w.codes[i:], uint64(w.book.base[len(inner)])*eachByte+2*ones+binary.LittleEndian.Uint64(strategy[i:]))
			}
		}
		around, ones := w.Net.Around(i), uint8(0)
		for j := range around.All() {
			ones += strategy[j]
		}
		w.codes[i] = side + w.book.base[around.Len()] + 2*ones + strategy[i]
	}
}

const eachByte = 0x0101010101010101

func (p *Payoffs) cost() int64 { return p.whole[len(p.whole)-1] }

// set gives a node another strategy, and updates the payoffs that this changes.
func (w *World) set(i uint32, s uint8) {
	was, around := w.Strategy[i], w.Net.Around(i)
	w.Strategy[i] = s
	switch sums := w.sums; {
	case w.codes != nil:
		flip(w.codes, i, around)
	case sums == nil:
	case w.Matrix == nil:
		gifts := int64(was) - int64(s)
		sums[i] += gifts * int64(around.Len()+1) * w.cost()
		w.give(i, gifts)
		for head := range around.All() {
			w.give(head, gifts)
		}
	default:
		k, sum := w.Strategies, int64(0)
		row := w.whole[int(s)*k:]
		if w.Self {
			sum = row[s]
		}
		for j := range around.All() {
			other := int(w.Strategy[j])
			sums[j] += w.whole[other*k+int(s)] - w.whole[other*k+int(was)]
			sum += row[other]
		}
		sums[i] = sum
	}
}

// flip changes the strategy in a node's code, and the count in its neighbours'.
func flip(codes []uint8, i uint32, around network.Nodes) {
	change := 1 - 2*(codes[i]&1)
	codes[i] += change
	for j := range around.All() {
		codes[j] += 2 * change
	}
}

// give shares out so many more gifts in a group.
func (w *World) give(head uint32, gifts int64) {
	members, sums := w.Net.Around(head), w.sums
	share := gifts * w.whole[w.share[members.Len()]]
	sums[head] += share
	for j := range members.All() {
		sums[j] += share
	}
}

package montecarlo

import "github.com/agon/agon/spatial/internal/network"

// The fast paths keep every node's payoff at hand, as a code or as a sum. This file keeps them true.

// fillPots works out a member's share in the groups that some nodes head. It comes before recount in the public goods game.
func (w *World) fillPots(pots []int64, from, to uint32) {
	var room network.Room
	for head := from; head < to; head++ {
		members := w.Net.Around(head, &room)
		givers := len(members) + 1 - int(w.Strategy[head])
		for _, j := range members {
			givers -= int(w.Strategy[j])
		}
		pots[head] = int64(givers) * w.whole[w.share[len(members)]]
	}
}

// recount works out afresh what some nodes earn.
func (w *World) recount(pots []int64, from, to uint32) {
	var room network.Room
	strategy := w.Strategy
	for i := from; i < to; i++ {
		around, own := w.Net.Around(i, &room), strategy[i]
		switch {
		case w.codes != nil:
			ones := uint8(0)
			for _, j := range around {
				ones += strategy[j]
			}
			w.codes[i] = w.book.base[len(around)] + 2*ones + own
		case w.Matrix == nil:
			sum := pots[i] + int64(1-own)*int64(len(around)+1)*w.cost()
			for _, head := range around {
				sum += pots[head]
			}
			w.sums[i] = sum
		default:
			row, sum := w.whole[int(own)*w.Strategies:], int64(0)
			if w.Self {
				sum = row[own]
			}
			for _, j := range around {
				sum += row[strategy[j]]
			}
			w.sums[i] = sum
		}
	}
}

func (p *Payoffs) cost() int64 { return p.whole[len(p.whole)-1] }

// set gives a node another strategy, and mends the payoffs that this changes.
func (w *World) set(i uint32, s uint8) {
	var room network.Room
	was, around := w.Strategy[i], w.Net.Around(i, &room)
	w.Strategy[i] = s
	switch sums := w.sums; {
	case w.codes != nil:
		codes, change := w.codes, s-was
		codes[i] += change
		for _, j := range around {
			codes[j] += 2 * change
		}
	case sums == nil:
	case w.Matrix == nil:
		gifts := int64(was) - int64(s)
		sums[i] += gifts * int64(len(around)+1) * w.cost()
		w.give(i, gifts)
		for _, head := range around {
			w.give(head, gifts)
		}
	default:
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

package montecarlo

import (
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/network"
)

const (
	// guesses is how often birth-death tries a node at random, and accepts it by
	// its fitness, before it searches. Both ways give each node the same chance.
	guesses = 4
	fanOut  = 16
)

// births picks parents from the whole network.
type births struct {
	fitness fitness
	// levels[0] holds each node's weight, and each later level the sums of
	// fanOut entries of the one before. The plain twin has no levels.
	levels [][]int64
}

func (b *births) plant(nodes int) {
	for b.levels = [][]int64{make([]int64, nodes)}; nodes > 1; {
		nodes = (nodes + fanOut - 1) / fanOut
		b.levels = append(b.levels, make([]int64, nodes))
	}
}

func (b *births) weight(w *World, i uint32) int64 {
	if w.codes != nil {
		return w.book.weight[w.codes[i]]
	}
	return b.fitness.weight(w.Payoff(i))
}

func (b *births) reweigh(w *World, i uint32) {
	if change := b.weight(w, i) - b.levels[0][i]; change != 0 {
		for _, level := range b.levels {
			level[i] += change
			i /= fanOut
		}
	}
}

// reweighAround mends the weights of a node and its neighbours, and of theirs too if asked.
func (b *births) reweighAround(w *World, i uint32, further bool) {
	var room network.Room
	b.reweigh(w, i)
	for _, j := range w.Net.Around(i, &room) {
		if further {
			b.reweighAround(w, j, false)
		} else {
			b.reweigh(w, j)
		}
	}
}

// parent picks a node by fitness, or evenly if none has any.
func (b *births) parent(w *World, draws *random.Stream) uint32 {
	for range guesses {
		if i, t := ticket(draws.Uint64()).pick(w.Net.Nodes); t.below(fullWeight) < b.weight(w, uint32(i)) {
			return uint32(i)
		}
	}
	t, total, i := ticket(draws.Uint64()), int64(0), uint32(0)
	if b.levels != nil {
		total = b.levels[len(b.levels)-1][0]
	} else {
		for i := range uint32(w.Net.Nodes) {
			total += b.weight(w, i)
		}
	}
	if total == 0 {
		return uint32(t.below(int64(w.Net.Nodes)))
	}
	left := t.below(total)
	for depth := len(b.levels) - 2; depth > 0; depth-- {
		for level := b.levels[depth]; left >= level[i]; i++ {
			left -= level[i]
		}
		i *= fanOut
	}
	for ; left >= b.weight(w, i); i++ {
		left -= b.weight(w, i)
	}
	return i
}

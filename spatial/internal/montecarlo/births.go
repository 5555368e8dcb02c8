package montecarlo

import "github.com/agon/agon/random"

const (
	guesses = 4 // before a search, where fitness is uneven
	fanOut  = 16
)

// A parentPicker picks parents from the whole network. It guesses a node, and accepts it
// by its fitness. Where that could take long, it gives up and searches the sum of
// all weights. Both ways give each node the same chance.
type parentPicker struct {
	fitness fitness
	even    bool // every guess has a fair chance, so there is no search
	// levels[0] holds each node's weight, and each later level the sums of
	// fanOut entries of the one before. The plain twin has no levels.
	levels [][]int64
}

func newParentPicker(p *Payoffs, r *Rule) parentPicker {
	f := r.fitness(p)
	return parentPicker{fitness: f, even: f.weight(p.bottom) >= fullWeight/4}
}

func (b *parentPicker) makeLevels(nodes int) {
	b.levels = [][]int64{make([]int64, nodes)}
	for nodes > 1 {
		nodes = (nodes + fanOut - 1) / fanOut
		b.levels = append(b.levels, make([]int64, nodes))
	}
}

func (b *parentPicker) weight(w *World, i uint32) int64 {
	if w.codes != nil {
		return w.book.weight[w.codes[i]]
	}
	return b.fitness.weight(w.Payoff(i))
}

func (b *parentPicker) reweigh(w *World, i uint32) {
	if change := b.weight(w, i) - b.levels[0][i]; change != 0 {
		for _, level := range b.levels {
			level[i] += change
			i /= fanOut
		}
	}
}

// reweighAround updates the weights of a node and its neighbours, and of theirs too if asked.
func (b *parentPicker) reweighAround(w *World, i uint32, further bool) {
	b.reweigh(w, i)
	for j := range w.Net.Around(i).All() {
		if further {
			b.reweighAround(w, j, false)
		} else {
			b.reweigh(w, j)
		}
	}
}

// parent picks a node by fitness, or evenly if none has any.
func (b *parentPicker) parent(w *World, draws *random.Stream) uint32 {
	for guess := 0; guess < guesses || b.even; guess++ {
		if i, t := fraction(draws.Uint64()).pick(w.Net.Nodes); t.below(fullWeight) < b.weight(w, uint32(i)) {
			return uint32(i)
		}
	}
	t, total, i := fraction(draws.Uint64()), int64(0), uint32(0)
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

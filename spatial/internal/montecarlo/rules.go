package montecarlo

import (
	"cmp"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/kernel"
	"github.com/agon/agon/spatial/internal/network"
)

// A Kind is one of the built-in rules, or Custom for a user's own.
type Kind int

const (
	Best Kind = iota
	Fermi
	Proportional
	DeathBirth
	BirthDeath
	Custom
)

// A Rule says how a node takes its next strategy.
type Rule struct {
	Kind        Kind
	Temperature float64
	Selection   float64
}

// Draw returns the strategy that a node takes under a built-in rule. Under
// birth-death that is given that the node is the one replaced.
func (r *Rule) Draw(w *World, i uint32, draws *random.Stream) uint8 {
	return r.decide(w, i, fraction(draws.Uint64()))
}

func (r *Rule) decide(w *World, i uint32, t fraction) uint8 {
	around := w.Net.Around(i)
	switch {
	case around.Len() == 0:
		return w.Strategy[i]
	case r.Kind == Best:
		return w.best(i, around, t)
	case r.Kind == DeathBirth || r.Kind == BirthDeath:
		return w.Strategy[r.parent(w, around, t)]
	}
	d, t := t.pick(around.Len())
	if j := around.At(d); w.Strategy[j] != w.Strategy[i] && t.sample() < r.adoption(w, i, j) {
		return w.Strategy[j]
	}
	return w.Strategy[i]
}

// pairwise reports whether a node looks at just one neighbour.
func (r *Rule) pairwise() bool { return r.Kind == Fermi || r.Kind == Proportional }

// ordinal reports whether a pairwise rule heeds only who earns more.
func (r *Rule) ordinal() bool { return r.Kind == Fermi && r.Temperature == 0 }

// adoption returns the chance that i copies j under a pairwise rule.
func (r *Rule) adoption(w *World, i, j uint32) chance {
	if r.ordinal() {
		return byOrder(w.Compare(j, i))
	}
	return r.byGain(w.Payoffs, earner{w.Payoff(i), w.Net.Degree(i)}, earner{w.Payoff(j), w.Net.Degree(j)})
}

func byOrder(lead int) chance { return chance(1+cmp.Compare(lead, 0)) * (certain / 2) }

// An earner is all that a pairwise rule knows of a node.
type earner struct {
	payoff float64
	degree int
}

func (r *Rule) byGain(p *Payoffs, mine, theirs earner) chance {
	switch gain := theirs.payoff - mine.payoff; {
	case r.Kind == Fermi:
		return fermi(gain / r.Temperature)
	case gain <= 0 || p.spread == 0:
		return 0
	case p.Average:
		return chanceOf(gain / p.spread)
	default:
		return chanceOf(gain / float64(p.spread*float64(p.Games(max(mine.degree, theirs.degree)))))
	}
}

func fermi(x float64) chance { return chanceOf(1 / (1 + num.Exp(-x))) }

// leaders returns the first of the best among a node and its neighbours, how many are as good, and whether they differ in strategy.
func (w *World) leaders(i uint32, around network.Nodes) (first uint32, count int, disagree bool) {
	first, count = i, 1
	for j := range around.All() {
		switch w.Compare(j, first) {
		case 1:
			first, count, disagree = j, 1, false
		case 0:
			count++
			disagree = disagree || w.Strategy[j] != w.Strategy[first]
		}
	}
	return first, count, disagree
}

func (w *World) best(i uint32, around network.Nodes, t fraction) uint8 {
	first, count, disagree := w.leaders(i, around)
	switch {
	case !disagree || w.Ties == kernel.First:
		return w.Strategy[first]
	case w.Ties == kernel.Stay:
		return w.Strategy[i]
	}
	skip, _ := t.pick(count)
	if first == i {
		skip--
	}
	for j := range around.All() {
		if skip >= 0 && w.Compare(j, first) == 0 {
			first, skip = j, skip-1
		}
	}
	return w.Strategy[first]
}

// fullWeight stands for the greatest fitness that a node can have. It leaves room to sum the weights of all nodes.
const fullWeight = 1 << 34

// A fitness turns payoffs into whole weights, in proportion to 1 - w + w * payoff.
type fitness struct{ base, slope float64 }

func (r *Rule) fitness(p *Payoffs) fitness {
	top := 1 - r.Selection + float64(r.Selection*p.top)
	if top <= 0 {
		return fitness{}
	}
	return fitness{float64((1-r.Selection)/top*fullWeight) + 0.5, r.Selection / top * fullWeight}
}

func (f fitness) weight(payoff float64) int64 { return max(0, int64(f.base+float64(f.slope*payoff))) }

// parent picks one of the nodes by fitness, or evenly if none has any.
func (r *Rule) parent(w *World, among network.Nodes, t fraction) uint32 {
	f := r.fitness(w.Payoffs)
	weight := func(j uint32) int64 {
		if r.Kind == BirthDeath { // its offspring is as likely to go to any other neighbour
			return f.weight(w.Payoff(j)) / int64(w.Net.Degree(j))
		}
		return f.weight(w.Payoff(j))
	}
	total := int64(0)
	for j := range among.All() {
		total += weight(j)
	}
	if total == 0 {
		d, _ := t.pick(among.Len())
		return among.At(d)
	}
	d := 0
	for left := t.below(total) - weight(among.At(0)); left >= 0; left -= weight(among.At(d)) {
		d++
	}
	return among.At(d)
}

// settled reports whether no draw could change the node while the others stay as they are.
func (r *Rule) settled(w *World, i uint32) bool {
	around := w.Net.Around(i)
	for j := range around.All() {
		switch {
		case w.Strategy[j] == w.Strategy[i]:
		case r.Kind == Best:
			first, _, disagree := w.leaders(i, around)
			if disagree && w.Ties != kernel.First {
				return w.Ties == kernel.Stay
			}
			return w.Strategy[first] == w.Strategy[i]
		case r.Kind == Proportional && w.Compare(j, i) <= 0:
		case r.ordinal() && w.Compare(j, i) < 0:
		default:
			return false
		}
	}
	return true
}

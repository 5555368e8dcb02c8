package spatial_test

import (
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/spatial"
)

// A definition is a model as docs/researchers/rules.md words it. It shares no code with the engine.
type definition struct {
	spatial.Model
	synergy    *big.Rat // of the public goods game
	neighbours [][]int
	strategy   []spatial.Strategy
	payoff     []*big.Rat
}

func define(m spatial.Model, synergy *big.Rat, l *spatial.Lattice) *definition {
	d := &definition{Model: m, synergy: synergy}
	width, height := l.Size()
	shifts := map[spatial.Neighborhood][][2]int{
		spatial.NeighborsMoore:      {{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}},
		spatial.NeighborsVonNeumann: {{0, -1}, {-1, 0}, {1, 0}, {0, 1}},
		spatial.NeighborsHex:        {{0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}},
	}[m.Neighbors]
	for i := range width * height {
		var around []int
		for _, shift := range shifts {
			x, y := i%width+shift[0], i/width+shift[1]
			if m.Edges == spatial.EdgesWrap || x >= 0 && x < width && y >= 0 && y < height {
				around = append(around, (y+height)%height*width+(x+width)%width)
			}
		}
		if m.Graph != nil {
			around = m.Graph.Neighbors(i)
		}
		d.neighbours, d.strategy = append(d.neighbours, around), append(d.strategy, l.At(i%width, i/width))
	}
	for i := range d.strategy {
		d.payoff = append(d.payoff, d.earns(i))
	}
	return d
}

func (d *definition) block(i int) []int { return append([]int{i}, d.neighbours[i]...) }

// games returns a cell's opponents, or the heads of its groups.
func (d *definition) games(i int) []int {
	if d.NoSelf && d.synergy == nil {
		return d.neighbours[i]
	}
	return d.block(i)
}

func (d *definition) earns(i int) *big.Rat {
	sum := new(big.Rat)
	for _, j := range d.games(i) {
		if d.synergy == nil {
			sum.Add(sum, d.Game.Payoff(d.strategy[i], d.strategy[j]))
			continue
		}
		for _, member := range d.block(j) {
			if d.strategy[member] == spatial.Cooperate {
				sum.Add(sum, new(big.Rat).Quo(d.synergy, big.NewRat(int64(len(d.block(j))), 1)))
			}
		}
		if d.strategy[i] == spatial.Cooperate {
			sum.Sub(sum, big.NewRat(1, 1))
		}
	}
	if d.Average && len(d.games(i)) > 0 {
		sum.Quo(sum, big.NewRat(int64(len(d.games(i))), 1))
	}
	return sum
}

// spread returns the range of one game's payoffs.
func (d *definition) spread() float64 {
	var payoffs []float64
	if d.synergy != nil {
		r, size := num.Float(d.synergy), 1.0
		for i := range d.strategy {
			size = max(size, float64(len(d.block(i))))
		}
		for others := range int(size) {
			payoffs = append(payoffs, r*float64(others)/size, r*float64(others+1)/size-1)
		}
	} else {
		for k := range d.Strategies() * d.Strategies() {
			payoffs = append(payoffs, num.Float(d.Game.Payoff(spatial.Strategy(k/d.Strategies()), spatial.Strategy(k%d.Strategies()))))
		}
	}
	return slices.Max(payoffs) - slices.Min(payoffs)
}

func (d *definition) rule() (name string, parameter float64) {
	name, rest, _ := strings.Cut(d.Rule.String(), ":")
	if _, value, ok := strings.Cut(rest, "="); ok {
		parameter = num.Float(rat(value))
	}
	return name, parameter
}

func (d *definition) fitness(i int) float64 {
	_, w := d.rule()
	return 1 - w + w*num.Float(d.payoff[i])
}

// law returns the probability of each strategy, when the cell is updated.
func (d *definition) law(i int) []float64 {
	weight, own := make([]float64, d.Strategies()), d.strategy[i]
	name, temperature := d.rule()
	for _, j := range d.neighbours[i] {
		gain, p := num.Float(new(big.Rat).Sub(d.payoff[j], d.payoff[i])), 0.0
		switch {
		case name == "death-birth":
			weight[d.strategy[j]] += d.fitness(j) + 1e-30 // evenly, if none is fit
			continue
		case name == "birth-death":
			weight[d.strategy[j]] += d.fitness(j)/float64(len(d.neighbours[j])) + 1e-30
			continue
		case name == "fermi" && gain == 0:
			p = 0.5
		case name == "fermi":
			p = 1 / (1 + math.Exp(-gain/temperature))
		case gain > 0 && d.Average:
			p = min(1, gain/d.spread())
		case gain > 0 && d.spread() > 0:
			p = min(1, gain/d.spread()/float64(max(len(d.games(i)), len(d.games(j)))))
		}
		weight[d.strategy[j]] += p
		weight[own] += 1 - p
	}
	if name == "best" || len(d.neighbours[i]) == 0 {
		weight = d.best(i)
	}
	total := 0.0
	for _, w := range weight {
		total += w
	}
	for s := range weight {
		weight[s] /= total
	}
	return weight
}

func (d *definition) best(i int) []float64 {
	weight := make([]float64, d.Strategies())
	first := slices.MaxFunc(d.block(i), func(a, b int) int { return d.payoff[a].Cmp(d.payoff[b]) })
	choice := d.strategy[first]
	for _, j := range d.block(i) {
		if d.payoff[j].Cmp(d.payoff[first]) == 0 {
			weight[d.strategy[j]]++
			if d.strategy[j] != d.strategy[first] && d.Ties == spatial.TiesStay {
				choice = d.strategy[i]
			}
		}
	}
	if d.Ties != spatial.TiesRandom {
		clear(weight)
		weight[choice] = 1
	}
	return weight
}

// clusters returns the sizes of each strategy's clusters, by passing the lowest label on until nothing changes.
func (d *definition) clusters() [][]int64 {
	label := make([]int, len(d.strategy))
	for i := range label {
		label[i] = i
	}
	for again := true; again; {
		again = false
		for i, around := range d.neighbours {
			for _, j := range around {
				if d.strategy[i] == d.strategy[j] && label[j] < label[i] {
					label[i], again = label[j], true
				}
			}
		}
	}
	members := map[int]int64{}
	for _, l := range label {
		members[l]++
	}
	sizes := make([][]int64, d.Strategies())
	for l, n := range members {
		sizes[d.strategy[l]] = append(sizes[d.strategy[l]], n)
		slices.Sort(sizes[d.strategy[l]])
	}
	return sizes
}

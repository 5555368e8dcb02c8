package population

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

// Moran is the birth-death process of finite populations.
//
// In a step, one individual is drawn in proportion to its fitness, and its
// offspring replaces one drawn uniformly, who may be the parent. Fitness is
// exp(Selection x payoff), and an individual's payoff is its mean against
// everyone but itself. With two populations it is the mean against the other
// one, and each step falls in either with probability 1/2.
type Moran struct {
	Payoffs
	// Size is the number of individuals in each population, at least 2.
	Size int
	// Selection is the intensity of selection. At 0 there is only drift.
	Selection float64
	// Mutation is the probability that an offspring draws its strategy afresh,
	// uniformly from all of its population's, the parent's included.
	Mutation float64
}

func (m Moran) check(length int) ([]group, error) {
	if m.Size < 2 || m.Size > math.MaxInt32 {
		return nil, input.Errorf("the size is %d; it must be from 2 to %d", m.Size, math.MaxInt32)
	}
	groups, err := m.groups(length)
	return groups, cmp.Or(err, checkRange("selection intensity", m.Selection, huge), checkRange("mutation probability", m.Mutation, 1))
}

func (m Moran) checkCounts(counts []int) ([]group, error) {
	groups, err := m.check(len(counts))
	if err != nil {
		return nil, err
	}
	for _, g := range groups {
		if counts := own(g, counts); sum(counts) != m.Size || slices.Min(counts) < 0 || slices.Max(counts) > m.Size {
			return nil, input.Errorf("each population must start with counts that are not negative, and sum to its size of %d", m.Size)
		}
	}
	return groups, nil
}

// intensity returns what multiplies an individual's total payoff in the logarithm of its fitness.
func (m Moran) intensity() float64 {
	if m.B == nil {
		return m.Selection / float64(m.Size-1)
	}
	return m.Selection / float64(m.Size)
}

// totals returns what an individual of each strategy earns from all of its opponents together.
func (m Moran) totals(groups []group, counts []float64) []float64 {
	totals := make([]float64, len(counts))
	for _, g := range groups {
		for i, row := range g.payoffs {
			totals[g.first+i] = dot(row, opposing(g, counts))
			if m.B == nil {
				totals[i] -= row[i]
			}
		}
	}
	return totals
}

// weigh sets each strategy's count times its fitness, over the greatest fitness
// so that nothing overflows, and returns their sum.
func weigh(weights, counts, totals []float64, intensity float64) (total float64) {
	top := math.Inf(-1)
	for i, n := range counts {
		if n > 0 && totals[i] > top {
			top = totals[i]
		}
	}
	for i, n := range counts {
		weights[i] = 0
		if n != 0 {
			weights[i] = float64(n * num.Exp(intensity*(totals[i]-top)))
			total += weights[i]
		}
	}
	return total
}

// Velocity returns the expected change of each share in a step, times the steps in a generation.
func (m Moran) Velocity(shares []float64) ([]float64, error) {
	groups, err := m.check(len(shares))
	if err != nil {
		return nil, err
	}
	counts, v := make([]float64, len(shares)), make([]float64, len(shares))
	for i, x := range shares {
		counts[i] = x * float64(m.Size)
	}
	totals := m.totals(groups, counts)
	for _, g := range groups {
		v := own(g, v)
		total := weigh(v, own(g, counts), own(g, totals), m.intensity())
		for i, x := range own(g, shares) {
			v[i] = (1-m.Mutation)*v[i]/total + m.Mutation/float64(len(v)) - x
		}
	}
	return v, nil
}

// Run simulates some generations, each of as many steps as there are individuals.
// It cuts them into intervals that are equal to within a step, and calls visit at
// the start and after each, numbered from 0, with the generations gone by and a
// slice that it then reuses. The intervals do not change the course of the run.
func (m Moran) Run(ctx context.Context, start []int, stream *random.Stream, generations, intervals int, visit func(interval int, generation float64, counts []int)) error {
	groups, err := m.checkCounts(start)
	if err = cmp.Or(err, checkRange("number of generations", float64(generations), math.MaxInt32), checkIntervals(intervals)); err != nil {
		return err
	}
	c, counts := m.newCensus(groups, start), make([]int, len(start))
	individuals, step := uint64(m.Size)*uint64(len(groups)), uint64(0)
	for interval := range intervals + 1 {
		high, low := bits.Mul64(individuals*uint64(generations), uint64(interval))
		due, _ := bits.Div64(high, low, uint64(intervals))
		for ; step < due && (m.Mutation > 0 || c.present > len(groups)); step++ {
			if step%4096 == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			c.step(stream)
		}
		for i, n := range c.counts {
			counts[i] = int(n)
		}
		visit(interval, float64(due)/float64(individuals), counts)
	}
	return ctx.Err()
}

// A census is a Moran process in progress.
type census struct {
	Moran
	groups                  []group
	counts, totals, weights []float64 // by strategy
	// weight is the sum of each population's weights, or 0 if they are out of date.
	weight  [2]float64
	present int // strategies
}

func (m Moran) newCensus(groups []group, start []int) *census {
	c := &census{Moran: m, groups: groups, counts: make([]float64, len(start)), weights: make([]float64, len(start))}
	for i, n := range start {
		c.counts[i] = float64(n)
		c.present += min(n, 1)
	}
	c.totals = m.totals(groups, c.counts)
	return c
}

func (c *census) step(stream *random.Stream) {
	p := 0
	if len(c.groups) > 1 {
		p = stream.IntN(2)
	}
	counts, weights := own(c.groups[p], c.counts), own(c.groups[p], c.weights)
	if c.weight[p] == 0 {
		c.weight[p] = weigh(weights, counts, own(c.groups[p], c.totals), c.intensity())
	}
	born := pick(weights, float64(stream.Float64()*c.weight[p]))
	if c.Mutation > 0 && stream.Float64() < c.Mutation {
		born = stream.IntN(len(counts))
	}
	dead := pick(counts, float64(stream.IntN(c.Size)))
	if born == dead {
		return
	}
	counts[born]++
	if counts[born] == 1 {
		c.present++
	}
	counts[dead]--
	if counts[dead] == 0 {
		c.present--
	}
	opponents := c.groups[len(c.groups)-1-p]
	for i, row := range opponents.payoffs {
		c.totals[opponents.first+i] += row[born] - row[dead]
	}
	c.weight = [2]float64{}
}

// pick returns the weight in which a point falls when they are laid end to end.
// Should rounding put it past them all, that is the last one that is not 0.
func pick(weights []float64, point float64) (picked int) {
	for i, weight := range weights {
		if weight > 0 {
			picked, point = i, point-weight
			if point < 0 {
				break
			}
		}
	}
	return picked
}

// ErrNoFormula says that fixation probabilities can only be estimated, by [Moran.Run].
var ErrNoFormula = errors.New("fixation is exact only with no mutation, and a contest between just two strategies")

// Fixation returns the probability that each strategy takes over its population
// in the end. It is exact but for rounding, and takes time in proportion to the size.
//
// The error is [ErrNoFormula] if there is mutation, or if more than two strategies
// are present besides one that has a population to itself.
func (m Moran) Fixation(start []int) ([]float64, error) {
	groups, err := m.checkCounts(start)
	if err != nil {
		return nil, err
	}
	var rivals []int
	probabilities := make([]float64, len(start))
	for i, n := range start {
		if n == m.Size {
			probabilities[i] = 1
		} else if n > 0 {
			rivals = append(rivals, i)
		}
	}
	if m.Mutation > 0 || len(rivals) > 2 {
		return nil, ErrNoFormula
	}
	if len(rivals) == 0 {
		return probabilities, nil
	}
	a, b := rivals[0], rivals[1]
	// The lead of b's total payoff over a's is base + k slope, when k play a.
	var base, slope float64
	if m.B == nil {
		againstA, againstB := m.A[b][a]-m.A[a][a], m.A[b][b]-m.A[a][b]
		base, slope = float64(againstB*float64(m.Size))+(m.A[a][a]-m.A[b][b]), againstA-againstB
	} else {
		totals := m.newCensus(groups, start).totals
		base = totals[b] - totals[a]
	}
	// With k playing a, a loss is likelier than a gain by the ratio of b's fitness to a's.
	// The chance that a wins from i is the sum, for k below i, of the product of the first k
	// such ratios, over that sum for all k. The products are kept as logarithms.
	logProduct := func(k int) float64 {
		return float64(m.intensity() * float64(k) * (base + float64(slope*float64(k+1)/2)))
	}
	top := 0.0
	for k := range m.Size {
		top = max(top, logProduct(k))
	}
	for k := range m.Size {
		winner := b
		if k < start[a] {
			winner = a
		}
		probabilities[winner] += num.Exp(logProduct(k) - top)
	}
	total := probabilities[a] + probabilities[b]
	probabilities[a] /= total
	probabilities[b] /= total
	return probabilities, nil
}

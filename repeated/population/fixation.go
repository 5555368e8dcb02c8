package population

import (
	"errors"

	"github.com/agon/agon/internal/num"
)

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
	} else if len(rivals) == 0 {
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

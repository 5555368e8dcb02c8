// Package population evolves strategies whose payoffs against each other are
// known: without chance by [Replicator] dynamics, and with it by the [Moran]
// process.
//
// A state is one slice of shares or counts, by strategy. With two populations
// the first one's strategies come first. Results have the same bits on every CPU.
package population

import (
	"math"

	"github.com/agon/agon/internal/input"
)

// Payoffs says what each strategy earns against each opponent.
type Payoffs struct {
	// A[i][j] is what strategy i earns against j. With one population it is square.
	A [][]float64
	// B is nil for one population. With two, each plays only the other, and
	// B[j][i] is what the second's strategy j earns against the first's i.
	B [][]float64
}

// A group is one population's place in a state.
type group struct {
	payoffs [][]float64
	// first and opponents are where its strategies, and those it plays, begin.
	first, opponents int
}

func own[T any](g group, state []T) []T { return state[g.first : g.first+len(g.payoffs)] }

func opposing[T any](g group, state []T) []T {
	return state[g.opponents : g.opponents+len(g.payoffs[0])]
}

// groups returns the populations, if the payoffs fit a state of this length.
func (p Payoffs) groups(length int) ([]group, error) {
	groups := []group{{payoffs: p.A}}
	if p.B != nil {
		groups = []group{{p.A, 0, len(p.A)}, {p.B, len(p.A), 0}}
	}
	for i, g := range groups {
		if len(g.payoffs) == 0 {
			return nil, input.Errorf("a population has no strategies")
		}
		opponents := len(groups[len(groups)-1-i].payoffs)
		for _, row := range g.payoffs {
			if len(row) != opponents {
				return nil, input.Errorf("a strategy has %d payoffs; it needs one for each of %d opponents", len(row), opponents)
			}
			for _, payoff := range row {
				if !(math.Abs(payoff) <= huge) {
					return nil, input.Errorf("the payoff %v is not a number from %v to %v", payoff, -huge, huge)
				}
			}
		}
	}
	if n := len(p.A) + len(p.B); length != n {
		return nil, input.Errorf("the state has %d entries; it needs one for each of %d strategies", length, n)
	}
	return groups, nil
}

// huge bounds every number given, so that no product of two overflows.
const huge = 1e100

// checkRange also refuses NaN.
func checkRange(name string, x, most float64) error {
	if x >= 0 && x <= most {
		return nil
	}
	return input.Errorf("the %s is %v; it must be from 0 to %v", name, x, most)
}

// dot converts each product, as all code here does, so that no CPU fuses it with the sum.
func dot(a, b []float64) (sum float64) {
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

func sum[T int | float64](values []T) (total T) {
	for _, x := range values {
		total += x
	}
	return total
}

func normalize(shares []float64) {
	total := sum(shares)
	for i := range shares {
		shares[i] /= total
	}
}

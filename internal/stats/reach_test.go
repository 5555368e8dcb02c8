package stats

import (
	"math"
	"math/big"
	"testing"
)

func outcomesOf(values ...int64) *Outcomes {
	o := new(Outcomes)
	for _, x := range values {
		o.Add(big.NewInt(x))
	}
	return o
}

func TestASampleWithoutSkewKeepsStudentsInterval(t *testing.T) {
	// The standard error is 1/√3, and t is 4.3027.
	if e := outcomesOf(49, 51, 50).Mean(big.NewInt(1), 0, 100); math.Abs(e.Low-47.5158) > 1e-3 || math.Abs(e.High-52.4842) > 1e-3 {
		t.Errorf("got %v to %v", e.Low, e.High)
	}
}

// The coverage of two outcomes is a sum of binomial terms, so it needs no simulation.
func TestTwoOutcomesAreCoveredWhateverTheirChances(t *testing.T) {
	for _, n := range []int64{2, 3, 5, 10, 30, 100} {
		var intervals []Estimate
		for ones := range n + 1 {
			values := make([]int64, n)
			for i := range ones {
				values[i] = 1
			}
			intervals = append(intervals, outcomesOf(values...).Mean(big.NewInt(1), 0, 1, 0, 1))
		}
		for p := 0.001; p < 1; p += 0.001 {
			held, chance := 0.0, math.Pow(1-p, float64(n))
			for ones, e := range intervals {
				if e.Low <= p && p <= e.High {
					held += chance
				}
				chance *= float64(int(n)-ones) / float64(ones+1) * p / (1 - p)
			}
			if held < 0.93 {
				t.Fatalf("%d outcomes with a chance of %.3f are held %.3f of the time", n, p, held)
			}
		}
	}
}

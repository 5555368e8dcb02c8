package stats

import (
	"math"
	"math/big"
	"testing"

	"github.com/agon/agon/random"
)

func sampleOf(xs ...int64) *Sample {
	s := new(Sample)
	for _, x := range xs {
		s.Add(x)
	}
	return s
}

func TestSampleEqualsBigArithmetic(t *testing.T) {
	r := random.NewSeed(1).Stream()
	for range 200 {
		var merged, plain Sample
		bits := []int{4, 31, 32, 62}[r.IntN(4)]
		for range 10 {
			var part Sample
			for range r.IntN(20) {
				x := int64(r.Uint64()) >> (63 - bits)
				part.Add(x)
				plain.AddBig(big.NewInt(x), 1)
			}
			merged.Merge(&part)
		}
		if merged.Len() != plain.Len() || merged.Sum().Cmp(plain.Sum()) != 0 || merged.spread().Cmp(plain.spread()) != 0 {
			t.Fatalf("numbers of %d bits differ", bits)
		}
	}
}

func TestTextbookIntervals(t *testing.T) {
	for freedom, want := range map[float64]float64{1: 12.7062, 4: 2.7764, 8: 2.3060, 10: 2.2281, 12: 2.1788, 19: 2.0930, 120: 1.9799, 30: 2.0423, 1e9: 1.96} {
		if got := studentQuantile(freedom); got != want {
			t.Errorf("t(%v) = %v, want %v", freedom, got, want)
		}
	}
	e := Mean([]Stratum{{Sample: sampleOf(1, 2, 3, 4, 5)}}, big.NewInt(5), 0, 100)
	if e.Mean.RatString() != "3" || math.Abs(e.High-4.9632) > 1e-4 || math.Abs(e.Low-1.0368) > 1e-4 {
		t.Errorf("got %+v", e)
	}
	if e := Mean([]Stratum{{Sample: sampleOf(3)}}, big.NewInt(1), 0, 7); e.Low != 0 || e.High != 7 {
		t.Errorf("one observation gave %+v", e)
	}
	if e := Mean([]Stratum{{Sample: sampleOf(3), Certain: true}, {Sample: sampleOf(5), Certain: true}}, big.NewInt(2), 0, 7); e.Low != 4 || e.High != 4 {
		t.Errorf("certain observations gave %+v", e)
	}
}

func TestStratifiedIntervalsCover(t *testing.T) {
	r := random.NewSeed(2).Stream()
	var held coverage
	const trials, repeats = 2000, 5
	for range trials {
		var strata []Stratum
		for _, centre := range []int{0, 1000, 5000} {
			s := new(Sample)
			for range repeats {
				s.Add(int64(centre + r.IntN(centre/100+11) - r.IntN(centre/100+11)))
			}
			strata = append(strata, Stratum{Sample: s})
		}
		e := Mean(strata, big.NewInt(3*repeats), 0, 1e4)
		held.add(e.Low, 2000, e.High)
	}
	held.wants(t, 0.93, 0.97)
}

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

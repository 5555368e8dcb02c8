package stats

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/mathext"

	"github.com/agon/agon/internal/exact"
)

// An Estimate is a mean with its 95% interval.
type Estimate struct {
	Mean      *big.Rat
	Low, High float64
}

// A Stratum is the observations of one part of a design, such as one pairing.
type Stratum struct {
	*Sample
	// Certain says that every observation is known to be the same.
	Certain bool
}

// Mean estimates the sum of all observations over a divisor, which is known to
// lie from least to most.
//
// The strata are fixed by design, so only the variation within each is chance.
// The interval is Student's, with Satterthwaite's degrees of freedom. Strata of
// one observation are pooled, which errs on the wide side; if there is just one
// such, the interval is all from least to most.
func Mean(strata []Stratum, divisor *big.Int, least, most float64) Estimate {
	total, square := new(big.Int), new(big.Int).Mul(divisor, divisor)
	var variance, squaresPerFreedom float64
	include := func(s *Sample) {
		freedom := s.n - 1
		part := ratio(s.spread(), new(big.Int).Mul(square, big.NewInt(freedom)))
		variance += part
		squaresPerFreedom += part * part / float64(freedom)
	}
	var pooled Sample
	for _, s := range strata {
		total.Add(total, s.Sum())
		switch {
		case s.Certain:
		case s.n > 1:
			include(s.Sample)
		default:
			pooled.Merge(s.Sample)
		}
	}
	e := Estimate{new(big.Rat).SetFrac(total, divisor), least, most}
	if pooled.n == 1 {
		return e
	}
	if pooled.n > 1 {
		include(&pooled)
	}
	mean, margin := exact.Float(e.Mean), 0.0
	if variance > 0 {
		margin = float64(student(variance*variance/squaresPerFreedom) * math.Sqrt(variance))
	}
	e.Low, e.High = max(least, mean-margin), min(most, mean+margin)
	return e
}

func ratio(a, b *big.Int) float64 {
	if a.IsInt64() && b.IsInt64() {
		return float64(a.Int64()) / float64(b.Int64())
	}
	x, y := new(big.Float).SetInt(a), new(big.Float).SetInt(b)
	f, _ := new(big.Float).SetPrec(53).Quo(x, y).Float64()
	return f
}

// student returns the 97.5% point of Student's t. It is rounded, because its
// last bits differ between CPUs.
func student(freedom float64) float64 {
	if !(freedom >= 1) {
		freedom = 1
	}
	freedom = math.Floor(min(freedom, 1e5) + 1e-6)
	if freedom >= 9 {
		// The Cornish-Fisher series, which is as good from here on, and many times quicker.
		t := 0.0
		for _, coefficient := range [...]float64{1.589534, 2.555850, 2.822499, 2.372271, 1.959964} {
			t = t/freedom + coefficient
		}
		return math.Round(t*1e4) / 1e4
	}
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 0.05)
	return math.Round(math.Sqrt(freedom*(1-x)/x)*1e4) / 1e4
}

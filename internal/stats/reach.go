package stats

import (
	"math"
	"math/big"
)

// normal is the 97.5% point of the normal distribution.
const normal = 1.96

// A Reach is a distance below an estimate and a distance above it.
type Reach struct{ Down, Up float64 }

// Max returns the greater distance on each side.
func (r Reach) Max(s Reach) Reach { return Reach{max(r.Down, s.Down), max(r.Up, s.Up)} }

// Over divides both distances.
func (r Reach) Over(divisor float64) Reach { return Reach{r.Down / divisor, r.Up / divisor} }

// excess returns by how much the longer side exceeds the shorter. It is small
// for a sample without skew, which Student's interval already suits.
func (r Reach) excess() Reach { return Reach{max(0, r.Down-r.Up), max(0, r.Up-r.Down)} }

// withOneMore widens a margin on each side as if the sample had one more
// observation, which moves the estimate by r and adds to its variance.
//
// For an outcome that was seen 0, 1 or 2 times this allows a true count of 2.96,
// 4.77 or 6.39, where the exact one-sided 95% limits are 3.00, 4.74 and 6.30.
func withOneMore(margin float64, r Reach) Reach {
	end := func(shift float64) float64 {
		added := float64(normal * shift)
		return shift + math.Sqrt(float64(margin*margin)+float64(added*added))
	}
	return Reach{end(r.Down), end(r.Up)}
}

// marginsWithOneMore widens Student's margin for the mean, in multiples of a unit,
// by one more observation at these distances from it. The sample must have two or more.
func (s *Sample) marginsWithOneMore(unit *big.Int, next Reach) Reach {
	divisor := new(big.Int).Mul(unit, big.NewInt(s.n))
	divisor.Mul(divisor, divisor).Mul(divisor, big.NewInt(s.n-1))
	margin := studentQuantile(float64(s.n-1)) * math.Sqrt(ratio(s.spread(), divisor))
	return withOneMore(margin, next.Over(float64(s.n+1)))
}

// Outcomes is a sample that also keeps its extremes, so that its interval can
// allow for skew and for outcomes that it lacks. The zero value is empty.
type Outcomes struct {
	sample          Sample
	lowest, highest *big.Int
}

// Add adds x, which must not be changed afterwards.
func (o *Outcomes) Add(x *big.Int) {
	o.sample.AddBig(x, 1)
	if o.lowest == nil || x.Cmp(o.lowest) < 0 {
		o.lowest = x
	}
	if o.highest == nil || x.Cmp(o.highest) > 0 {
		o.highest = x
	}
}

// Agree reports whether all the outcomes, of which there must be some, are equal.
func (o *Outcomes) Agree() bool { return o.lowest.Cmp(o.highest) == 0 }

// Mean estimates the mean outcome in multiples of a unit, which is known to lie
// from least to most. The next outcome may well be any of the plausible ones.
func (o *Outcomes) Mean(unit *big.Int, least, most float64, plausible ...float64) Estimate {
	n := o.sample.n
	divisor := new(big.Int).Mul(unit, big.NewInt(n))
	e := Estimate{Mean: new(big.Rat).SetFrac(o.sample.Sum(), divisor), Low: least, High: most}
	if n == 1 {
		return e
	}
	mean, _ := e.Mean.Float64()
	next := Reach{mean - ratio(o.lowest, unit), ratio(o.highest, unit) - mean}.excess()
	for _, x := range plausible {
		next = next.Max(Reach{mean - x, x - mean})
	}
	margin := o.sample.marginsWithOneMore(unit, next)
	e.Low, e.High = max(least, mean-margin.Down), min(most, mean+margin.Up)
	return e
}

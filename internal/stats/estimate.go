package stats

import (
	"math"
	"math/big"

	"gonum.org/v1/gonum/mathext"

	"github.com/agon/agon/internal/num"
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
	// Double says that an observation is the sum of two, and so has twice the weight.
	Double bool
	// Expected is its true mean, on the scale of the estimate. It is nil if that is not known.
	Expected *float64
	// Brittle says that one rare event, such as a slip in a certain round, may decide an observation.
	Brittle bool
}

func (s Stratum) weight() float64 {
	if s.Double {
		return 2
	}
	return 1
}

// Mean estimates the sum of all observations over a divisor, which is known to
// lie from least to most.
//
// The strata are fixed by design, so only the variation within each is chance.
// The interval is Student's, with Satterthwaite's degrees of freedom. Strata of
// one observation are pooled, which errs on the wide side; if there is just one
// such, the interval is all from least to most.
//
// A sample cannot show an outcome that it lacks. So the interval also reaches to where
// the known means put the answer, and for the other strata it allows for unseen outcomes.
func Mean(strata []Stratum, divisor *big.Int, least, most float64) Estimate {
	d := strataTotals{divisor: divisor, least: least, most: most}
	total := new(big.Int)
	for _, s := range strata {
		total.Add(total, s.Sum())
		d.weight += float64(float64(s.n) * s.weight())
	}
	e := Estimate{Mean: new(big.Rat).SetFrac(total, divisor)}
	mean := num.Float(e.Mean)

	var unknown []Stratum
	var knownError float64
	for _, s := range strata {
		if s.Expected == nil {
			unknown = append(unknown, s)
		} else {
			knownError += float64(float64(s.n)*s.weight()/d.weight**s.Expected) - ratio(s.Sum(), divisor)
		}
	}
	if math.Abs(knownError) <= rounding*max(most, -least) {
		knownError = 0
	}
	centre := mean + float64(knownError*headroom)

	unknown = pool(unknown)
	margin := d.margin(unknown)
	below, above := d.allowance(unknown)
	below, above = Combine(margin, below), Combine(margin, above)
	if len(unknown) < len(strata) {
		margin = d.margin(pool(strata))
	}
	e.Low = max(least, min(mean-margin, centre-below))
	e.High = min(most, max(mean+margin, centre+above))
	return e
}

const (
	// rounding is the relative error of a mean that was computed with floats.
	rounding = 1e-12
	// headroom keeps a known mean off the very end of an interval, where printing could round it out.
	headroom = 1.05
)

// pool leaves out the strata that are certain, and merges those of one observation.
func pool(strata []Stratum) (varying []Stratum) {
	singles := new(Sample)
	for _, s := range strata {
		switch {
		case s.Certain:
		case s.n > 1:
			varying = append(varying, s)
		default:
			singles.Merge(s.Sample)
		}
	}
	if singles.n > 0 {
		varying = append(varying, Stratum{Sample: singles})
	}
	return varying
}

// A strataTotals holds what turns the sums of some strata into a mean.
type strataTotals struct {
	divisor     *big.Int
	least, most float64
	// weight is that of all the observations together.
	weight float64
}

// margin returns half the width of Student's interval for the part of the mean that is from these strata.
func (d strataTotals) margin(strata []Stratum) float64 {
	square := new(big.Int).Mul(d.divisor, d.divisor)
	var variance, squaresPerFreedom float64
	for _, s := range strata {
		freedom := s.n - 1
		if freedom == 0 {
			return math.Inf(1)
		}
		part := ratio(s.spread(), new(big.Int).Mul(square, big.NewInt(freedom)))
		variance += part
		squaresPerFreedom += part * part / float64(freedom)
	}
	if variance == 0 {
		return 0
	}
	return float64(studentQuantile(variance*variance/squaresPerFreedom) * math.Sqrt(variance))
}

// allowance returns how far unseen outcomes could move the mean down and up. It is
// that of the worst stratum, since outcomes that many strata hid would show in some.
func (d strataTotals) allowance(strata []Stratum) (below, above float64) {
	for _, s := range strata {
		if s.n < 2 {
			continue
		}
		count, share := s.seen.unseen(s.n), s.weight()/d.weight
		if s.Brittle {
			count = max(count, brittleCount)
		}
		usual := ratio(s.Sum(), d.divisor) / float64(s.n)
		below = max(below, count*(usual-float64(share*d.least)))
		above = max(above, count*(float64(share*d.most)-usual))
	}
	return below, above
}

func ratio(a, b *big.Int) float64 {
	if a.IsInt64() && b.IsInt64() {
		return float64(a.Int64()) / float64(b.Int64())
	}
	x, y := new(big.Float).SetInt(a), new(big.Float).SetInt(b)
	f, _ := new(big.Float).SetPrec(53).Quo(x, y).Float64()
	return f
}

// studentQuantile returns the 97.5% point of Student's t. It is rounded, because its
// last bits differ between CPUs.
func studentQuantile(freedom float64) float64 {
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

// Extrapolate widens the estimate of a mean over a simple random sample, so that it holds for the whole
// population. It takes the mean of each of the sample's members, which lie from least to most.
//
// This is two-stage sampling. The members' means show both the differences between members and the chance
// within each, so only the sampled share of the latter is added. There is also room for rare members that
// the sample lacks, at either end of the range.
func Extrapolate(e Estimate, members []float64, population int, least, most float64) Estimate {
	n := float64(len(members))
	if len(members) >= population {
		return e
	}
	if len(members) < 2 {
		return Estimate{Mean: e.Mean, Low: least, High: most}
	}
	mean, share := num.Float(e.Mean), n/float64(population)
	var squares float64
	for _, x := range members {
		squares += float64((x - mean) * (x - mean))
	}
	between := float64(studentQuantile(n-1) * math.Sqrt((1-share)*squares/(n-1)/n))
	unseen := max(1, unseenCount*math.Sqrt(1-share)) / n
	reach := func(within, toEnd float64) float64 {
		return Combine(Combine(between, float64(unseen*toEnd)), float64(math.Sqrt(share)*within))
	}
	return Estimate{Mean: e.Mean, Low: max(least, mean-reach(mean-e.Low, mean-least)), High: min(most, mean+reach(e.High-mean, most-mean))}
}

// Blend returns the weighted mean of two independent estimates, of which the first has the given weight.
func Blend(a, b Estimate, weight *big.Rat) Estimate {
	rest := new(big.Rat).Sub(big.NewRat(1, 1), weight)
	blend := new(big.Rat).Mul(weight, a.Mean)
	blend.Add(blend, new(big.Rat).Mul(rest, b.Mean))
	reach := func(endOfA, endOfB float64) float64 {
		return Combine(
			float64(num.Float(weight)*math.Abs(endOfA-num.Float(a.Mean))),
			float64(num.Float(rest)*math.Abs(endOfB-num.Float(b.Mean))))
	}
	mean := num.Float(blend)
	return Estimate{Mean: blend, Low: mean - reach(a.Low, b.Low), High: mean + reach(a.High, b.High)}
}

// Wilson returns Wilson's 95% interval for a probability, which keeps its width at 0 and 1.
func Wilson[K, N int | int64 | float64](successes K, trials N) [2]float64 {
	const z = 1.959963984540054
	k, n := float64(successes), float64(trials)
	center, margin := k+z*z/2, float64(z*math.Sqrt(k*(n-k)/n+z*z/4))
	ci := [2]float64{(center - margin) / (n + z*z), (center + margin) / (n + z*z)}
	if k == 0 {
		ci[0] = 0
	}
	if k == n {
		ci[1] = 1
	}
	return ci
}

// Combine returns the margin of the sum of two independent errors.
// Unlike math.Hypot, it gives the same bits on every CPU.
func Combine(a, b float64) float64 {
	if a == 0 || b == 0 {
		return a + b
	}
	return math.Sqrt(float64(a*a) + float64(b*b))
}

package stats

import (
	"math"
	"math/big"

	"github.com/agon/agon/internal/num"
)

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

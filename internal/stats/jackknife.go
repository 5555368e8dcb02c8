package stats

import (
	"math"
	"math/big"
)

// groups is how many groups observations are dealt to, by their repeat. Leaving
// out a group at a time, and not an observation, keeps memory from growing.
const groups = 100

// A Jackknife is a statistic, with how it changes when each group of repeats is
// left out. The observations of one repeat may be correlated in any way, even
// between statistics that are then added.
type Jackknife struct {
	Value float64
	// Unseen is how far one more observation could move the value, if it were
	// an outcome that is possible though the sample lacks it.
	Unseen Reach
	// Bias is how far the value may be off because the sample lacks cases whose chance is known.
	Bias   Reach
	shifts [groups]float64 // NaN if the statistic needs that group
	used   [groups]bool
	// support is the number of groups that the thinnest part of it rests on.
	support int
}

// Add adds k, over a divisor, to a sum that starts as the zero Jackknife.
func (j *Jackknife) Add(k *Jackknife, divisor float64) {
	j.Value += k.Value / divisor
	j.Unseen = j.Unseen.Max(k.Unseen.Over(divisor))
	j.Bias = Reach{j.Bias.Down + k.Bias.Down/divisor, j.Bias.Up + k.Bias.Up/divisor}
	for g := range groups {
		j.shifts[g] += k.shifts[g] / divisor
		j.used[g] = j.used[g] || k.used[g]
	}
	if j.support == 0 || k.support < j.support {
		j.support = k.support
	}
}

// Margins returns how far the 95% interval reaches on each side of the value.
// That is without end if there are too few observations for an interval.
func (j *Jackknife) Margins() Reach {
	var squares, used float64
	for g, shift := range j.shifts {
		if j.used[g] {
			squares, used = squares+float64(shift*shift), used+1
		}
	}
	if j.support < 2 || math.IsNaN(squares) {
		return Reach{math.Inf(1), math.Inf(1)}
	}
	margin := studentQuantile(float64(j.support-1)) * math.Sqrt(squares*(used-1)/used)
	r := withOneMore(margin, j.Unseen.Max(j.Seen().excess()))
	return Reach{r.Down + j.Bias.Down, r.Up + j.Bias.Up}
}

// Seen returns how far a second group like the most extreme on each side would move the value.
func (j *Jackknife) Seen() (r Reach) {
	for _, shift := range j.shifts {
		r = r.Max(Reach{shift, -shift})
	}
	return r
}

// A Series is a sample whose observations belong to numbered repeats, so that
// its mean can be added to others that are correlated with it.
type Series struct {
	Sample
	parts           []struct{ n, sum int64 } // by group
	lowest, highest int64
}

// Observe adds x as the observation of a repeat.
func (s *Series) Observe(repeat, x int64) {
	if s.n == 0 {
		s.lowest, s.highest = x, x
	}
	s.lowest, s.highest = min(s.lowest, x), max(s.highest, x)
	s.Add(x)
	part := groupOf(&s.parts, repeat)
	part.n, part.sum = part.n+1, part.sum+x
}

// Margins returns how far the 95% interval reaches on each side of this one
// series' mean, where one more observation may well lie as far from it as next.
func (s *Series) Margins(next Reach) Reach {
	if s.n < 2 {
		return Reach{math.Inf(1), math.Inf(1)}
	}
	mean := ratio(s.Sum(), big.NewInt(s.n))
	seen := Reach{mean - float64(s.lowest), float64(s.highest) - mean}
	return s.marginsWithOneMore(big.NewInt(1), next.Max(seen.excess()))
}

func groupOf[T any](parts *[]T, repeat int64) *T {
	g := int(repeat % groups)
	if g >= len(*parts) {
		*parts = append(*parts, make([]T, g+1-len(*parts))...)
	}
	return &(*parts)[g]
}

// Jackknife returns the mean of a series that is not empty.
func (s *Series) Jackknife() *Jackknife {
	sum, _ := s.Sum().Float64()
	j := &Jackknife{Value: sum / float64(s.n)}
	for g, part := range s.parts {
		if part.n > 0 {
			j.shifts[g], j.used[g] = (sum-float64(part.sum))/float64(s.n-part.n)-j.Value, true
			j.support++
		}
	}
	return j
}

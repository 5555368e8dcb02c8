package stats

import "math"

// groups is how many groups observations are dealt to, by their repeat. Leaving
// out a group at a time, and not an observation, keeps memory from growing.
const groups = 100

// A Jackknife is a statistic, with how it changes when each group of repeats is
// left out. The observations of one repeat may be correlated in any way, even
// between statistics that are then added.
type Jackknife struct {
	Value  float64
	shifts [groups]float64 // NaN if the statistic needs that group
	used   [groups]bool
	// support is the number of groups that the thinnest part of it rests on.
	support int
}

// Add adds k, over a divisor, to a sum that starts as the zero Jackknife.
func (j *Jackknife) Add(k *Jackknife, divisor float64) {
	j.Value += k.Value / divisor
	for g := range groups {
		j.shifts[g] += k.shifts[g] / divisor
		j.used[g] = j.used[g] || k.used[g]
	}
	if j.support == 0 || k.support < j.support {
		j.support = k.support
	}
}

// Margin returns half the width of the 95% interval, which is infinite if there
// are too few observations for one. It is wider when a few groups make up most
// of the variance, as a rare, long game does, by Satterthwaite's degrees of freedom.
func (j *Jackknife) Margin() float64 {
	var squares, fourths, used float64
	for g, shift := range j.shifts {
		if j.used[g] {
			square := float64(shift * shift)
			squares, fourths, used = squares+square, fourths+float64(square*square), used+1
		}
	}
	if j.support < 2 || math.IsNaN(squares) {
		return math.Inf(1)
	}
	freedom := float64(j.support - 1)
	if spread := fourths - squares*squares/used; spread > 0 {
		freedom = min(freedom, 2*squares*squares/spread)
	}
	return float64(student(freedom) * math.Sqrt(squares*(used-1)/used))
}

// A Series is a sample whose observations belong to numbered repeats, so that
// its mean can be added to others that are correlated with it.
type Series struct {
	Sample
	parts []struct{ n, sum int64 } // by group
}

// Observe adds x as the observation of a repeat.
func (s *Series) Observe(repeat, x int64) {
	s.Add(x)
	part := groupOf(&s.parts, repeat)
	part.n, part.sum = part.n+1, part.sum+x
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

package stats

import (
	"maps"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mathext"
)

// A Histogram counts how often each value was seen. Its memory grows with the
// number of distinct values only.
type Histogram map[float64]int64

// Percentile returns the least value that at least this many in a hundred
// observations do not exceed. The histogram must not be empty.
//
// The interval is between two of the observations, and holds for any
// distribution. Where there are too few for one of its ends, that is least or most.
func (h Histogram) Percentile(percent int64, least, most float64) (value, low, high float64) {
	values, n := slices.Sorted(maps.Keys(h)), int64(0)
	upTo := make([]int64, len(values))
	for i, v := range values {
		n += h[v]
		upTo[i] = n
	}
	ranked := func(rank int64) float64 {
		switch i, _ := slices.BinarySearch(upTo, rank); {
		case rank < 1:
			return least
		case rank > n:
			return most
		default:
			return values[i]
		}
	}
	// The number of observations below the true percentile is binomial.
	binomial := func(chance float64) int64 {
		return int64(sort.Search(int(n), func(k int) bool {
			return mathext.RegIncBeta(float64(n)-float64(k), float64(k)+1, 1-float64(percent)/100) >= chance
		}))
	}
	return ranked((n*percent + 99) / 100), ranked(binomial(0.025)), ranked(binomial(0.975) + 1)
}

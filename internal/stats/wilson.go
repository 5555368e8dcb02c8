package stats

import "math"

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

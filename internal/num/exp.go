package num

import "math"

// Exp returns e to the power x, to within two units in the last place.
//
// It gives the same bits on every CPU. Package math uses different assembly on each, and
// compilers may fuse x*y + z into one rounding, which a conversion to float64 forbids.
func Exp(x float64) float64 {
	switch {
	case x == 0:
		return 1
	case x < -746:
		return 0
	case x > 710:
		return math.Inf(1)
	}
	// x = k ln 2 + r. The high part of ln 2 is short, so that its product with k is exact.
	const ln2High = 0x1.62e42p-1
	const ln2Low = math.Ln2 - ln2High
	k := math.Round(x * math.Log2E)
	r := (x - float64(k*ln2High)) - float64(k*ln2Low)
	// With |r| < 0.35, Taylor's series needs 14 terms.
	sum := 1.0 / 6227020800
	for _, coefficient := range [...]float64{
		1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
		1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1, 1,
	} {
		sum = float64(sum*r) + coefficient
	}
	return math.Ldexp(sum, int(k))
}

package chart

import (
	"math"
	"strconv"
)

// An Axis shows the values from Min to Max, which must be greater.
type Axis struct {
	Label    string
	Min, Max float64
}

// fraction returns how far along the axis a value lies, clamped to the range from 0 to 1.
func (a Axis) fraction(value float64) float64 { return min(max((value-a.Min)/(a.Max-a.Min), 0), 1) }

// RoundUp returns the least number that is no less than a positive x, and is 1,
// 2 or 5 times a power of ten.
func RoundUp(x float64) float64 {
	for power := -300; power < 300; power++ {
		for _, digit := range [...]float64{1, 2, 5} {
			if round := digit * math.Pow10(power); round >= x*(1-1e-9) {
				return roundDecimal(round)
			}
		}
	}
	return x
}

// roundDecimal drops the rounding error from a short decimal.
func roundDecimal(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 12, 64), 64)
	return x
}

// ticks returns round values that cut the axis into at most so many parts.
func (a Axis) ticks(parts float64) (values []float64) {
	step := RoundUp((a.Max - a.Min) / parts)
	first := math.Ceil(a.Min/step - 1e-9)
	for i := 0.0; i <= parts && first+i <= a.Max/step+1e-9; i++ {
		values = append(values, roundDecimal((first+i)*step))
	}
	return values
}

func tickText(value float64) string {
	if size := math.Abs(value); size != 0 && (size < 1e-4 || size >= 1e7) {
		return strconv.FormatFloat(value, 'g', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// Package num keeps arithmetic exact, or else the same on every CPU. It reads and
// writes numbers without rounding them.
package num

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/input"
)

// Limits that keep exact arithmetic quick, and every number within a float64's range.
const (
	maxLength   = 300
	maxExponent = 60
	// maxBits bounds a numerator or denominator, so that String's result can be read back.
	maxBits = 200
)

// Parse reads an integer, a decimal with an optional exponent, or a fraction.
// Leading zeros do not make a number octal.
func Parse(text string) (*big.Rat, error) {
	s := strings.ReplaceAll(strings.TrimSpace(text), "\u2212", "-") // the typeset minus
	if len(s) > maxLength {
		return nil, input.Errorf("the number %s is past the limit of %d characters", input.Quote(text), maxLength)
	}
	r, err := fraction(s, text)
	if err == nil && max(r.Num().BitLen(), r.Denom().BitLen()) > maxBits {
		return nil, input.Errorf("the number %s is past the limit of about 60 digits", input.Quote(text))
	}
	return r, err
}

func fraction(s, text string) (*big.Rat, error) {
	top, bottom, isFraction := strings.Cut(s, "/")
	r, err := decimal(top, text)
	if err != nil || !isFraction {
		return r, err
	}
	d, err := decimal(bottom, text)
	if err != nil {
		return nil, err
	}
	if d.Sign() == 0 {
		return nil, input.Errorf("%s divides by zero", input.Quote(text))
	}
	return r.Quo(r, d), nil
}

func decimal(s, whole string) (*big.Rat, error) {
	s = strings.ToLower(strings.TrimSpace(s))
	// big.Rat would also take hexadecimal, underscores and endless exponents.
	if strings.Trim(s, "0123456789+-.e") == "" {
		if _, exponent, ok := strings.Cut(s, "e"); ok {
			if e, _ := strconv.Atoi(exponent); e < -maxExponent || e > maxExponent {
				return nil, input.Errorf("the exponent of %s is past the limit of %d", input.Quote(whole), maxExponent)
			}
		}
		if r, ok := new(big.Rat).SetString(s); ok {
			return r, nil
		}
	}
	if strings.Contains(s, ",") && strings.Trim(s, "0123456789+-.,") == "" {
		if strings.Count(s, ",") == 1 && !strings.Contains(s, ".") {
			return nil, input.Errorf("%s has a comma; write a decimal with a point, as in %s, and no thousands separator",
				input.Quote(whole), strings.Replace(s, ",", ".", 1))
		}
		return nil, input.Errorf("%s has commas; write one number, with no thousands separator", input.Quote(whole))
	}
	return nil, input.Errorf("%s is not a number; write one like 3, 1.85 or 2/3", input.Quote(whole))
}

// ParseInt reads a whole number from least to most, in any form that Parse takes.
func ParseInt(text string, least, most int) (int, error) {
	r, err := Parse(text)
	// In much of the world 10.000 is ten thousand.
	if err != nil || !r.IsInt() || strings.HasSuffix(strings.TrimSpace(text), ".000") {
		return 0, input.Errorf("%s is not a whole number; write one from %d to %d, in digits alone", input.Quote(text), least, most)
	}
	switch n := r.Num(); {
	case n.Cmp(big.NewInt(int64(least))) < 0:
		return 0, input.Errorf("%s is too small; the least is %d", n, least)
	case n.Cmp(big.NewInt(int64(most))) > 0:
		return 0, input.Errorf("%s is past the limit of %d", n, most)
	default:
		return int(n.Int64()), nil
	}
}

// ParseProbability reads a number from 0 to 1.
func ParseProbability(text string) (*big.Rat, error) {
	r, err := Parse(text)
	if err == nil && !IsProbability(r) {
		return nil, input.Errorf("%s is not a probability; write one from 0 to 1, such as 0.05 or 2/3", input.Quote(text))
	}
	return r, err
}

// IsProbability reports whether r is from 0 to 1.
func IsProbability(r *big.Rat) bool { return r.Sign() >= 0 && r.Num().Cmp(r.Denom()) <= 0 }

// CheckSum refuses probabilities that do not sum to exactly 1.
func CheckSum(probabilities []*big.Rat) error {
	sum := new(big.Rat)
	for _, p := range probabilities {
		sum.Add(sum, p)
	}
	if sum.Cmp(big.NewRat(1, 1)) != 0 {
		return input.Errorf("the probabilities sum to %s; make them sum to exactly 1 (fractions such as 1/3 are exact)", String(sum))
	}
	return nil
}

// String writes r as a decimal if that is exact, else as a fraction.
func String(r *big.Rat) string {
	if digits, ok := r.FloatPrec(); ok {
		return r.FloatString(digits)
	}
	return r.RatString()
}

// Float returns the float64 nearest to r.
func Float(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

// LCM sets z to the least common multiple of z and n, both positive, and returns z.
func LCM(z, n *big.Int) *big.Int {
	factor := new(big.Int).GCD(nil, nil, z, n)
	return z.Mul(z, factor.Quo(n, factor))
}

// Whole returns whole numbers in the same proportions as the given ones.
func Whole(numbers []*big.Rat) []*big.Int {
	unit := big.NewInt(1)
	for _, r := range numbers {
		LCM(unit, r.Denom())
	}
	whole := make([]*big.Int, len(numbers))
	for i, r := range numbers {
		whole[i] = Scale(r, unit)
	}
	return whole
}

// Scale returns r times unit, which is a multiple of r's denominator.
func Scale(r *big.Rat, unit *big.Int) *big.Int {
	n := new(big.Int).Quo(unit, r.Denom())
	return n.Mul(n, r.Num())
}

// List writes numbers exactly, with commas between.
func List(numbers []*big.Rat) string {
	texts := make([]string, len(numbers))
	for i, r := range numbers {
		texts[i] = String(r)
	}
	return strings.Join(texts, ",")
}

package num_test

import (
	"math"
	"testing"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
)

func TestExpIsAccurate(t *testing.T) {
	s := random.NewSeed(1).Stream()
	for range 100_000 {
		x := (s.Float64() - 0.5) * 1400 / math.Pow(10, float64(s.IntN(5)))
		if got, want := num.Exp(x), math.Exp(x); math.Abs(got-want) > want*0x1p-50 {
			t.Fatalf("Exp(%v) = %v, want %v", x, got, want)
		}
	}
	if num.Exp(0) != 1 || num.Exp(math.Inf(-1)) != 0 || !math.IsInf(num.Exp(800), 1) {
		t.Error("the extremes are wrong")
	}
}

//go:build amd64 || arm64

package kernel

import (
	"math/big"
	"testing"

	"github.com/agon/agon/spatial/internal/shape"
)

// Interpreting AVX2, which most CPUs also run, checks the interpreter.
func TestInterpretedAssemblyAgrees(t *testing.T) {
	kernels := []*Routines{interpreted("AVX2", shape.AVX2()), interpreted("AVX512", shape.AVX512())}
	rules := append(variants(),
		Rule{Payoffs: classic(big.NewRat(37, 20)), Wrap: true},
		Rule{Payoffs: classic(big.NewRat(3, 2))},
		Rule{Payoffs: classic(big.NewRat(1, 1)), VonNeumann: true, Wrap: true},
	)
	for i, rule := range rules {
		// At 512 tiles, only the first has whole bricks.
		for _, size := range [][2]int{{160, 128}, {77, 90}, {3 + i, 2 + 5*i}} {
			agreeOn(t, kernels, scatter(size[0], size[1], uint64(i)), rule, 1, 2)
		}
	}
}

package kernel

import (
	"context"
	"flag"
	"fmt"
	"math/big"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/bitmap"
)

func TestMain(m *testing.M) {
	// Defaults, which -rapid.seed and -rapid.checks still override.
	flag.Set("rapid.seed", "1992")
	flag.Set("rapid.checks", "400")
	os.Exit(m.Run())
}

// available returns the routines that this CPU can run.
func available() []*Routines {
	return slices.DeleteFunc([]*Routines{Portable(), AVX2(), AVX512()}, func(r *Routines) bool { return r == nil })
}

// scatter returns a bitmap whose share of cooperators changes from patch to
// patch, so that one lattice meets both the lowest payoffs and the highest.
func scatter(width, height int, seed uint64) *bitmap.Bitmap {
	b, stream := bitmap.New(width, height), random.NewSeed(seed).Stream()
	var shares [7]float64
	for i := range shares {
		shares[i] = stream.Float64()*1.1 - 0.05
	}
	for y := range height {
		for x := range width {
			b.Set(x, y, stream.Float64() < shares[(x/9+y/8*3)%len(shares)])
		}
	}
	return b
}

// agree steps every kernel that this CPU can run beside the literal loops.
func agree(t rapid.TB, start *bitmap.Bitmap, rule Rule, workers, steps int) {
	agreeOn(t, available(), start, rule, workers, steps)
}

func agreeOn(t rapid.TB, kernels []*Routines, start *bitmap.Bitmap, rule Rule, workers, steps int) {
	ctx := context.Background()
	oracle := NewLiteral(start, rule)
	var engines []Engine
	for _, do := range kernels {
		e, err := newSliced(ctx, start, rule, do, newTiling(do.shape, start.Width, start.Height, rule.Wrap), workers)
		if err != nil {
			t.Fatal(err)
		}
		defer e.Stop()
		engines = append(engines, e)
	}
	for step := range int64(steps) {
		want, _ := oracle.Step(ctx, step)
		for _, e := range engines {
			fail := func(format string, args ...any) {
				t.Fatalf("%d lanes, %d x %d, %+v, step %d: %s", e.(*slicedEngine).shape.Lanes, start.Width, start.Height, rule, step, fmt.Sprintf(format, args...))
			}
			if got, err := e.Step(ctx, step); got != want || err != nil {
				fail("%d cooperators, %v; want %d", got, err, want)
			}
			if !slices.Equal(e.Current().Clone().Words, oracle.Current().Clone().Words) {
				fail("the lattices differ")
			}
			if got, want := e.Changes(), oracle.Changes(); got != want {
				fail("%d changes; want %d", got, want)
			}
			for i := range max(start.Width, start.Height) {
				if x, y := i%start.Width, i%start.Height; e.Previous().At(x, y) != oracle.Previous().At(x, y) {
					fail("the previous lattices differ at (%d, %d)", x, y)
				}
			}
		}
	}
}

func TestKernelsAgreeOnRandomRuns(t *testing.T) {
	bs := temptations()
	rapid.Check(t, func(t *rapid.T) {
		// rapid favours small numbers, and a seed spreads the long side out.
		seed := rapid.Uint64().Draw(t, "seed")
		height := rapid.IntRange(1, 200).Draw(t, "side")
		width := 1 + random.NewSeed(seed).Stream().IntN(rapid.SampledFrom([]int{70, 600, 20000}).Draw(t, "cells")/height+3)
		if rapid.Bool().Draw(t, "tall") {
			width, height = height, width
		}
		agree(t, scatter(width, height, seed), drawRule(t, bs), rapid.IntRange(1, 5).Draw(t, "workers"), 3)
	})
}

func TestKernelsAgreeOnEveryTemptation(t *testing.T) {
	for i, b := range temptations() {
		for _, ties := range []Ties{First, Stay, Random} {
			agree(t, scatter(47, 41, uint64(i)), Rule{Payoffs: classic(b), Wrap: i%2 == 0, Ties: ties}, 1, 1)
			agree(t, scatter(1, 1, uint64(i)), Rule{Payoffs: classic(b), Ties: ties}, 1, 1)
		}
	}
}

// Moore's block has so many orderings that only AGON_TEST_LONG=1 tries them all.
func TestKernelsAgreeOnEveryOrdering(t *testing.T) {
	for _, size := range []int{5, 9} {
		start, every := scatter(27, 12, 5), 1
		if size == 9 && !testutil.IsLong() {
			every = 61
		}
		for i, payoffs := range orderings(size, every) {
			agree(t, start, Rule{Payoffs: payoffs, VonNeumann: size == 5, Wrap: i%2 == 0, Ties: Ties(i % 3)}, 1, 1)
		}
	}
}

func TestKernelsAgreeOnTinyLattices(t *testing.T) {
	for width := 1; width <= 9; width++ {
		for height := 1; height <= 9; height++ {
			for i, b := range []*big.Rat{big.NewRat(1, 2), big.NewRat(1, 1), big.NewRat(3, 2), big.NewRat(37, 20)} {
				for _, wrap := range []bool{false, true} {
					agree(t, scatter(width, height, uint64(width*height+i)), Rule{Payoffs: classic(b), Wrap: wrap, Ties: Ties(width % 3)}, 1, 2)
				}
			}
			for i, rule := range variants() {
				rule.Ties = Ties((height + i) % 3)
				agree(t, scatter(width, height, uint64(width*height+i)), rule, 1, 1)
			}
		}
	}
}

// These have tiles of several bricks and bands even at 512 tiles.
func TestKernelsAgreeOnLargeLattices(t *testing.T) {
	for i, size := range [][2]int{{512, 256}, {401, 433}, {40000, 3}, {2, 40000}, {1000, 137}, {233, 601}} {
		start := scatter(size[0], size[1], uint64(i))
		agree(t, start, Rule{Payoffs: classic(big.NewRat(3, 2)), Wrap: i%2 == 0, Ties: Ties(i % 3)}, 1+i%4, 2)
		agree(t, start, Rule{Payoffs: classic(big.NewRat(37, 20)), Wrap: i%2 == 1}, 1+i%3, 2)
		agree(t, start, variants()[i], 1+i%4, 1)
	}
}

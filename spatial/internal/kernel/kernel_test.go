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

	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/bitmap"
)

func TestMain(m *testing.M) {
	// Defaults, which -rapid.seed and -rapid.checks still override.
	flag.Set("rapid.seed", "1992")
	flag.Set("rapid.checks", "300")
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

// agree steps every kernel beside the literal loops.
func agree(t rapid.TB, start *bitmap.Bitmap, rule Rule, workers, steps int) {
	ctx := context.Background()
	oracle := NewLiteral(start, rule)
	var engines []Engine
	for _, do := range available() {
		e, err := newSliced(ctx, start, rule, do, newTiling(do.shape, start.Width, start.Height, rule.Wrap), workers)
		if err != nil {
			t.Fatal(err)
		}
		defer e.Rest()
		engines = append(engines, e)
	}
	for step := range int64(steps) {
		want, _ := oracle.Step(ctx, step)
		for _, e := range engines {
			name := fmt.Sprintf("%d lanes, %d x %d, b = %v, wrap = %v, ties = %d, step %d",
				e.(*sliced).shape.Lanes, start.Width, start.Height, rule.B, rule.Wrap, rule.Ties, step)
			if got, err := e.Step(ctx, step); got != want || err != nil {
				t.Fatalf("%s: %d cooperators, %v; want %d", name, got, err, want)
			}
			if !slices.Equal(e.Current().Clone().Words, oracle.Current().Clone().Words) {
				t.Fatalf("%s: the lattices differ", name)
			}
			if got, want := e.Changes(), oracle.Changes(); got != want {
				t.Fatalf("%s: %d changes; want %d", name, got, want)
			}
			for i := range max(start.Width, start.Height) {
				if x, y := i%start.Width, i%start.Height; e.Previous().At(x, y) != oracle.Previous().At(x, y) {
					t.Fatalf("%s: the previous lattices differ at (%d, %d)", name, x, y)
				}
			}
		}
	}
}

// orderings returns every b at which payoffs tie, one b between each two of
// those, and one beyond each end.
func orderings() []*big.Rat {
	ties := []*big.Rat{new(big.Rat)}
	for c := range int64(9) {
		for d := range int64(8) {
			ties = append(ties, big.NewRat(c+1, d+1))
		}
	}
	slices.SortFunc(ties, (*big.Rat).Cmp)
	ties = slices.CompactFunc(ties, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	all := append(slices.Clone(ties), new(big.Rat).SetFloat64(1e60))
	for i := range ties[1:] {
		sum := new(big.Rat).Add(ties[i], ties[i+1])
		all = append(all, sum.Mul(sum, big.NewRat(1, 2)))
	}
	return all
}

func drawRule(t *rapid.T, bs []*big.Rat) Rule {
	return Rule{
		B:     rapid.SampledFrom(bs).Draw(t, "b"),
		Wrap:  rapid.Bool().Draw(t, "wrap"),
		Ties:  Ties(rapid.IntRange(0, 2).Draw(t, "ties")),
		Draws: *random.NewSeed(rapid.Uint64().Draw(t, "draws")).Stream(),
	}
}

func TestKernelsAgreeOnRandomRuns(t *testing.T) {
	bs := append([]*big.Rat{big.NewRat(37, 20), big.NewRat(3, 2), big.NewRat(2, 1)}, orderings()...)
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

func TestKernelsAgreeOnEveryOrdering(t *testing.T) {
	for i, b := range orderings() {
		for _, ties := range []Ties{First, Stay, Random} {
			agree(t, scatter(67, 61, uint64(i)), Rule{B: b, Wrap: i%2 == 0, Ties: ties}, 1, 1)
			agree(t, scatter(1, 1, uint64(i)), Rule{B: b, Ties: ties}, 1, 1)
		}
	}
}

func TestKernelsAgreeOnTinyLattices(t *testing.T) {
	for width := 1; width <= 9; width++ {
		for height := 1; height <= 9; height++ {
			for i, b := range []*big.Rat{big.NewRat(1, 2), big.NewRat(1, 1), big.NewRat(3, 2), big.NewRat(37, 20)} {
				for _, wrap := range []bool{false, true} {
					agree(t, scatter(width, height, uint64(width*height+i)), Rule{B: b, Wrap: wrap, Ties: Ties(width % 3)}, 1, 2)
				}
			}
		}
	}
}

// These have tiles of several bricks and bands even at 512 tiles.
func TestKernelsAgreeOnLargeLattices(t *testing.T) {
	for i, size := range [][2]int{{512, 256}, {401, 433}, {40000, 3}, {2, 40000}, {1000, 137}, {233, 601}} {
		start := scatter(size[0], size[1], uint64(i))
		agree(t, start, Rule{B: big.NewRat(3, 2), Wrap: i%2 == 0, Ties: Ties(i % 3)}, 1+i%4, 2)
		agree(t, start, Rule{B: big.NewRat(37, 20), Wrap: i%2 == 1}, 1+i%3, 2)
	}
}

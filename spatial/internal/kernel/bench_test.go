package kernel

import (
	"testing"

	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/bitmap"
)

const benchSide = 1024

// eachKernel runs a benchmark on an engine of each kind, one step from a random start.
func eachKernel(b *testing.B, rule Rule, run func(b *testing.B, e Engine)) {
	start := bitmap.New(benchSide, benchSide)
	start.Fill(random.NewSeed(1).Stream().Uint64)
	for i, do := range append([]*Routines{nil}, available()...) {
		b.Run([]string{"literal", "portable", "avx2", "avx512"}[i], func(b *testing.B) {
			e := NewLiteral(start, rule)
			if do != nil {
				e, _ = NewSliced(b.Context(), start, rule, do, 1)
			}
			e.Step(b.Context(), 0)
			run(b, e)
			b.ReportMetric(benchSide*benchSide*float64(b.N)/b.Elapsed().Seconds(), "cells/s")
		})
	}
}

func BenchmarkGames(b *testing.B) {
	for _, c := range []struct {
		name string
		rule Rule
	}{
		{"classic", Rule{Payoffs: game(100, 0, 185, 0), Wrap: true}},
		{"no-self", Rule{Payoffs: game(100, 0, 162, 0), Wrap: true, NoSelf: true}},
		{"von-neumann", Rule{Payoffs: game(100, 0, 180, 0), Wrap: true, VonNeumann: true}},
		{"dilemma", Rule{Payoffs: game(100, -11, 137, 0), Wrap: true}},
		{"snowdrift", Rule{Payoffs: game(100, 39, 161, 0), Wrap: true, NoSelf: true}},
		{"stag-hunt", Rule{Payoffs: game(100, -53, 61, 0), Wrap: true, NoSelf: true}},
		{"ties", Rule{Payoffs: game(100, 0, 100, 0), Wrap: true}},
		{"falling", Rule{Payoffs: game(100, 153, 211, 0), Wrap: true, NoSelf: true}},
		{"fixed-snowdrift", Rule{Payoffs: game(100, 39, 161, 0), NoSelf: true}},
		{"fixed-stag-hunt", Rule{Payoffs: game(100, -53, 61, 0), NoSelf: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			eachKernel(b, c.rule, func(b *testing.B, e Engine) {
				for step := int64(1); b.Loop(); step++ {
					e.Step(b.Context(), step)
				}
			})
		})
	}
}

func BenchmarkChanges(b *testing.B) {
	eachKernel(b, Rule{Payoffs: game(100, 0, 185, 0)}, func(b *testing.B, e Engine) {
		for b.Loop() {
			e.Changes()
		}
	})
}

func BenchmarkClone(b *testing.B) {
	eachKernel(b, Rule{Payoffs: game(100, 0, 185, 0)}, func(b *testing.B, e Engine) {
		for b.Loop() {
			e.Current().Clone()
		}
	})
}

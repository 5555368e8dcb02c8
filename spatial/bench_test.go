package spatial_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func benchmarkSteps(b *testing.B, side int, model spatial.Model, options spatial.Options) {
	start, err := spatial.Random(b.Context(), side, side, big.NewRat(1, 10), random.NewSeed(1))
	if err != nil {
		b.Fatal(err)
	}
	s, err := spatial.NewSimulation(b.Context(), start, model, options)
	if err != nil {
		b.Skip(err)
	}
	b.ResetTimer()
	if err := s.Run(b.Context(), int64(b.N), func(spatial.Census) error { return nil }); err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(side*side)*float64(b.N)/b.Elapsed().Seconds(), "updates/s")
}

func BenchmarkKernel(b *testing.B) {
	chaos, tie := big.NewRat(37, 20), big.NewRat(3, 2)
	for _, kernel := range []spatial.Kernel{spatial.KernelLiteral, spatial.KernelPortable, spatial.KernelAVX2, spatial.KernelAVX512} {
		for _, c := range []struct {
			name  string
			side  int
			model spatial.Model
		}{
			{"1024", 1024, spatial.Model{B: chaos}},
			{"1000", 1000, spatial.Model{B: chaos}},
			{"60", 60, spatial.Model{B: chaos}},
			{"fixed", 1024, spatial.Model{B: chaos, Edges: spatial.EdgesFixed}},
			{"first", 1024, spatial.Model{B: tie}},
			{"stay", 1024, spatial.Model{B: tie, Ties: spatial.TiesStay}},
			{"random", 1024, spatial.Model{B: tie, Ties: spatial.TiesRandom}},
		} {
			b.Run(kernel.String()+"/"+c.name, func(b *testing.B) {
				benchmarkSteps(b, c.side, c.model, spatial.Options{Kernel: kernel, Threads: 1})
			})
		}
	}
}

func BenchmarkThreads(b *testing.B) {
	for _, side := range []int{1536, 4096, 16384} {
		for _, threads := range []int{1, 2} {
			b.Run(fmt.Sprintf("%d/%d", side, threads), func(b *testing.B) {
				benchmarkSteps(b, side, spatial.Model{B: big.NewRat(37, 20)}, spatial.Options{Threads: threads})
			})
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		start, _ := spatial.Random(b.Context(), 4096, 4096, big.NewRat(1, 10), random.NewSeed(1))
		if _, err := spatial.NewSimulation(b.Context(), start, spatial.Model{B: big.NewRat(37, 20)}, spatial.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}

package spatial_test

import (
	"fmt"
	"math/big"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func benchmarkSteps(b *testing.B, side int, model spatial.Model, options spatial.Options) {
	s, err := spatial.NewSimulation(b.Context(), tenthDefect(side, side), model, options)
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
		testutil.Must(spatial.NewSimulation(b.Context(), tenthDefect(4096, 4096), spatial.Model{B: big.NewRat(37, 20)}, spatial.Options{}))
	}
}

// BenchmarkModels times the first steps from an even mix, when most is happening.
func BenchmarkModels(b *testing.B) {
	const side, steps = 512, 20
	fermi, weak := spatial.Fermi(rat("0.1")), rat("0.01")
	graph := func(kind spatial.GraphKind, nodes int) *spatial.Graph {
		return testutil.Must(spatial.GraphPlan{Kind: kind, Nodes: nodes, Degree: 4, Rewire: rat("0.1")}.Build(b.Context(), random.NewSeed(1)))
	}
	cyclic := matrix("0 -1 1", "1 0 -1", "-1 1 0")
	four := spatial.NeighborsVonNeumann
	for _, c := range []struct {
		name  string
		model spatial.Model
	}{
		{"fermi", spatial.Model{Neighbors: four, Rule: fermi}},
		{"fermi-moore", spatial.Model{Rule: fermi}},
		{"fermi-mutation", spatial.Model{Neighbors: four, Rule: fermi, Mutation: rat("0.001")}},
		{"proportional", spatial.Model{Neighbors: four, Rule: spatial.Proportional()}},
		{"best-hex", spatial.Model{Neighbors: spatial.NeighborsHex}},
		{"death-birth", spatial.Model{Neighbors: four, Rule: spatial.DeathBirth(weak)}},
		{"birth-death", spatial.Model{Neighbors: four, Rule: spatial.BirthDeath(weak)}},
		{"public-goods", spatial.Model{Neighbors: four, Rule: spatial.Fermi(rat("0.5")), Game: testutil.Must(spatial.PublicGoods(rat("4.5")))}},
		{"cyclic-fermi", spatial.Model{Neighbors: four, Rule: fermi, Game: cyclic}},
		{"cyclic-best", spatial.Model{Game: cyclic}},
		{"small-world", spatial.Model{Graph: graph(spatial.GraphSmallWorld, side*side), Rule: fermi}},
		{"scale-free", spatial.Model{Graph: graph(spatial.GraphScaleFree, side*side), Rule: spatial.Proportional(), NoSelf: true}},
		{"outside", spatial.Model{Neighbors: four, Rule: custom{fermi}}},
	} {
		for update := range spatial.Update(2) {
			model := c.model
			model.B, model.Update = rat("1.4"), update
			if model.Check() != nil {
				continue
			}
			b.Run(c.name+"/"+update.String(), func(b *testing.B) {
				start := evenMix(model, side, side, 1)
				for b.Loop() {
					s := testutil.Must(spatial.NewSimulation(b.Context(), start, model, spatial.Options{Threads: 1}))
					if err := s.Run(b.Context(), steps, nil); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(side*side*steps*float64(b.N)/b.Elapsed().Seconds(), "updates/s")
			})
		}
	}
}

func BenchmarkFixation(b *testing.B) {
	f := donation("4.26")
	f.Trials = int64(b.N)
	testutil.Must(f.Run(b.Context(), spatial.Options{Threads: 1}, nil))
}

func BenchmarkObservables(b *testing.B) {
	s := testutil.Must(spatial.NewSimulation(b.Context(), tenthDefect(1000, 1000), spatial.Model{B: rat("1.85")}, spatial.Options{}))
	s.Run(b.Context(), 100, nil)
	for name, observe := range map[string]func(){
		"payoff": func() { s.MeanPayoff() }, "clusters": func() { s.Clusters() }, "checkpoint": func() { s.Checkpoint(nil) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				observe()
			}
		})
	}
}

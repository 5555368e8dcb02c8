package spatial_test

import (
	"context"
	"io"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func rat(text string) *big.Rat { return testutil.Must(num.Parse(text)) }

func matrix(rows ...string) *spatial.Game {
	payoffs := make([][]*big.Rat, len(rows))
	for i, row := range rows {
		for _, text := range strings.Fields(row) {
			payoffs[i] = append(payoffs[i], rat(text))
		}
	}
	return testutil.Must(spatial.NewGame(payoffs))
}

// evenMix returns a random start for the model. With a graph, the size is the graph's.
func evenMix(m spatial.Model, width, height int, seed uint64) *spatial.Lattice {
	if m.Graph != nil {
		width, height = m.Graph.Nodes(), 1
	}
	return testutil.Must(spatial.Mixed(context.Background(), width, height, slices.Repeat([]*big.Rat{rat("1")}, m.Strategies()), random.NewSeed(seed)))
}

// A custom hides that a rule is built in, and that it only imitates.
type custom struct{ spatial.Rule }

// donation is the experiment of Ohtsuki and others (2006), at a cost of 1.
func donation(benefit string) spatial.Fixation {
	net := new(big.Rat).Sub(rat(benefit), rat("1"))
	return spatial.Fixation{
		Model: spatial.Model{
			Game: matrix(net.String()+" -1", benefit+" 0"), Neighbors: spatial.NeighborsVonNeumann, NoSelf: true,
			Update: spatial.UpdateAsync, Rule: spatial.DeathBirth(rat("0.01")),
		},
		Width: 10, Height: 10, Resident: spatial.Defect, Mutant: spatial.Cooperate, MaxSteps: 1e6,
	}
}

func pattern(name string) *spatial.Lattice {
	patterns := spatial.Patterns()
	return patterns[slices.IndexFunc(patterns, func(p spatial.Pattern) bool { return p.Name == name })].Lattice
}

// rows returns a lattice on one line.
func rows(l *spatial.Lattice) string {
	return strings.Join(strings.Fields(written(l.WriteText)), " ")
}

func tenthDefect(width, height int) *spatial.Lattice {
	return testutil.Must(spatial.Random(context.Background(), width, height, big.NewRat(1, 10), random.NewSeed(1)))
}

func eachKernel(t *testing.T, test func(*testing.T, spatial.Options)) {
	for i, name := range spatial.KernelAuto.Names() {
		t.Run(name, func(t *testing.T) {
			if !spatial.Kernel(i).Available() {
				t.Skip("this CPU cannot run it")
			}
			test(t, spatial.Options{Kernel: spatial.Kernel(i)})
		})
	}
}

// run returns the simulation, and its cooperators at each step from 0.
func run(t *testing.T, start *spatial.Lattice, model spatial.Model, options spatial.Options, steps int64) (*spatial.Simulation, []int64) {
	t.Helper()
	s := testutil.Must(spatial.NewSimulation(t.Context(), start, model, options))
	counts := []int64{s.Census().Cooperators}
	err := s.Run(t.Context(), steps, func(c spatial.Census) error {
		if c.Step != int64(len(counts)) {
			t.Fatalf("step %d came after step %d", c.Step, len(counts)-1)
		}
		counts = append(counts, c.Cooperators)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return s, counts
}

func wantBadInput(t *testing.T, err error, want string) {
	t.Helper()
	if !input.IsBad(err) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want bad input with %q", err, want)
	}
}

func parse(text string) *spatial.Lattice {
	return testutil.Must(spatial.ParsePattern("p", []byte(text)))
}

func written(write func(io.Writer) error) string {
	var text strings.Builder
	if err := write(&text); err != nil {
		panic(err)
	}
	return text.String()
}

package spatial_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// A trial is a model and a start, drawn at random but for its rule and its kind of neighbours.
type trial struct {
	model   spatial.Model
	synergy *big.Rat
	start   *spatial.Lattice
	seed    random.Seed
}

func oneOf[T any](r *rand.Rand, values ...T) T { return values[r.IntN(len(values))] }

// eachTrial tries every rule on every kind of lattice and graph, so many times, on about that many cells.
func eachTrial(t *testing.T, times int, cells func(*rand.Rand) int, test func(*testing.T, trial)) {
	for rule, ruleName := range []string{"best", "fermi", "proportional", "death-birth", "birth-death"} {
		for kind, kindName := range slices.Concat(spatial.NeighborsMoore.Names(), spatial.GraphRing.Names(), []string{"edges"}) {
			t.Run(ruleName+"/"+kindName, func(t *testing.T) {
				r := rand.New(rand.NewPCG(uint64(rule), uint64(kind)))
				for i := 0; i < times; {
					if c := drawTrial(r, rule, kind, cells(r)); c.model.Check() == nil {
						test(t, c)
						if t.Failed() {
							t.Fatalf("in trial %d: %+v", i, c.model)
						}
						i++
					}
				}
			})
		}
	}
}

func drawTrial(r *rand.Rand, rule, kind, cells int) (c trial) {
	selection := rat(oneOf(r, "0", "0.01", "0.25", "1"))
	c.seed, c.model = random.NewSeed(r.Uint64()), spatial.Model{
		Rule: []spatial.Rule{
			spatial.Best(), spatial.Fermi(rat(oneOf(r, "0", "0.1", "2"))), spatial.Proportional(),
			spatial.DeathBirth(selection), spatial.BirthDeath(selection),
		}[rule],
		Ties: spatial.Ties(r.IntN(3)), Update: spatial.Update(r.IntN(2)), NoSelf: r.IntN(2) == 0, Average: r.IntN(3) == 0,
		Mutation: oneOf(r, nil, nil, nil, nil, rat("0.02"), rat("1")),
	}
	m, width := &c.model, 1+r.IntN(2*int(math.Sqrt(float64(cells))))
	switch nodes := max(6, cells&^1); {
	case kind < 3:
		m.Neighbors, m.Edges = spatial.Neighborhood(kind), spatial.Edges(r.IntN(2))
	case kind < 7:
		plan := spatial.GraphPlan{Kind: spatial.GraphKind(kind - 3), Nodes: nodes, Degree: oneOf(r, 2, 4), Rewire: rat("0.3")}
		m.Graph = testutil.Must(plan.Build(context.Background(), c.seed))
	default: // with a hub, and some nodes alone
		edges := make([][2]int, nodes)
		for k := range edges {
			edges[k] = [2]int{oneOf(r, 0, r.IntN(nodes), r.IntN(nodes)), r.IntN(nodes)}
		}
		m.Graph = testutil.Must(spatial.NewGraph(nodes, edges))
	}
	// Few values make many ties. The long ones differ by less than any rounding.
	values := oneOf(r, []string{"0", "1", "2", "3/2"}, []string{"-1", "0", "1", "-1/3"}, []string{"0", "1/3", "1", "1.0000000000000000000000001"})
	rows := make([]string, oneOf(r, 2, 2, 3, 5))
	for i := range len(rows) * len(rows) {
		rows[i%len(rows)] += " " + oneOf(r, values...)
	}
	m.Game = matrix(rows...)
	if r.IntN(4) == 0 {
		c.synergy = rat(oneOf(r, "0", "3", "4.5", "30"))
		m.Game = testutil.Must(spatial.PublicGoods(c.synergy))
	}
	c.start = evenMix(*m, width, max(1, cells/width), r.Uint64())
	return c
}

func few(r *rand.Rand) int { return 1 + r.IntN(24) }

func (c trial) simulation(t *testing.T, kernel spatial.Kernel) *spatial.Simulation {
	return testutil.Must(spatial.NewSimulation(t.Context(), c.start, c.model, spatial.Options{Seed: c.seed, Kernel: kernel}))
}

// observations returns all that is cheap to see of a simulation.
func observations(s *spatial.Simulation) []any {
	step, absorbed := s.Absorbed()
	return []any{s.Census(), s.Counts(), s.Changes(), step, absorbed, s.Current().Lattice(), s.Previous().Lattice()}
}

func TestFastPathsMatchThePlainTwin(t *testing.T) {
	cells := func(r *rand.Rand) int { return oneOf(r, few(r), few(r), few(r), 40, 40, 40, 40, 300) }
	eachTrial(t, 12, cells, matchTwin)
	// Past 1024 cells, a lattice works out its neighbours in place of listing them.
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 36 {
		if c := drawTrial(r, i%4, i%3, 1100); c.model.Check() == nil {
			matchTwin(t, c)
		}
	}
}

func matchTwin(t *testing.T, c trial) {
	plain, fast := c.simulation(t, spatial.KernelLiteral), c.simulation(t, spatial.KernelAuto)
	for step := range 3 {
		if err := errors.Join(plain.Run(t.Context(), 1, nil), fast.Run(t.Context(), 1, nil)); err != nil {
			t.Fatal(err)
		}
		if want, got := observations(plain), observations(fast); !reflect.DeepEqual(got, want) {
			t.Errorf("step %d: got %v, want %v", step+1, got, want)
		}
	}
}

// A sampler asks a rule many times about each cell, in the order of the cells, and changes nothing.
type sampler struct {
	spatial.Rule
	shares *[][]float64
}

const samples = 300

func (p sampler) Next(c spatial.Cell, draws *random.Stream) spatial.Strategy {
	shares := make([]float64, c.Strategies())
	for range samples {
		shares[p.Rule.Next(c, draws)] += 1.0 / samples
	}
	*p.shares = append(*p.shares, shares)
	return c.Strategy()
}

func TestRulesFollowTheirDefinitions(t *testing.T) {
	eachTrial(t, 5, few, func(t *testing.T, c trial) {
		d := define(c.model, c.synergy, c.start)
		var shares [][]float64
		c.model.Rule, c.model.Update, c.model.Mutation = sampler{c.model.Rule, &shares}, spatial.UpdateSync, nil
		if err := c.simulation(t, spatial.KernelAuto).Run(t.Context(), 1, nil); err != nil {
			t.Fatal(err)
		}
		for i := range d.strategy {
			for s, p := range d.law(i) {
				tolerance := 4.5*math.Sqrt(p*(1-p)/samples) + min(p, 1-p, 2.0/samples) + 1e-9
				if !(math.Abs(shares[i][s]-p) <= tolerance) {
					t.Errorf("cell %d took strategy %d in %.3f of its updates, want %.3f", i, s, shares[i][s], p)
				}
			}
		}
	})
}

func TestObservablesFollowTheirDefinitions(t *testing.T) {
	check := func(t *testing.T, c trial) {
		s := c.simulation(t, spatial.KernelAuto)
		if err := s.Run(t.Context(), 1, nil); err != nil {
			t.Fatal(err)
		}
		d := define(c.model, c.synergy, s.Current().Lattice())
		width, _ := c.start.Size()
		counts, changes, mean := make([]int64, c.model.Strategies()), int64(0), new(big.Rat)
		for i, strategy := range d.strategy {
			counts[strategy]++
			if strategy != c.start.At(i%width, i/width) {
				changes++
			}
			if got := s.Payoff(i%width, i/width); got.Cmp(d.payoff[i]) != 0 {
				t.Errorf("cell %d earns %v, want %v", i, got, d.payoff[i])
			}
			mean.Add(mean, d.payoff[i])
		}
		mean.Quo(mean, big.NewRat(int64(len(d.strategy)), 1))
		sizes := make([][]int64, len(counts))
		for strategy, list := range s.Clusters() {
			for _, size := range list {
				sizes[strategy] = append(sizes[strategy], slices.Repeat([]int64{size.Cells}, int(size.Clusters))...)
			}
		}
		if got, want := fmt.Sprint(s.Counts(), s.Changes(), s.MeanPayoff(), sizes), fmt.Sprint(counts, changes, mean, d.clusters()); got != want {
			t.Errorf("counts, changes, mean payoff and clusters:\n got %s\nwant %s", got, want)
		}
	}
	eachTrial(t, 3, few, check)
	r := rand.New(rand.NewPCG(2, 2))
	for i := range 9 {
		check(t, drawTrial(r, 0, i%3, 1100))
	}
}

func TestWhatIsAbsorbedCannotChange(t *testing.T) {
	mixed := 0
	eachTrial(t, 5, few, func(t *testing.T, c trial) {
		s, lastChange := c.simulation(t, spatial.KernelAuto), int64(0)
		s.Run(t.Context(), 30, func(census spatial.Census) error {
			if s.Changes() > 0 {
				lastChange = census.Step
			}
			return nil
		})
		step, absorbed := s.Absorbed()
		if !absorbed {
			if slices.Contains(s.Counts(), int64(len(define(c.model, c.synergy, c.start).strategy))) && c.model.Mutation == nil {
				t.Error("one strategy is left, and the run is not absorbed")
			}
			return
		}
		if c.model.Mutation != nil || step != lastChange || s.Census().Step != 30 {
			t.Errorf("absorbed at step %d of %d, and last changed at step %d", step, s.Census().Step, lastChange)
		}
		d := define(c.model, c.synergy, s.Current().Lattice())
		for i, strategy := range d.strategy {
			if p := d.law(i)[strategy]; p < 1-1e-12 {
				t.Errorf("absorbed, but cell %d stays with probability %v", i, p)
			}
		}
		if slices.Min(d.strategy) != slices.Max(d.strategy) {
			mixed++
		}
	})
	if mixed < 20 {
		t.Errorf("only %d runs froze with several strategies", mixed)
	}
}

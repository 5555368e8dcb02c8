package spatial_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/spatial"
)

func wantFixation(t *testing.T, f spatial.Fixation, want float64) {
	t.Helper()
	fates := testutil.Must(f.Run(t.Context(), spatial.Options{}, nil))
	got := float64(fates.Fixed) / float64(f.Trials)
	if fates.Trials() != f.Trials || fates.Undecided != 0 || math.Abs(got-want) > 3.5*math.Sqrt(want*(1-want)/float64(f.Trials)) {
		t.Errorf("%v: %+v gives %.4f, want %.4f", f.Model.Rule, fates, got, want)
	}
}

func TestNeutralMutantFixesOnceInN(t *testing.T) {
	for _, rule := range []spatial.Rule{spatial.Fermi(rat("0")), spatial.DeathBirth(rat("1")), spatial.BirthDeath(rat("1"))} {
		// With no payoffs at all, nobody has any fitness.
		model := spatial.Model{Game: matrix("0 0", "0 0"), Graph: build(spatial.GraphScaleFree, 8, 4, "0", 1), Update: spatial.UpdateAsync, Rule: rule}
		wantFixation(t, spatial.Fixation{Model: model, Mutant: 1, Trials: 8000, MaxSteps: 1e6}, 1.0/8)
	}
}

// On any regular graph, birth-death with constant fitness is the Moran process (Lieberman, Hauert and Nowak, 2005).
func TestIsothermalTheorem(t *testing.T) {
	for fitness, r := range map[string]float64{"1.5": 1.5, "8": 8} {
		model := spatial.Model{
			Game: matrix("1 1", fitness+" "+fitness), Graph: build(spatial.GraphRegular, 18, 3, "0", 1),
			Update: spatial.UpdateAsync, Rule: spatial.BirthDeath(rat("1")),
		}
		wantFixation(t, spatial.Fixation{Model: model, Mutant: 1, Trials: 3000, MaxSteps: 1e6}, (1-1/r)/(1-math.Pow(r, -18)))
	}
}

// solveFixation works out the chance that one defector takes over, from the definition and every state of a small graph.
func solveFixation(m spatial.Model) (chance float64) {
	nodes := m.Graph.Nodes()
	states := 1 << nodes
	chain, fixed := mat.NewDense(states, states, nil), mat.NewVecDense(states, nil)
	chain.Set(0, 0, 1)
	chain.Set(states-1, states-1, 1)
	fixed.SetVec(states-1, 1)
	for state := 1; state < states-1; state++ {
		d := define(m, nil, testutil.Must(spatial.NewLattice(nodes, 1, func(i, _ int) spatial.Strategy { return spatial.Strategy(state >> i & 1) })))
		for i, own := range d.strategy {
			rate := d.law(i)[1-own]
			if name, _ := d.rule(); name == "birth-death" {
				rate = 0
				for _, parent := range d.neighbours[i] {
					if d.strategy[parent] != own {
						rate += d.fitness(parent) / float64(len(d.neighbours[parent]))
					}
				}
			}
			chain.Set(state, state^1<<i, -rate)
			chain.Set(state, state, chain.At(state, state)+rate)
		}
	}
	if err := fixed.SolveVec(chain, fixed); err != nil {
		panic(err)
	}
	for i := range nodes {
		chance += fixed.AtVec(1<<i) / float64(nodes)
	}
	return chance
}

func TestFixationMatchesTheMarkovChain(t *testing.T) {
	kite := testutil.Must(spatial.NewGraph(5, [][2]int{{0, 1}, {0, 2}, {0, 3}, {1, 2}, {3, 4}}))
	for _, rule := range []spatial.Rule{
		spatial.Fermi(rat("2")), spatial.DeathBirth(rat("0.8")), spatial.BirthDeath(rat("0.1")), spatial.BirthDeath(rat("1")),
	} {
		model := spatial.Model{Game: matrix("1 0.2", "3 0.1"), Graph: kite, NoSelf: true, Update: spatial.UpdateAsync, Rule: rule}
		wantFixation(t, spatial.Fixation{Model: model, Mutant: 1, Trials: 15000, MaxSteps: 1e6}, solveFixation(model))
	}
}

func TestTrialsDependOnlyOnTheirNumbers(t *testing.T) {
	f := donation("6")
	f.Width, f.Height, f.Trials = 5, 4, 3500 // two batches
	var seen []spatial.Fates
	want := testutil.Must(f.Run(t.Context(), spatial.Options{Threads: 1}, func(so spatial.Fates) { seen = append(seen, so) }))
	if got := testutil.Must(f.Run(t.Context(), spatial.Options{Threads: 2}, nil)); got != want || !slices.Equal(seen[1:], []spatial.Fates{want}) {
		t.Errorf("%+v on two threads; %+v on one", got, seen)
	}
	f.Trials = 200
	if got, want := testutil.Must(f.Run(t.Context(), spatial.Options{}, nil)), testutil.Must(f.Run(t.Context(), spatial.Options{Kernel: spatial.KernelLiteral}, nil)); got != want {
		t.Errorf("got %+v, and %+v from the plain twin", got, want)
	}
}

func TestCoexistenceIsUndecided(t *testing.T) {
	// A lone defector stays as it is at b = 1.05, and blinks for ever at b = 1.3.
	for b, steps := range map[string]int64{"1.05": math.MaxInt64, "1.3": 50} {
		f := spatial.Fixation{Model: spatial.Model{B: rat(b)}, Width: 9, Height: 9, Mutant: spatial.Defect, Trials: 5, MaxSteps: steps}
		if fates := testutil.Must(f.Run(t.Context(), spatial.Options{}, nil)); fates != (spatial.Fates{Undecided: 5}) {
			t.Errorf("b = %s: %+v", b, fates)
		}
	}
}

func TestBadFixations(t *testing.T) {
	for want, spoil := range map[string]func(*spatial.Fixation){
		"with mutation":     func(f *spatial.Fixation) { f.Model.Mutation = rat("0.1") },
		"the same strategy": func(f *spatial.Fixation) { f.Mutant = f.Resident },
		"no strategy 2":     func(f *spatial.Fixation) { f.Mutant = 2 },
		"need 2 to":         func(f *spatial.Fixation) { f.Width, f.Height = 1, 1 },
		"no trials":         func(f *spatial.Fixation) { f.Trials = 0 },
		"no steps":          func(f *spatial.Fixation) { f.MaxSteps = 0 },
	} {
		f := donation("2")
		f.Trials = 1
		spoil(&f)
		_, err := f.Run(t.Context(), spatial.Options{}, nil)
		wantBadInput(t, err, want)
	}
}

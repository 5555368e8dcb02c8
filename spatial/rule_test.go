package spatial_test

import (
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// A ruleFunc is a custom rule made of a function.
type ruleFunc func(spatial.Cell, *random.Stream) spatial.Strategy

func (w ruleFunc) Next(c spatial.Cell, draws *random.Stream) spatial.Strategy { return w(c, draws) }
func (ruleFunc) String() string                                               { return "func" }

type imitator struct{ spatial.Rule }

func (imitator) OnlyImitates() {}

type refusing struct{ spatial.Rule }

func (refusing) Check() error { return errors.New("the level is too high") }

func TestCustomRuleCanBeTheClassicOne(t *testing.T) {
	best := ruleFunc(func(c spatial.Cell, _ *random.Stream) spatial.Strategy {
		leader := c
		for i := range c.Degree() {
			if c.Neighbor(i).Compare(leader) > 0 {
				leader = c.Neighbor(i)
			}
		}
		return leader.Strategy()
	})
	for edges := range spatial.Edges(2) {
		want, _ := run(t, tenthDefect(41, 30), spatial.Model{B: rat("3/2"), Edges: edges}, spatial.Options{}, 5)
		got, _ := run(t, tenthDefect(41, 30), spatial.Model{B: rat("3/2"), Edges: edges, Rule: best}, spatial.Options{}, 5)
		wantSame(t, edges.String(), got, want)
	}
}

func TestOnlyAnImitatorIsSkipped(t *testing.T) {
	calls := 0
	var counting spatial.Rule = ruleFunc(func(c spatial.Cell, _ *random.Stream) spatial.Strategy { calls++; return c.Strategy() })
	for want, rule := range map[int]spatial.Rule{30: counting, 0: imitator{counting}} {
		calls = 0
		s, counts := run(t, testutil.Must(spatial.ParsePattern("", []byte("CCC"))), spatial.Model{B: rat("1"), Rule: rule}, spatial.Options{}, 10)
		if _, absorbed := s.Absorbed(); calls != want || absorbed != (want == 0) || len(counts) != 11 {
			t.Errorf("%d calls in %d steps, want %d", calls, len(counts)-1, want)
		}
	}
}

func TestStillLifeEndsTheWork(t *testing.T) {
	for ties := range spatial.Ties(3) {
		s, _ := run(t, testutil.Must(spatial.Center(9, 9)), spatial.Model{B: rat("1.85"), Ties: ties}, spatial.Options{}, 0)
		if err := s.Run(t.Context(), 1e15, nil); err != nil || s.Census().Step != 1e15 || s.Changes() != 0 {
			t.Errorf("ties %v: %v at step %d", ties, err, s.Census().Step)
		}
	}
}

func TestMutationDrawsFromAllStrategies(t *testing.T) {
	start := testutil.Must(spatial.NewLattice(100, 100, func(int, int) spatial.Strategy { return 2 }))
	s, _ := run(t, start, spatial.Model{Game: matrix("0 0 0", "0 0 0", "0 0 0"), Mutation: rat("0.3")}, spatial.Options{}, 1)
	for strategy, want := range []float64{1000, 1000, 8000} {
		if got := s.Counts()[strategy]; math.Abs(float64(got)-want) > 130 {
			t.Errorf("%d cells hold strategy %d, want about %v", got, strategy, want)
		}
	}
}

func TestMixedStart(t *testing.T) {
	l := testutil.Must(spatial.Mixed(t.Context(), 100, 100, []*big.Rat{rat("0"), rat("3"), rat("0"), rat("1"), rat("0")}, random.Seed{}))
	counts := testutil.Must(l.Centered(101, 100)).Counts()
	if len(counts) != 4 || counts[0] != 100 || counts[2] != 0 || math.Abs(float64(counts[3])-2500) > 150 {
		t.Errorf("got the counts %v", counts)
	}
	_, err := spatial.Mixed(t.Context(), 1, 1, []*big.Rat{rat("0")}, random.Seed{})
	wantBadInput(t, err, "no strategy has a share")
}

func TestStayIsSymmetricUnderReflectionWhileFirstDrifts(t *testing.T) {
	const side = 61
	mirror := func(l *spatial.Lattice) *spatial.Lattice {
		return testutil.Must(spatial.NewLattice(side, side, func(x, y int) spatial.Strategy { return l.At(side-1-x, y) }))
	}
	start := testutil.Must(pattern("tumbler").Centered(side, side))
	for ties, symmetric := range map[spatial.Ties]bool{spatial.TiesStay: true, spatial.TiesFirst: false} {
		var ends [2]*spatial.Lattice
		down, defectors := 0, 0
		for k, from := range []*spatial.Lattice{start, mirror(start)} {
			s, _ := run(t, from, spatial.Model{B: rat("3/2"), Ties: ties}, spatial.Options{}, 11)
			ends[k] = s.Current().Lattice()
			for i := range side * side {
				if ends[k].At(i%side, i/side) == spatial.Defect {
					down, defectors = down+2*(i/side)-side, defectors+1 // in half cells, from the tumbler's middle
				}
			}
		}
		if (rows(mirror(ends[0])) == rows(ends[1])) != symmetric || symmetric != (down == 0) || !symmetric && down < 2*defectors {
			t.Errorf("ties %v: %d defectors moved %d half cells down in all", ties, defectors, down)
		}
	}
}

func TestBadModels(t *testing.T) {
	ring, one := build(spatial.GraphRing, 8, 2, "0", 1), rat("1")
	for want, m := range map[string]spatial.Model{
		"has no sync form":                   {B: one, Rule: spatial.BirthDeath(one)},
		"lower the selection to 0.1 or less": {Game: matrix("1 -1", "2 0"), Rule: spatial.DeathBirth(rat("0.11"))},
		"strength of selection from 0 to 1":  {B: one, Rule: spatial.DeathBirth(rat("2"))},
		"temperature of 0 or more":           {B: one, Rule: spatial.Fermi(nil)},
		"the level is too high":              {B: one, Rule: refusing{spatial.Best()}},
		"not a probability":                  {B: one, Mutation: rat("1.5")},
		"the graph or the hex":               {B: one, Graph: ring, Neighbors: spatial.NeighborsHex},
		"the graph or the fixed edges":       {B: one, Graph: ring, Edges: spatial.EdgesFixed},
		"each of its 8 nodes":                {B: one, Graph: ring},
		"too large or too small":             {B: new(big.Rat).SetFloat64(1e200), Update: spatial.UpdateAsync},
		"unknown neighbourhood":              {B: one, Neighbors: 3},
		"unknown kind of update":             {B: one, Update: 2},
	} {
		_, err := spatial.NewSimulation(t.Context(), pattern("tumbler"), m, spatial.Options{})
		wantBadInput(t, err, want)
	}
	wantBadInput(t, spatial.Model{B: one, Update: spatial.UpdateAsync}.CheckWith(spatial.Options{Kernel: spatial.KernelAVX2}, nil), "no avx2 kernel for async updates")
	_, err := spatial.NewSimulation(t.Context(), testutil.Must(spatial.NewLattice(1, 1, func(int, int) spatial.Strategy { return 2 })), spatial.Model{B: one}, spatial.Options{})
	wantBadInput(t, err, "the start holds strategy 2")
	_, err = spatial.NewGame([][]*big.Rat{{one, one}, {one}})
	wantBadInput(t, err, "strategy 1 has 1 payoffs")

	wild := ruleFunc(func(spatial.Cell, *random.Stream) spatial.Strategy { return 2 })
	for update := range spatial.Update(2) {
		s, _ := run(t, pattern("tumbler"), spatial.Model{B: one, Rule: wild, Update: update}, spatial.Options{}, 0)
		if err := s.Run(t.Context(), 1, nil); err == nil || !strings.Contains(err.Error(), "chose strategy 2") || !slices.Equal(s.Counts(), []int64{68, 4}) {
			t.Errorf("%v: got %v", update, err)
		}
	}
}

func TestTwoStrategiesStayBitSliced(t *testing.T) {
	classic, _ := run(t, pattern("tumbler"), spatial.Model{B: rat("1")}, spatial.Options{}, 0)
	model := spatial.Model{Game: matrix("3 -1", "5 1/7"), Neighbors: spatial.NeighborsVonNeumann, NoSelf: true, Average: true, Rule: spatial.Best(), Mutation: rat("0")}
	if s, _ := run(t, pattern("tumbler"), model, spatial.Options{}, 0); s.Kernel() != classic.Kernel() {
		t.Errorf("got the %v kernel, want %v", s.Kernel(), classic.Kernel())
	}
}

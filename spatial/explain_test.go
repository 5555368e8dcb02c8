package spatial_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// tyingModel returns a model whose small payoffs often tie.
func tyingModel(r *rand.Rand) spatial.Model {
	m := spatial.Model{
		B: big.NewRat(r.Int64N(6), 2), Edges: spatial.Edges(r.IntN(2)), Ties: spatial.Ties(r.IntN(3)),
		Neighbors: spatial.Neighborhood(r.IntN(3)), NoSelf: r.IntN(2) == 0, Average: r.IntN(4) == 0,
	}
	if strategies := r.IntN(5); strategies == 1 {
		m.Game = testutil.Must(spatial.PublicGoods(big.NewRat(r.Int64N(10), 1)))
	} else if strategies > 1 {
		payoffs := make([][]*big.Rat, strategies)
		for i := range strategies * strategies {
			payoffs[i/strategies] = append(payoffs[i/strategies], big.NewRat(r.Int64N(3)-1, 3))
		}
		m.Game = testutil.Must(spatial.NewGame(payoffs))
	}
	return m
}

func TestExplainAgreesWithRun(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	var ties [3]int
	for i := range 1500 {
		m, width, height := tyingModel(r), 1+r.IntN(7), 1+r.IntN(7)
		start := testutil.Must(spatial.NewLattice(width, height, func(int, int) spatial.Strategy { return spatial.Strategy(r.IntN(m.Strategies())) }))
		options, steps, x, y := spatial.Options{Seed: random.NewSeed(uint64(i)), Kernel: spatial.KernelPortable}, int64(i%4/3), r.IntN(width), r.IntN(height)
		plain, _ := run(t, start, m, options, steps+1)
		s, _ := run(t, start, m, options, steps)
		before := s.Current().Lattice()
		c := testutil.Must(s.Explain(t.Context(), x, y))
		own, copied := c.Block[c.Own], c.Block[c.Copied]
		if c.Next != plain.Current().At(x, y) || copied.Strategy != c.Next || own.X != x || own.Y != y || s.Census() != plain.Census() {
			t.Fatalf("%+v, cell %d,%d of %s: got %+v", m, x, y, rows(before), c)
		}
		if stayed := c.Tie && m.Ties == spatial.TiesStay; !copied.Best && !stayed {
			t.Fatalf("%+v: it copied a cell that is not the best: %+v", m, c)
		}
		if twin := c.Mirror; twin != nil {
			if at := twin.Block[twin.Own]; !twin.Tie || twin.Next == c.Next || twin.Next != plain.Current().At(at.X, at.Y) {
				t.Fatalf("%+v: %+v is no mirror of %+v", m, twin, c)
			}
		}
		if c.Tie {
			ties[m.Ties]++
		}
		for _, p := range c.Block {
			if p.Strategy != before.At(p.X, p.Y) {
				t.Fatalf("%+v: wrong strategy in %+v", m, p)
			}
			if m.Game == nil || m.Game.Payoff(0, 0) == nil || m.Average {
				continue
			}
			sum := new(big.Rat)
			for other, n := range p.Meets {
				sum.Add(sum, new(big.Rat).Mul(m.Game.Payoff(p.Strategy, spatial.Strategy(other)), big.NewRat(int64(n), 1)))
			}
			if sum.Cmp(p.Payoff) != 0 {
				t.Fatalf("%+v: the games of %+v add up to %v", m, p, sum)
			}
		}
	}
	if min(ties[0], ties[1], ties[2]) < 20 {
		t.Errorf("too few ties were tried: %v", ties)
	}
}

func TestTheTumblersMirrorCellsChooseDifferently(t *testing.T) {
	s, _ := run(t, pattern("tumbler"), spatial.Model{B: big.NewRat(3, 2)}, spatial.Options{}, 0)
	c := testutil.Must(s.Explain(t.Context(), 3, 2))
	if !c.Tie || c.Next != spatial.Cooperate || c.Copied != 0 || c.Mirror == nil {
		t.Fatalf("got %+v", c)
	}
	if m := c.Mirror; m.Block[m.Own].X != 5 || m.Block[m.Own].Y != 5 || m.Copied != 1 || m.Next != spatial.Defect {
		t.Errorf("its mirror is %+v", m)
	}
}

func TestExplainRefuses(t *testing.T) {
	b := big.NewRat(3, 2)
	for want, m := range map[string]spatial.Model{
		"only the best rule": {B: b, Rule: spatial.Fermi(b)}, "sync updates": {B: b, Update: spatial.UpdateAsync},
		"no mutation": {B: b, Mutation: big.NewRat(1, 2)}, "there is no cell 9,0": {B: b},
	} {
		_, err := testutil.Must(spatial.NewSimulation(t.Context(), pattern("tumbler"), m, spatial.Options{})).Explain(t.Context(), 9, 0)
		wantBadInput(t, err, want)
	}
}

package spatial_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func TestRandomStart(t *testing.T) {
	const width, height = 1001, 999
	for _, p := range []*big.Rat{big.NewRat(0, 1), big.NewRat(1, 1000), big.NewRat(1, 10), big.NewRat(1, 2), big.NewRat(2, 3), big.NewRat(1, 1)} {
		l := testutil.Must(spatial.Random(t.Context(), width, height, p, random.NewSeed(3)))
		want, _ := p.Float64()
		got := 1 - float64(l.Cooperators())/(width*height)
		if math.Abs(got-want) > 4*math.Sqrt(want*(1-want)/(width*height)) {
			t.Errorf("p = %v: %v of the cells defect", p, got)
		}
	}
	start := func(seed uint64) string {
		return rows(testutil.Must(spatial.Random(t.Context(), 20, 20, big.NewRat(1, 2), random.NewSeed(seed))))
	}
	if first := start(1); first != start(1) || first == start(2) {
		t.Error("the start does not follow the seed")
	}
	_, err := spatial.Random(t.Context(), 5, 5, big.NewRat(3, 2), random.Seed{})
	wantBadInput(t, err, "not a probability")
}

func TestMakingAStartCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := spatial.Random(ctx, 4096, 4096, big.NewRat(1, 2), random.Seed{}); !errors.Is(err, context.Canceled) {
		t.Errorf("Random: got %v", err)
	}
	if _, err := spatial.NewSimulation(ctx, tenthDefect(9, 9), spatial.Model{B: new(big.Rat)}, spatial.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("NewSimulation: got %v", err)
	}
}

func TestSizeLimits(t *testing.T) {
	for _, c := range []struct {
		width, height int
		want          string
	}{
		{0, 5, "at least 1"},
		{5, -1, "at least 1"},
		{spatial.MaxSide + 1, 1, "cells a side"},
		{math.MaxInt, math.MaxInt, "cells a side"},
		{65536, 65537, "past the limit"},
	} {
		_, err := spatial.Center(c.width, c.height)
		wantBadInput(t, err, c.want)
	}
}

func TestCentering(t *testing.T) {
	if got := rows(testutil.Must(spatial.Center(4, 3))); got != "CCCC CCDC CCCC" {
		t.Errorf("got %s", got)
	}
	inner := tenthDefect(131, 5)
	outer := testutil.Must(inner.Centered(200, 9))
	for i := range 200 * 9 {
		x, y, want := i%200, i/200, spatial.Cooperate
		if x >= 35 && x < 35+131 && y >= 2 && y < 7 {
			want = inner.At(x-35, y-2)
		}
		if outer.At(x, y) != want {
			t.Fatalf("cell (%d, %d) is wrong", x, y)
		}
	}
	_, err := inner.Centered(130, 9)
	wantBadInput(t, err, "at least 131x5")
}

// Programs may compare these, or use them as keys.
var _ = map[struct {
	l spatial.Lattice
	m spatial.Model
	o spatial.Options
	c spatial.Census
	v spatial.View
}]bool{}

func TestAppendCellsAgreesWithAt(t *testing.T) {
	draws := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		width, height, strategies := 1+draws.IntN(70), 1+draws.IntN(5), 2+draws.IntN(2)
		l, _ := spatial.NewLattice(width, height, func(int, int) spatial.Strategy { return spatial.Strategy(draws.IntN(strategies)) })
		want := []byte{9}
		for i := range width * height {
			want = append(want, byte(l.At(i%width, i/width)))
		}
		if got := l.AppendCells([]byte{9}); !slices.Equal(got, want) {
			t.Fatalf("%d x %d: got %v, want %v", width, height, got, want)
		}
	}
}

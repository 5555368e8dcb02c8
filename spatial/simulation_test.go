package spatial_test

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

func TestTumbler(t *testing.T) {
	model := spatial.Model{B: big.NewRat(3, 2)}
	eachKernel(t, func(t *testing.T, options spatial.Options) {
		s, _ := run(t, pattern("tumbler"), model, options, 1)
		const want = "CCCCCCCCC CCCCCCCCC CCCCCCCCC CCCDDCCCC CCCDDDCCC CCCCDDDCC CCCCCCCCC CCCCCCCCC"
		if got := rows(s.Current().Lattice()); got != want {
			t.Errorf("after one step:\n got %s\nwant %s", got, want)
		}
		if rows(s.Previous().Lattice()) != rows(pattern("tumbler")) {
			t.Error("the previous lattice is not the start")
		}
		_, counts := run(t, testutil.Must(pattern("tumbler").Centered(60, 60)), model, options, 11)
		for step, defectors := range []int64{4, 8, 7, 10, 8, 16, 13, 12, 23, 22, 12, 40} {
			if got := 3600 - counts[step]; got != defectors {
				t.Errorf("step %d: %d defectors, want %d", step, got, defectors)
			}
		}
	})
}

func TestKaleidoscope(t *testing.T) {
	eachKernel(t, func(t *testing.T, options spatial.Options) {
		for edges, want := range map[spatial.Edges][]int64{
			spatial.EdgesFixed: {9792, 9776, 7364, 3920, 3440},
			spatial.EdgesWrap:  {9792, 9776, 7364, 3308, 3080},
		} {
			_, n := run(t, pattern("kaleidoscope"), spatial.Model{B: big.NewRat(37, 20), Edges: edges}, options, 221)
			if got := []int64{n[1], n[2], n[30], n[217], n[221]}; !slices.Equal(got, want) {
				t.Errorf("%v edges: cooperators %v, want %v", edges, got, want)
			}
		}
	})
}

func TestNowakAndMayMeans(t *testing.T) {
	for edges, want := range map[spatial.Edges]float64{spatial.EdgesFixed: 0.318, spatial.EdgesWrap: 0.3157} {
		_, counts := run(t, tenthDefect(400, 400), spatial.Model{B: big.NewRat(19, 10), Edges: edges}, spatial.Options{}, 1300)
		mean := 0.0
		for _, n := range counts[301:] {
			mean += float64(n) / (400 * 400 * 1000)
		}
		if math.Abs(mean-want) > 0.001 {
			t.Errorf("%v edges: mean cooperation %.4f, want %v", edges, mean, want)
		}
	}
}

func TestRandomTiesAreFair(t *testing.T) {
	// The best that the tumbler's cell (3, 2) sees are three cooperators and one defector.
	const runs = 2000
	defected := 0
	for seed := range uint64(runs) {
		options := spatial.Options{Seed: random.NewSeed(seed), Kernel: spatial.KernelPortable}
		s, _ := run(t, pattern("tumbler"), spatial.Model{B: big.NewRat(3, 2), Ties: spatial.TiesRandom}, options, 1)
		if s.Current().At(3, 2) == spatial.Defect {
			defected++
		}
	}
	if share := float64(defected) / runs; math.Abs(share-0.25) > 0.035 {
		t.Errorf("the cell defected in %v of the runs, want 1/4", share)
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	start := tenthDefect(1601, 1500)
	for ties := range spatial.Ties(3) {
		model := spatial.Model{B: big.NewRat(3, 2), Ties: ties}
		_, want := run(t, start, model, spatial.Options{Threads: 1}, 3)
		if _, got := run(t, start, model, spatial.Options{Threads: 4}, 3); !slices.Equal(got, want) {
			t.Errorf("ties %v: %v on four threads, %v on one", ties, got, want)
		}
	}
}

func TestRunsOnAfterAStepIsCutShort(t *testing.T) {
	start, model := tenthDefect(400, 300), spatial.Model{B: big.NewRat(3, 2), Ties: spatial.TiesRandom}
	whole, _ := run(t, start, model, spatial.Options{}, 3)
	eachKernel(t, func(t *testing.T, options spatial.Options) {
		s, _ := run(t, start, model, options, 1)
		before := rows(s.Current().Lattice())
		if err := s.Run(testutil.CancelAfter(2), math.MaxInt64, nil); !errors.Is(err, context.Canceled) || s.Census().Step != 1 {
			t.Fatalf("got %v at step %d", err, s.Census().Step)
		}
		if rows(s.Current().Lattice()) != before || rows(s.Previous().Lattice()) != before {
			t.Error("a view shows part of a step")
		}
		if err := s.Run(t.Context(), 2, nil); err != nil {
			t.Fatal(err)
		}
		if s.Census() != whole.Census() || rows(s.Current().Lattice()) != rows(whole.Current().Lattice()) {
			t.Error("the result differs from that of an unbroken run")
		}
	})
}

func TestObserverStopsTheRun(t *testing.T) {
	s, _ := run(t, tenthDefect(5, 5), spatial.Model{B: new(big.Rat)}, spatial.Options{}, 0)
	enough := errors.New("enough")
	if err := s.Run(t.Context(), 9, func(spatial.Census) error { return enough }); err != enough || s.Census().Step != 1 {
		t.Errorf("got %v at step %d", err, s.Census().Step)
	}
}

func TestBadSettings(t *testing.T) {
	one := big.NewRat(1, 1)
	for want, c := range map[string]struct {
		model   spatial.Model
		options spatial.Options
	}{
		"b is missing":         {},
		"b is negative":        {model: spatial.Model{B: big.NewRat(-1, 2)}},
		"unknown kind of edge": {model: spatial.Model{B: one, Edges: 9}},
		"unknown tie rule":     {model: spatial.Model{B: one, Ties: -1}},
		"unknown kernel":       {spatial.Model{B: one}, spatial.Options{Kernel: 99}},
		"threads is negative":  {spatial.Model{B: one}, spatial.Options{Threads: -1}},
	} {
		_, err := spatial.NewSimulation(t.Context(), pattern("tumbler"), c.model, c.options)
		wantBadInput(t, err, want)
	}
	if !spatial.KernelAVX512.Available() {
		wantBadInput(t, spatial.Options{Kernel: spatial.KernelAVX512}.Check(), "this CPU cannot run the avx512 kernel")
	}
}

func TestNames(t *testing.T) {
	var kernel spatial.Kernel
	if err := kernel.UnmarshalText([]byte("AVX2")); err != nil || kernel != spatial.KernelAVX2 || kernel.String() != "avx2" {
		t.Errorf("got %v, %v", kernel, err)
	}
	wantBadInput(t, new(spatial.Edges).UnmarshalText([]byte("warp")), `did you mean "wrap"?`)
	wantBadInput(t, new(spatial.Ties).UnmarshalText([]byte("coin")), "use first, stay or random")
}

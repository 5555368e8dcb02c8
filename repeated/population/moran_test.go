package population

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func fixation(m Moran, start ...int) []float64 { return testutil.Must(m.Fixation(start)) }

// meanShares returns the mean of some runs' last shares.
func meanShares(t *testing.T, m Moran, runs, generations int, start ...int) []float64 {
	t.Helper()
	mean, stream := make([]float64, len(start)), random.NewSeed(1).Stream()
	for range runs {
		err := m.Run(t.Context(), start, stream, generations, 1, func(interval int, _ float64, counts []int) {
			for i, n := range counts {
				mean[i] += float64(interval*n) / float64(runs*m.Size)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return mean
}

func TestANeutralMutantFixesOnceInN(t *testing.T) {
	for _, n := range []int{2, 10, 100_000} {
		near(t, "without selection", fixation(Moran{Payoffs{A: [][]float64{{3, 0}, {5, 1}}}, n, 0, 0}, 1, n-1)[0], 1/float64(n), 1e-15)
		near(t, "with equal payoffs", fixation(Moran{Payoffs{A: [][]float64{{-2, -2}, {-2, -2}}}, n, 1, 0}, 1, n-1)[0], 1/float64(n), 1e-15)
	}
}

func TestConstantSelection(t *testing.T) {
	const n = 30
	for _, r := range []float64{0.5, 1.01, 2} {
		lead := math.Log(r)
		for _, i := range []int{1, 12, 29} {
			want := (1 - math.Pow(r, float64(-i))) / (1 - math.Pow(r, -n))
			near(t, "in one population", fixation(Moran{Payoffs{A: [][]float64{{lead, lead}, {0, 0}}}, n, 1, 0}, i, n-i)[0], want, want*1e-12)
			near(t, "in the second of two", fixation(Moran{Payoffs{[][]float64{{4, 7}}, [][]float64{{lead}, {0}}}, n, 1, 0}, n, i, n-i)[1], want, want*1e-12)
		}
	}
}

func TestFixationIsTheTextbookSum(t *testing.T) {
	const a, b, c, d, n, w = 3.0, -1.0, 2.0, 0.5, 12, 0.7
	product, total := 1.0, 1.0
	for k := 1.0; k < n; k++ {
		product *= math.Exp(w*(c*k+d*(n-k-1))/(n-1)) / math.Exp(w*(a*(k-1)+b*(n-k))/(n-1))
		total += product
	}
	near(t, "fixation", fixation(Moran{Payoffs{A: [][]float64{{a, b}, {c, d}}}, n, w, 0}, 1, n-1)[0], 1/total, 1e-14)
}

func TestStrongSelectionDoesNotOverflow(t *testing.T) {
	m := Moran{Payoffs{A: [][]float64{{3e6, 0}, {5e6, 1e6}}}, 1000, 1000, 0}
	if p, x := fixation(m, 999, 1), meanShares(t, m, 1, 100, 990, 10); p[1] != 1 || x[1] != 1 {
		t.Error(p, x)
	}
}

func TestSimulationAgreesWithTheFormulas(t *testing.T) {
	const runs = 10_000
	agree := func(what string, got, want float64) {
		t.Helper()
		near(t, what, got, want, 4*math.Sqrt(want*(1-want)/runs))
	}
	// In so small a population, playing oneself would show.
	m := Moran{Payoffs{A: [][]float64{{3, -1}, {2, 0.5}}}, 5, 1, 0}
	agree("fixation", meanShares(t, m, runs, 1000, 2, 3)[0], fixation(m, 2, 3)[0])
	m = Moran{Payoffs{[][]float64{{0, 1}, {2, 0}, {0, 0}}, [][]float64{{0, 1, 0}, {9, 0.5, 9}}}, 6, 1, 0}
	agree("fixation in two populations", meanShares(t, m, runs, 1000, 0, 6, 0, 1, 5)[3], fixation(m, 0, 6, 0, 1, 5)[3])
	m = Moran{Payoffs{A: [][]float64{{0, -1, 1}, {1, 0, -1}, {-1, 1, 0}}}, 6, 0, 0}
	agree("drift among three", meanShares(t, m, runs, 1000, 1, 2, 3)[1], 2.0/6)
	// Without selection, each step takes the mean Mutation/Size of the way to equal shares.
	m.Mutation = 0.3
	agree("mutation", meanShares(t, m, runs, 2, 6, 0, 0)[0], 1.0/3+2.0/3*math.Pow(1-0.3/6, 12))
}

func TestMoranVelocity(t *testing.T) {
	// The lone cooperator earns 0, and each of the two defectors (5 + 1)/2.
	v := testutil.Must(Moran{Payoffs{A: [][]float64{{3, 0}, {5, 1}}}, 3, 1, 0.1}.Velocity([]float64{1.0 / 3, 2.0 / 3}))
	near(t, "the velocity", v[0], 0.9/(1+2*math.Exp(3))+0.05-1.0/3, 1e-15)
}

func TestIntervalsDoNotChangeARun(t *testing.T) {
	m := Moran{Payoffs{A: [][]float64{{0, 7}, {3, 0}}}, 100, 0.1, 0.01}
	last := func(intervals int) (last []int) {
		m.Run(t.Context(), []int{50, 50}, random.NewSeed(1).Stream(), 10, intervals, func(_ int, generation float64, counts []int) {
			if generation == 10 {
				last = slices.Clone(counts)
			}
		})
		return last
	}
	if a, b := last(1), last(7); a == nil || !slices.Equal(a, b) {
		t.Error(a, b)
	}
}

func TestMoranRefusals(t *testing.T) {
	p := Payoffs{A: [][]float64{{0, 1, 1}, {1, 0, 1}, {1, 1, 0}}}
	for _, m := range []Moran{{p, 1, 0, 0}, {p, 4, 0, 0}, {p, 3, -1, 0}, {p, 3, 0, 2}} {
		if _, err := m.Fixation([]int{1, 1, 1}); !input.IsBad(err) {
			t.Error(m, err)
		}
	}
	m := Moran{p, 3, 1, 0}
	if _, err := m.Fixation([]int{1, 1, 1}); !errors.Is(err, ErrNoFormula) {
		t.Error(err)
	}
	m.Mutation = 0.5
	ctx, cancel := context.WithCancel(t.Context())
	if err := m.Run(ctx, []int{1, 1, 1}, new(random.Stream), math.MaxInt32, 1, func(int, float64, []int) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

package population

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/agon/agon/internal/input"
)

func near(t *testing.T, what string, got, want, within float64) {
	t.Helper()
	if !(math.Abs(got-want) <= within) {
		t.Fatalf("%s is %v, want %v within %v", what, got, want, within)
	}
}

// follow returns the states of a run, and checks that each is on the simplex.
func follow(t *testing.T, r Replicator, start []float64, duration float64, intervals int) (states [][]float64) {
	t.Helper()
	err := r.Run(t.Context(), start, duration, intervals, func(_ int, shares []float64) {
		near(t, "the sum of the shares", sum(shares[:len(r.A)]), 1, 1e-15)
		if slices.Min(shares) < 0 {
			t.Fatal("a negative share in", shares)
		}
		states = append(states, slices.Clone(shares))
	})
	if err != nil || len(states) != intervals+1 {
		t.Fatal(len(states), err)
	}
	return states
}

func TestAConstantLeadGrowsLogistically(t *testing.T) {
	for _, common := range []float64{0, -50, 1e12} {
		r := Replicator{Payoffs: Payoffs{A: [][]float64{{common + 2, common + 2}, {common, common}}}}
		for i, x := range follow(t, r, []float64{1, 999}, 10, 20) {
			near(t, "the share", x[0], 1/(1+999*math.Exp(-float64(i))), 1e-12)
		}
	}
}

func TestHawksSettleAtValueOverCost(t *testing.T) {
	const value, cost = 2.0, 5.0
	r := Replicator{Payoffs: Payoffs{A: [][]float64{{(value - cost) / 2, value}, {0, value / 2}}}}
	for _, hawks := range []float64{1e-9, 0.5, 0.999} {
		near(t, "the share of hawks", follow(t, r, []float64{hawks, 1 - hawks}, 200, 1)[1][0], value/cost, 1e-10)
	}
}

func TestRockPaperScissorsConservesTheProduct(t *testing.T) {
	r := Replicator{Payoffs: Payoffs{A: [][]float64{{0, -1, 1}, {1, 0, -1}, {-1, 1, 0}}}}
	least := 1.0
	for _, x := range follow(t, r, []float64{0.7, 0.2, 0.1}, 1000, 100) {
		near(t, "the product", x[0]*x[1]*x[2], 0.014, 1e-9)
		least = min(least, x[0])
	}
	if least > 0.1 {
		t.Error("rock never fell below", least)
	}
}

func TestMatchingPenniesCycles(t *testing.T) {
	r := Replicator{Payoffs: Payoffs{A: [][]float64{{1, -1}, {-1, 1}}, B: [][]float64{{-1, 1}, {1, -1}}}}
	for _, x := range follow(t, r, []float64{0.9, 0.1, 0.3, 0.7}, 200, 50) {
		near(t, "the product", x[0]*x[1]*x[2]*x[3], 0.09*0.21, 1e-9)
	}
	// A small orbit is a circle with a period of 2 pi, on which column flees row.
	const radius = 1e-4
	for i, x := range follow(t, r, []float64{0.5 + radius, 0.5 - radius, 0.5, 0.5}, 2*math.Pi, 8) {
		sin, cos := math.Sincos(float64(i) * math.Pi / 4)
		near(t, "row's heads", x[0], 0.5+radius*cos, 1e-9)
		near(t, "column's heads", x[2], 0.5-radius*sin, 1e-9)
	}
}

func TestMutation(t *testing.T) {
	neutral := Replicator{Payoffs{A: [][]float64{{1, 1}, {1, 1}}}, 0.5}
	for i, x := range follow(t, neutral, []float64{0, 1}, 10, 10) {
		near(t, "the share", x[0], (1-math.Exp(-0.5*float64(i)))/2, 1e-10)
	}
	// A strategy that is behind by 1 balances where x (1 - x) = mu (1/2 - x).
	for _, mu := range []float64{0.1, 1e-30} {
		want := mu / (1 + mu + math.Sqrt(1+mu*mu))
		got := follow(t, Replicator{Payoffs{A: [][]float64{{0, 0}, {1, 1}}}, mu}, []float64{1, 0}, 500, 1)[1][0]
		near(t, "the balance", got, want, want*1e-9)
	}
}

func TestAShareReturnsFromBelowTheSmallestFloat(t *testing.T) {
	// Losses outweigh wins, so the orbit spirals out and stays ever longer at each corner.
	r := Replicator{Payoffs: Payoffs{A: [][]float64{{0, -2, 1}, {1, 0, -2}, {-2, 1, 0}}}}
	vanished := false
	for _, x := range follow(t, r, []float64{5, 3, 2}, 50_000, 500) {
		if vanished = vanished || x[0] == 0; vanished && x[0] > 0.99 {
			return
		}
	}
	t.Error("rock did not return; it vanished:", vanished)
}

func TestAnAbsentStrategyStaysAbsent(t *testing.T) {
	r := Replicator{Payoffs: Payoffs{A: [][]float64{{9, 9, 9}, {0, 0, 0}, {0, 0, 0}}}}
	if x := follow(t, r, []float64{0, 1, 3}, 1000, 1)[1]; !slices.Equal(x, []float64{0, 0.25, 0.75}) {
		t.Error(x)
	}
}

func TestReplicatorRefusals(t *testing.T) {
	square := Payoffs{A: [][]float64{{0, 1}, {1, 0}}}
	run := func(ctx context.Context, r Replicator, start ...float64) error {
		return r.Run(ctx, start, 1, 1, func(int, []float64) {})
	}
	for name, err := range map[string]error{
		"empty":    run(t.Context(), Replicator{}),
		"ragged":   run(t.Context(), Replicator{Payoffs: Payoffs{A: [][]float64{{0, 1}, {1}}}}, 1, 1),
		"NaN":      run(t.Context(), Replicator{Payoffs: Payoffs{A: [][]float64{{math.NaN()}}}}, 1),
		"short":    run(t.Context(), Replicator{Payoffs: square}, 1),
		"negative": run(t.Context(), Replicator{Payoffs: square}, 2, -1),
		"nobody":   run(t.Context(), Replicator{Payoffs: square}, 0, 0),
		"mutation": run(t.Context(), Replicator{square, -1}, 1, 1),
	} {
		if !input.IsBad(err) {
			t.Error(name, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := run(ctx, Replicator{Payoffs: square}, 1, 2); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

package population

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// Replicator is the dynamics of infinite populations in continuous time. In one
// of n strategies, the share x of a strategy follows
//
//	dx/dt = x (its payoff - the population's mean payoff) + Mutation (1/n - x)
type Replicator struct {
	Payoffs
	// Mutation is the rate at which an individual draws its strategy afresh, uniformly.
	Mutation float64
}

func (r Replicator) check(length int) ([]group, error) {
	groups, err := r.groups(length)
	return groups, cmp.Or(err, checkRange("mutation rate", r.Mutation, huge))
}

// Velocity returns the rate at which each share changes.
func (r Replicator) Velocity(shares []float64) ([]float64, error) {
	groups, err := r.check(len(shares))
	if err != nil {
		return nil, err
	}
	v := make([]float64, len(shares))
	r.velocity(groups, v, shares)
	return v, nil
}

// growth sets each strategy's payoff less its population's mean.
func growth(groups []group, rates, shares []float64) {
	for _, g := range groups {
		rates := own(g, rates)
		for i, row := range g.payoffs {
			rates[i] = dot(row, opposing(g, shares))
		}
		mean := dot(rates, own(g, shares))
		for i := range rates {
			rates[i] -= mean
		}
	}
}

func (r Replicator) velocity(groups []group, v, shares []float64) {
	growth(groups, v, shares)
	for _, g := range groups {
		v := own(g, v)
		for i, x := range own(g, shares) {
			v[i] = float64(x*v[i]) + float64(r.Mutation*(1/float64(len(v))-x))
		}
	}
}

// Run follows the dynamics for a duration, from shares in proportion to start.
// It cuts the duration into equal intervals, and calls visit at the start and
// after each, numbered from 0, with a slice that it then reuses.
func (r Replicator) Run(ctx context.Context, start []float64, duration float64, intervals int, visit func(interval int, shares []float64)) error {
	groups, err := r.check(len(start))
	if err = cmp.Or(err, checkRange("duration", duration, huge), checkIntervals(intervals)); err != nil {
		return err
	}
	start = slices.Clone(start)
	for _, g := range groups {
		if total := sum(own(g, start)); !(total > 0 && total <= huge) || slices.Min(own(g, start)) < 0 {
			return input.Errorf("each population must start with shares that are not negative, and not all 0")
		}
		normalize(own(g, start))
	}
	groups = centered(groups)
	coordinates := logarithmic
	if r.Mutation > 0 {
		coordinates = r.linear
	}
	in, sharesAt := coordinates(groups, start)
	for interval := range intervals + 1 {
		if interval > 0 {
			if err := in.advance(ctx, duration/float64(intervals)); err != nil {
				return err
			}
		}
		visit(interval, sharesAt(in.y))
	}
	return nil
}

func checkIntervals(n int) error {
	if n < 1 {
		return input.Errorf("a run needs at least one interval, not %d", n)
	}
	return nil
}

// centered takes the first strategy's payoffs from everyone's. That changes no
// dynamics, and keeps a large common payoff from drowning the differences.
func centered(groups []group) []group {
	groups = slices.Clone(groups)
	for i, g := range groups {
		groups[i].payoffs = make([][]float64, len(g.payoffs))
		for j, row := range g.payoffs {
			for k, payoff := range row {
				groups[i].payoffs[j] = append(groups[i].payoffs[j], payoff-g.payoffs[0][k])
			}
		}
	}
	return groups
}

// logarithmic integrates the logarithm of each share over its start. No share can
// then leave the simplex, and one that falls below the smallest float can return.
func logarithmic(groups []group, start []float64) (*integrator, func(y []float64) []float64) {
	shares := make([]float64, len(start))
	sharesAt := func(y []float64) []float64 {
		for _, g := range groups {
			y, shares, top := own(g, y), own(g, shares), math.Inf(-1)
			for i, x := range own(g, start) {
				if x > 0 {
					top = max(top, y[i])
				}
			}
			for i, x := range own(g, start) {
				shares[i] = x * num.Exp(min(0, y[i]-top))
			}
			normalize(shares)
		}
		return shares
	}
	// A logarithm far from 0 has too few bits to be held to the full tolerance.
	scale := func(from, _ float64) float64 { return max(1, math.Abs(from)/1e4) }
	return newIntegrator(make([]float64, len(start)), func(dy, y []float64) { growth(groups, dy, sharesAt(y)) }, scale), sharesAt
}

// linear integrates the shares themselves, since mutation lifts one from 0, which has no logarithm.
func (r Replicator) linear(groups []group, start []float64) (*integrator, func(y []float64) []float64) {
	shares := make([]float64, len(start))
	sharesAt := func(y []float64) []float64 {
		copy(shares, y)
		for _, g := range groups {
			normalize(own(g, shares))
		}
		return shares
	}
	scale := func(from, to float64) float64 {
		if to < 0 {
			return 0
		}
		return max(from, to, 1e-250)
	}
	return newIntegrator(start, func(dy, y []float64) { r.velocity(groups, dy, sharesAt(y)) }, scale), sharesAt
}

package evolve

import (
	"context"
	"math"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated/population"
)

// Sampled payoffs make everything that follows from them uncertain. To see by how much, the
// dynamics are run again on variants of the payoffs, each as likely to be true as the sample's.
const (
	variants = 19
	// variantSpread is in units of a payoff's 95% margin. It is the square root of 2 more than a standard
	// error, since the two payoffs of one match err together, and variants draw them apart.
	variantSpread = math.Sqrt2 / 1.96
)

// sampled reports whether any payoff rests on a sample.
func (g *populationGame) sampled() bool {
	for _, s := range g.strategies {
		if slices.ContainsFunc(g.opponents(s.role), func(opponent strategy) bool { return !g.cell(s, opponent).Exact }) {
			return true
		}
	}
	return false
}

// payoffsBy returns the matrices that hold this value for each of a strategy's cells.
func (g *populationGame) payoffsBy(value func(repeatedfamily.PayoffCell, game.Role) float64) (p population.Payoffs) {
	for _, s := range g.strategies {
		var row []float64
		for _, opponent := range g.opponents(s.role) {
			row = append(row, value(g.cell(s, opponent), s.role))
		}
		if s.role == game.Row {
			p.A = append(p.A, row)
		} else {
			p.B = append(p.B, row)
		}
	}
	return p
}

// variant draws each sampled payoff afresh from around its mean.
func (g *populationGame) variant(number int64) population.Payoffs {
	stream := g.Seed.Derive("variant").Plus(uint64(number)).Stream()
	return g.payoffsBy(func(cell repeatedfamily.PayoffCell, role game.Role) float64 {
		mean := cell.Mean[role]
		if cell.Exact {
			return mean
		}
		low, high := cell.Interval(role)
		z, margin := normal(stream), high-mean
		if z < 0 {
			margin = mean - low
		}
		return mean + float64(z*variantSpread*margin)
	})
}

// normal draws from nearly the standard normal distribution, with the same bits on every CPU.
func normal(stream *random.Stream) float64 {
	sum := -6.0
	for range 12 {
		sum += stream.Float64()
	}
	return sum
}

// extremes runs something on each variant, and returns the least and the most that it gave
// for each of its figures, among which are those that it gave on the sampled payoffs themselves.
func (g *populationGame) extremes(ctx context.Context, rt experiment.Runtime, own [][]float64, run func(context.Context, population.Payoffs) ([][]float64, error)) (least, most [][]float64, err error) {
	for _, figures := range own {
		least, most = append(least, slices.Clone(figures)), append(most, slices.Clone(figures))
	}
	rt.Monitor.Begin(variants, "variants of the payoffs")
	err = parallel.Ordered(ctx, rt.Threads, variants, func(ctx context.Context, _ int, number int64) ([][]float64, error) {
		return run(ctx, g.variant(number))
	}, func(_ int64, result [][]float64) error {
		for i, figures := range result {
			for j, x := range figures {
				least[i][j], most[i][j] = min(least[i][j], x), max(most[i][j], x)
			}
		}
		rt.Monitor.Advance(1)
		return nil
	})
	rt.Monitor.End(0, "variants of the payoffs")
	return least, most, err
}

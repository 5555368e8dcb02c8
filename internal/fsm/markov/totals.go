package markov

import (
	"context"
	"math/bits"
	"slices"

	"github.com/agon/agon/internal/fsm"
)

// maxDense bounds the states of a chain that is held as a full matrix.
const maxDense = 4096

// Totals returns the expected scores of a match, by role. progress, if not
// nil, hears of each round that is done.
func (m *Model) Totals(ctx context.Context, row, column *fsm.Table, rounds int, progress func(rounds int64)) ([2]float64, error) {
	c, err := m.explore(ctx, row, column, rounds)
	if err != nil {
		return [2]float64{}, err
	}
	if progress == nil {
		progress = func(int64) {}
	}
	if n := float64(len(c.edges)); n <= maxDense && n*n*n*float64(bits.Len(uint(rounds))) < float64(rounds)*float64(c.size) {
		return c.double(ctx, rounds, progress)
	}
	return c.walk(ctx, rounds, progress)
}

// walk carries the distribution over states forward a round at a time. It
// visits only the states that are possible, so a long counter costs little.
func (c *chain) walk(ctx context.Context, rounds int, progress func(int64)) (totals [2]float64, err error) {
	now, next := make([]float64, len(c.edges)), make([]float64, len(c.edges))
	possible, following := append(make([]int32, 0, len(now)), 0), make([]int32, 0, len(now))
	now[0] = 1
	for round, work := 0, 0; round < rounds; round++ {
		var reward [2]float64
		for _, state := range possible {
			p := now[state]
			reward[0] += float64(p * c.rewards[state][0])
			reward[1] += float64(p * c.rewards[state][1])
			for _, e := range c.edges[state] {
				// Far below this, arithmetic is very slow and changes nothing.
				if q := float64(p * e.p); q > 1e-250 {
					if next[e.to] == 0 {
						following = append(following, e.to)
					}
					next[e.to] += q
				}
			}
			now[state] = 0
		}
		totals[0], totals[1] = totals[0]+reward[0], totals[1]+reward[1]
		work += len(possible)
		if work > 1<<14 {
			work = 0
			if ctx.Err() != nil {
				return totals, ctx.Err()
			}
		}
		now, next, possible, following = next, now, following, possible[:0]
		progress(1)
	}
	return totals, nil
}

// double squares the matrix, so its time grows with the logarithm of the rounds.
func (c *chain) double(ctx context.Context, rounds int, progress func(int64)) (totals [2]float64, err error) {
	// step is the matrix of a stretch of rounds, and rewards what the stretch pays from each state.
	n, rewards := len(c.edges), c.rewards
	step := make([][]float64, n)
	for i, edges := range c.edges {
		step[i] = make([]float64, n)
		for _, e := range edges {
			step[i][e.to] = e.p
		}
	}
	now := make([]float64, n)
	now[0] = 1
	for stretch := 1; ; stretch *= 2 {
		if rounds&stretch != 0 {
			totals, now = addExpected(totals, now, rewards), times(now, step)
			progress(int64(stretch))
		}
		if rounds < 2*stretch {
			return totals, nil
		}
		longer, squared := slices.Clone(rewards), make([][]float64, n)
		for i := range step {
			if ctx.Err() != nil {
				return totals, ctx.Err()
			}
			longer[i], squared[i] = addExpected(rewards[i], step[i], rewards), times(step[i], step)
		}
		rewards, step = longer, squared
	}
}

func addExpected(sum [2]float64, distribution []float64, rewards [][2]float64) [2]float64 {
	for i, p := range distribution {
		sum[0], sum[1] = sum[0]+float64(p*rewards[i][0]), sum[1]+float64(p*rewards[i][1])
	}
	return sum
}

// times returns a distribution after a step. It is scaled to sum to 1, or each squaring would double its error.
func times(distribution []float64, step [][]float64) []float64 {
	after, sum := make([]float64, len(distribution)), 0.0
	for i, p := range distribution {
		if p > 1e-150 {
			for j, q := range step[i] {
				after[j] += float64(p * q)
			}
		}
	}
	for _, p := range after {
		sum += p
	}
	for j := range after {
		if sum > 0 {
			after[j] /= sum
		}
	}
	return after
}

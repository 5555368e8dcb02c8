package evolve

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated/population"
)

// A run that is still mixed at its end goes on, to see who takes over, within both of these limits.
// Drift alone takes about as many generations as there are individuals.
const (
	extraGenerationsEach = 20
	extraBirths          = 5_000_000
)

// A fixation is the probability that a strategy comes to fill its population.
type fixation struct {
	Probability float64    `json:"probability"`
	CI95        [2]float64 `json:"ci95"`
	Exact       bool       `json:"exact"`
}

func exactFixation(p float64) fixation {
	return fixation{Probability: p, CI95: [2]float64{p, p}, Exact: true}
}

// finish returns the probability that each strategy takes over from where a run has ended. It
// carries the run on until a formula gives that. If none does within the limits, the run is
// undecided, and the shares stand in for the probabilities, as they would under drift.
func finish(ctx context.Context, m population.Moran, counts []int, stream *random.Stream) (chances []float64, decided bool, _ error) {
	limit := min(extraGenerationsEach*m.Size, extraBirths/m.Size)
	stretch := max(1, limit/100)
	for generations := 0; ; generations += stretch {
		chances, err := m.Fixation(counts)
		if !errors.Is(err, population.ErrNoFormula) {
			return chances, true, err
		}
		if generations >= limit {
			break
		}
		err = m.Run(ctx, counts, stream, stretch, 1, func(_ int, _ float64, now []int) { counts = slices.Clone(now) })
		if err != nil {
			return nil, false, err
		}
	}
	for _, n := range counts {
		chances = append(chances, float64(n)/float64(m.Size))
	}
	return chances, false, nil
}

// A fixationTally sums each strategy's chances of taking over. In least and most, an
// undecided run counts against and for each strategy that could still go either way.
type fixationTally struct {
	won, least, most []float64
	undecided        int64
}

func newFixationTally(strategies int) fixationTally {
	return fixationTally{won: make([]float64, strategies), least: make([]float64, strategies), most: make([]float64, strategies)}
}

func (t *fixationTally) add(chances []float64, decided bool) {
	if !decided {
		t.undecided++
	}
	for i, p := range chances {
		least, most := p, p
		if !decided {
			least, most = math.Floor(p), math.Ceil(p)
		}
		t.won[i] += p
		t.least[i] += least
		t.most[i] += most
	}
}

func (t *fixationTally) estimate(index, runs int) fixation {
	low, high := stats.Wilson(t.least[index], runs)[0], stats.Wilson(t.most[index], runs)[1]
	return fixation{Probability: t.won[index] / float64(runs), CI95: [2]float64{low, high}}
}

// invasions returns the probability that one mutant takes over, by mutant and then
// resident. It is nil for two populations, where that depends on the other one too.
func (g *populationGame) invasions(ctx context.Context, rt experiment.Runtime, m population.Moran) ([][]fixation, error) {
	n := len(g.strategies)
	if g.twoPopulations() || n == 1 {
		return nil, nil
	}
	flat := make([]fixation, 0, n*n)
	rt.Monitor.Begin(int64(n*n), "invasions")
	err := parallel.Ordered(ctx, rt.Threads, int64(n*n), func(_ context.Context, _ int, job int64) (fixation, error) {
		return g.invasion(m, g.strategies[int(job)/n], g.strategies[int(job)%n])
	}, func(_ int64, t fixation) error {
		flat = append(flat, t)
		rt.Monitor.Advance(1)
		return nil
	})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(0, "invasions")
	return slices.Collect(slices.Chunk(flat, n)), nil
}

// invasion takes the interval from the payoffs' own. The probability rises with the mutant's
// two payoffs and falls with the resident's, so its ends are at the ends of theirs.
func (g *populationGame) invasion(m population.Moran, mutant, resident strategy) (fixation, error) {
	var means, lows, highs [2][]float64
	pair, isExact := [2]strategy{mutant, resident}, true
	for i, s := range pair {
		for _, opponent := range pair {
			cell := g.cell(s, opponent)
			low, high := cell.Interval(game.Row)
			means[i] = append(means[i], cell.Mean[game.Row])
			lows[i], highs[i] = append(lows[i], low), append(highs[i], high)
			isExact = isExact && cell.Exact
		}
	}
	var found []float64
	for _, payoffs := range [][][]float64{means[:], {lows[0], highs[1]}, {highs[0], lows[1]}} {
		contest := population.Moran{Payoffs: population.Payoffs{A: payoffs}, Size: m.Size, Selection: m.Selection}
		p, err := contest.Fixation([]int{1, m.Size - 1})
		if err != nil {
			return fixation{}, err
		}
		if isExact {
			return exactFixation(p[0]), nil
		}
		found = append(found, p[0])
	}
	return fixation{Probability: found[0], CI95: [2]float64{found[1], found[2]}}, nil
}

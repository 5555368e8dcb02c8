package spatial

import (
	"context"
	"fmt"
	"math/big"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/random"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// independentSamples is how many samples of the agents' payoffs runs or trials take turns among.
//
// A lattice responds to payoffs in curves and jumps, so a mean over noisy payoffs is biased, and
// more runs would only narrow an interval around the wrong value. But each sample's result is
// about as likely to lie above the true one as below. All six then lie on one side 1 time in 32,
// so an interval that reaches them all holds (Kuchibhotla, Balakrishnan and Wasserman, 2024).
const independentSamples = 6

// sampleSeed returns the seed of the sample that the run with this seed uses. It is the low
// 64 bits, so that runs can share a sample while each is still decided by its own seed.
func (w *spatialWorld) sampleSeed(run random.Seed) random.Seed {
	if !w.metadata.Sampled {
		return random.Seed{}
	}
	_, low := halvesOf(run)
	return random.NewSeed(low)
}

// withSameSample returns the nth other seed that has the same sample.
func withSameSample(run random.Seed, n int64) random.Seed {
	high, low := halvesOf(run)
	seed, _ := random.ParseSeed(fmt.Sprintf("0x%x%016x", high+uint64(n), low))
	return seed
}

func halvesOf(seed random.Seed) (high, low uint64) {
	whole, _ := new(big.Int).SetString(seed.String(), 10)
	top, bottom := new(big.Int).DivMod(whole, new(big.Int).Lsh(big.NewInt(1), 64), new(big.Int))
	return top.Uint64(), bottom.Uint64()
}

// findPairings returns the agents' payoffs for the run with this seed, or nil if there are no agents.
// It works each sample out once.
func (w *spatialWorld) findPairings(ctx context.Context, run random.Seed, progress experiment.Monitor) (_ []repeatedfamily.Pairing, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	seed := w.sampleSeed(run)
	if w.matches != nil && w.pairings[seed] == nil {
		matches, rt := *w.matches, w.rt
		matches.Seed, rt.Monitor = seed, progress
		w.pairings[seed], err = matches.Pairings(ctx, rt)
	}
	return w.pairings[seed], err
}

// findSamples works out all the pairings that so many runs or trials need, in the order in which they take turns.
func (w *spatialWorld) findSamples(ctx context.Context, first random.Seed, users int64, progress experiment.Monitor) (all [][]repeatedfamily.Pairing, _ error) {
	if w.matches == nil {
		return nil, nil
	}
	samples := min(users, independentSamples)
	for i := range samples {
		monitor := progress
		if w.metadata.Sampled && i < samples-1 {
			monitor = withoutSpeed{progress}
		}
		pairings, err := w.findPairings(ctx, repeatSeed(first, i), monitor)
		if err != nil {
			return nil, err
		}
		all = append(all, pairings)
	}
	return all, nil
}

// withoutSpeed is the monitor of a phase whose speed is not worth a line of its own.
type withoutSpeed struct{ experiment.Monitor }

func (m withoutSpeed) End(float64, string) { m.Monitor.End(0, "") }

// measure returns a figure's mean over the runs. Its interval reaches the mean of each sample's own runs.
func (t *latticeTally) measure(figure int) experiment.Measure {
	m := t.estimate(figure)
	if !t.Sampled {
		return m
	}
	var sums, runs [independentSamples]float64
	for _, r := range t.runs {
		value, _ := r.figures[figure].Float64()
		sums[r.repeat%independentSamples] += value
		runs[r.repeat%independentSamples]++
	}
	for i, n := range runs {
		if n > 0 {
			m.Low, m.High = min(m.Low, sums[i]/n), max(m.High, sums[i]/n)
		}
	}
	return m
}

// samplesNote says how some runs or trials used the samples.
func samplesNote(users string, n int64) string {
	return fmt.Sprintf("The %s used %s of the payoffs; the table shows the first. The intervals allow for\ntheir error, which only more --samples make smaller.",
		users, report.Count(min(n, independentSamples), "independent sample"))
}

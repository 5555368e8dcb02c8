package spatial

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/random"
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
func (setup *modelSetup) sampleSeed(run random.Seed) random.Seed {
	if !setup.metadata.Sampled {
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
func (setup *modelSetup) findPairings(ctx context.Context, run random.Seed, progress experiment.Monitor) (_ []repeatedfamily.Pairing, err error) {
	setup.mu.Lock()
	defer setup.mu.Unlock()
	seed := setup.sampleSeed(run)
	if setup.matches != nil && setup.pairings[seed] == nil {
		matches, rt := *setup.matches, setup.rt
		matches.Seed, rt.Monitor = seed, progress
		setup.pairings[seed], err = matches.Pairings(ctx, rt)
	}
	return setup.pairings[seed], err
}

// findSamples works out all the pairings that so many runs or trials need, in the order in which they take turns.
func (setup *modelSetup) findSamples(ctx context.Context, first random.Seed, users int64, progress experiment.Monitor) (all [][]repeatedfamily.Pairing, _ error) {
	if setup.matches == nil {
		return nil, nil
	}
	samples := min(users, independentSamples)
	for i := range samples {
		monitor := progress
		if setup.metadata.Sampled && i < samples-1 {
			monitor = withoutSpeed{progress}
		}
		pairings, err := setup.findPairings(ctx, repeatSeed(first, i), monitor)
		if err != nil {
			return nil, err
		}
		all = append(all, pairings)
	}
	return all, nil
}

// shareSample resumes a checkpoint whose repeats all share one sample. They finish as they began.
// They cannot show that sample's error, so one extra run follows on each of the other independent
// samples. Those count in no mean, but the intervals reach them. givenSamples is --samples, or 0.
func (r *latticeRun) shareSample(ctx context.Context, pairings []repeatedfamily.Pairing, givenSamples int) error {
	if givenSamples == 0 {
		r.Samples = min(r.Samples, 1000) // the default of such a checkpoint
		r.setup.matches.Repeats = r.Samples
	}
	if hasSampled(pairings) && r.Repeats > 1 {
		r.extraRuns = independentSamples - 1
	}
	// The repeats do not take turns among samples, though each extra run draws its own.
	r.Sampled = hasSampled(pairings) && r.Repeats == 1
	r.setup.metadata.Sampled = hasSampled(pairings)
	for repeat := range r.Repeats {
		r.setup.pairings[r.setup.sampleSeed(r.seedOf(repeat))] = pairings
	}
	for extra := range r.extraRuns {
		if _, err := r.setup.findPairings(ctx, r.seedOf(r.Repeats+extra), withoutSpeed{r.rt.Monitor}); err != nil {
			return err
		}
	}
	return nil
}

func hasSampled(pairings []repeatedfamily.Pairing) bool {
	return slices.ContainsFunc(pairings, func(p repeatedfamily.Pairing) bool { return p.Method == repeatedfamily.SampledPairing })
}

// withoutSpeed is the monitor of a phase whose speed is not worth a line of its own.
type withoutSpeed struct{ experiment.Monitor }

func (m withoutSpeed) End(float64, string) { m.Monitor.End(0, "") }

// samplesNote says how some runs or trials used the samples.
func samplesNote(users string, n int64) string {
	return fmt.Sprintf("The %s used %s of the payoffs; the table shows the first. The intervals allow for\ntheir error, which only more --samples make smaller.",
		users, report.Count(min(n, independentSamples), "independent sample"))
}

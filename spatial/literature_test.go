package spatial_test

import (
	"math"
	"slices"
	"testing"

	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// The expected shares come from an independent simulation in C. Where its runs
// were long, these are smaller and shorter, and the tolerance is wider to match.
func TestLiterature(t *testing.T) {
	four, async := spatial.NeighborsVonNeumann, spatial.UpdateAsync
	szabo := func(b string) spatial.Model {
		return spatial.Model{B: rat(b), Neighbors: four, Update: async, Rule: spatial.Fermi(rat("0.1"))}
	}
	snowdrift := func(s, t string) spatial.Model {
		return spatial.Model{Game: matrix("1 "+s, t+" 0"), Neighbors: four, NoSelf: true, Update: async, Rule: spatial.Proportional()}
	}
	goods := func(r string) spatial.Model {
		return spatial.Model{Game: testutil.Must(spatial.PublicGoods(rat(r))), Neighbors: four, Update: async, Rule: spatial.Fermi(rat("0.5"))}
	}
	for _, c := range []struct {
		name            string
		model           spatial.Model
		side            int
		p               string
		burnIn, steps   int64
		want, tolerance float64
		slow            bool
	}{
		{"Nowak and May, no self-play", spatial.Model{B: rat("1.62"), NoSelf: true}, 200, "0.1", 300, 1000, 0.299, 0.003, false},
		{"Nowak and May, four neighbours", spatial.Model{B: rat("1.8"), Neighbors: four}, 200, "0.1", 300, 1000, 0.373, 0.003, false},
		{"Szabó and Tőke", szabo("1.4"), 128, "0.5", 200, 500, 0.521, 0.005, false},
		{"Szabó and Tőke, past the threshold", szabo("1.9"), 64, "0.5", 1000, 1, 0, 0, false},
		{"Hauert and Doebeli, r = 0.3", snowdrift("0.7", "1.3"), 100, "0.5", 600, 600, 0.59, 0.02, false},
		{"Hauert and Doebeli, r = 0.6", snowdrift("0.4", "1.6"), 100, "0.5", 600, 600, 0.18, 0.02, false},
		{"Szolnoki, Perc and Szabó", goods("4.5"), 100, "0.5", 500, 1500, 0.748, 0.015, true},
		{"Szolnoki, Perc and Szabó, below", goods("3.5"), 40, "0.5", 1000, 1, 0, 0, false},
		{"Szolnoki, Perc and Szabó, above", goods("6"), 40, "0.5", 1000, 1, 1, 0, false},
	} {
		if c.slow && !testutil.IsLong() {
			continue
		}
		start := testutil.Must(spatial.Random(t.Context(), c.side, c.side, rat(c.p), random.NewSeed(1)))
		_, counts := run(t, start, c.model, spatial.Options{}, c.burnIn+c.steps)
		sum := int64(0)
		for _, n := range counts[c.burnIn+1:] {
			sum += n
		}
		if mean := float64(sum) / float64(int64(c.side*c.side)*c.steps); math.Abs(mean-c.want) > c.tolerance {
			t.Errorf("%s: mean cooperation %.4f, want %v", c.name, mean, c.want)
		}
	}
}

func TestHubermanAndGlance(t *testing.T) {
	s, _ := run(t, testutil.Must(spatial.Center(99, 99)), spatial.Model{B: rat("1.85"), Update: spatial.UpdateAsync}, spatial.Options{}, 300)
	if _, absorbed := s.Absorbed(); !absorbed || s.Census().Cooperators != 0 {
		t.Errorf("the async kaleidoscope ends with %d cooperators", s.Census().Cooperators)
	}
}

// A defecting hub can hold out for a long time, so the share is high only in most runs.
func TestSantosAndPacheco(t *testing.T) {
	for kind, want := range map[spatial.GraphKind]float64{spatial.GraphScaleFree: 1, spatial.GraphRing: 0} {
		var ends []int64
		for seed := range uint64(5) {
			model := spatial.Model{B: rat("1.2"), Graph: build(kind, 500, 4, "0", seed), NoSelf: true, Rule: spatial.Proportional()}
			s, _ := run(t, evenMix(model, 0, 0, seed), model, spatial.Options{}, 3000)
			ends = append(ends, s.Census().Cooperators)
		}
		slices.Sort(ends)
		if math.Abs(float64(ends[2])/500-want) > 0.01 {
			t.Errorf("%v: the runs end with %v cooperators of 500", kind, ends)
		}
	}
}

func TestOhtsuki(t *testing.T) {
	testutil.Long(t)
	for benefit, want := range map[string]float64{"2": 0.0031, "4.26": 0.0099, "6": 0.0189} {
		f := donation(benefit)
		f.Trials = 30000
		wantFixation(t, f, want)
	}
}

package repeated

import (
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/testutil"
)

func BenchmarkRoundRobin(b *testing.B) {
	for _, c := range []struct {
		name, game string
		agents     []string
		repeats    int
	}{
		{"machines", "bos", []string{"uncompromising", "accommodating", "follower", "reluctant", "punitive"}, 10000},
		{"mixed", "bos-moods", []string{"reluctant", "random", "mood-swinger"}, 10000},
		{"learners", "bos", []string{"fictitious-play", "exponential-weights"}, 500},
	} {
		b.Run(c.name, func(b *testing.B) {
			m := &monitor{}
			for b.Loop() {
				testutil.Must(roundRobin(c.game, 5, c.repeats, c.agents...).Run(b.Context(), experiment.Runtime{Catalog: catalog.Builtin(), Threads: 1, Monitor: m}))
			}
			b.ReportMetric(m.simulated/b.Elapsed().Seconds(), "rounds/s")
		})
	}
}

type monitor struct {
	experiment.Silent
	simulated float64
}

func (m *monitor) End(amount float64, _ string) { m.simulated += amount }

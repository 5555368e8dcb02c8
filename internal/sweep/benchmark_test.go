package sweep

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/testutil"
)

func manyRepeats(jobs int) string {
	return fmt.Sprintf("{family: repeated, seed: 1, repeats: %d, settings: {game: bos, agents: [reluctant, punitive], noise: 0.05}}", jobs/4+1)
}

// BenchmarkJob is the cost of scheduling and storing a job that itself takes next to no time.
func BenchmarkJob(b *testing.B) { newFixture(b).run(manyRepeats(b.N), "x.db", Shard{}) }

// BenchmarkPoint is the same for a job that is a point of its own.
func BenchmarkPoint(b *testing.B) {
	newFixture(b).run(fmt.Sprintf("{family: spatial, seed: 1, settings: {size: 4, steps: 1}, sweep: {b: {from: 1, to: %d}}}", b.N), "x.db", Shard{})
}

func BenchmarkResults(b *testing.B) {
	l := newFixture(b)
	l.run(manyRepeats(20_000), "x.db", Shard{})
	r := l.open("x.db")
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			r.Summary(b.Context())
		}
	})
	for _, format := range []string{report.CSV, report.JSON} {
		b.Run("raw/"+format, func(b *testing.B) {
			for b.Loop() {
				report.Write(b.Context(), io.Discard, r.Raw(b.Context()), format)
			}
		})
	}
}

func BenchmarkSmallLattice(b *testing.B) {
	newFixture(b).run(fmt.Sprintf("{family: spatial, seed: 1, repeats: %d, settings: {size: 8, steps: 2}}", b.N), "x.db", Shard{})
}

// BenchmarkClass has 200 entrants, and so 40,000 lanes.
func BenchmarkClass(b *testing.B) {
	l := newFixture(b)
	for i := range 200 {
		l.write(fmt.Sprintf("agents/a%d.yaml", i), []string{stubborn, yielding}[i%2])
	}
	const text = "{family: repeated, seed: 1, repeats: 1, keep: moves, settings: {game: bos, noise: 0.05, agents: [agents/*]}}"
	rolling := func(s *Definition) { s.Served, s.Prune = true, true }
	l.run(text, "x.db", Shard{}, rolling)
	version := 0
	b.Run("submission", func(b *testing.B) {
		for b.Loop() {
			version++
			l.write("agents/a100.yaml", fmt.Sprintln(stubborn, "#", version))
			l.run(text, "x.db", Shard{}, rolling)
		}
	})
	b.Run("page", func(b *testing.B) {
		for b.Loop() {
			a := testutil.Must(OpenArchive(b.Context(), l.path("x.db")))
			_, _, err := a.Games(b.Context(), "a100", false, 0, 50)
			l.must(errors.Join(err, a.Close()))
		}
	})
	b.Run("verify", func(b *testing.B) {
		for b.Loop() {
			testutil.Must(l.verify("x.db"))
		}
	})
}

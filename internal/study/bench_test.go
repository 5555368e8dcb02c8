package study

import (
	"fmt"
	"io"
	"testing"

	"github.com/agon/agon/internal/report"
)

func manyRepeats(jobs int) string {
	return fmt.Sprintf("{family: repeated, seed: 1, repeats: %d, settings: {game: bos, agents: [reluctant, punitive], noise: 0.05}}", jobs/4+1)
}

// BenchmarkJob is the cost of scheduling and storing a job that itself takes next to no time.
func BenchmarkJob(b *testing.B) { newLab(b).run(manyRepeats(b.N), "x.db", Shard{}) }

// BenchmarkPoint is the same for a job that is a point of its own.
func BenchmarkPoint(b *testing.B) {
	newLab(b).run(fmt.Sprintf("{family: spatial, seed: 1, settings: {size: 4, steps: 1}, sweep: {b: {from: 1, to: %d}}}", b.N), "x.db", Shard{})
}

func BenchmarkResults(b *testing.B) {
	l := newLab(b)
	l.run(manyRepeats(20_000), "x.db", Shard{})
	r := l.open("x.db")
	b.Run("summary", func(b *testing.B) {
		for b.Loop() {
			r.Summary(b.Context())
		}
	})
	b.Run("raw", func(b *testing.B) {
		for b.Loop() {
			report.Write(b.Context(), io.Discard, r.Raw(b.Context()), report.CSV)
		}
	})
}

func BenchmarkSmallLattice(b *testing.B) {
	newLab(b).run(fmt.Sprintf("{family: spatial, seed: 1, repeats: %d, settings: {size: 8, steps: 2}}", b.N), "x.db", Shard{})
}

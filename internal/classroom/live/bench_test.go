package live

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/agon/agon/internal/testutil"
)

var labSize = flag.Int("laptops", 80, "the laptops in BenchmarkLabHour")

const copycat = `import agon

class Copycat(agon.Agent):
    def act(self, match: agon.Match) -> str:
        if match.round % 10 == 1:
            return match.random.choice(match.my_actions)
        return match.history[-1].opponent_action
`

// BenchmarkLabHour is a round of 80 laptops, each 30 ms from the server: 6,400 matches of 100 rounds.
// The laptops share the server's CPUs, and in "python" each has a process of the kit's.
func BenchmarkLabHour(b *testing.B) {
	b.Run("builtin", func(b *testing.B) {
		labHour(b, func(_ *testServer, i int) string { return []string{"reluctant", "punitive", "follower", "random"}[i%4] })
	})
	b.Run("python", func(b *testing.B) {
		testutil.NeedProgram(b, "python3")
		b.Setenv("AGON_CACHE", b.TempDir())
		labHour(b, func(r *testServer, _ int) string { return r.write("copycat.py", copycat) })
	})
}

func labHour(b *testing.B, agent func(r *testServer, i int) string) {
	for b.Loop() {
		r := onLoopback(b, "bos")
		r.settings, r.delay = "rounds: 100", 30*time.Millisecond
		var specs []string
		var students []*testLaptop
		for i := range *labSize {
			students = append(students, r.join(fmt.Sprint("entrant-", i), agent(r, i)))
			specs = append(specs, fmt.Sprint("live:entrant-", i))
		}
		records, took := r.play(nil, specs...)
		faults := 0
		for i, s := range students {
			s.quit()
			faults += len(faultsOf(fmt.Sprint("entrant-", i), records))
		}
		if len(records) != len(specs)*len(specs) || faults > 0 {
			b.Errorf("%d matches, with %d faults", len(records), faults)
		}
		b.ReportMetric(took.Seconds(), "s/round")
	}
}

package runner

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

// A testClass is a runner with a class's folder, whose name needs quoting everywhere.
type testClass struct {
	*Runner
	t    testing.TB
	root string
}

func newTestClass(t testing.TB) *testClass {
	root := filepath.Join(t.TempDir(), "Éco #1, [a] 'b'")
	return &testClass{New(Options{Catalog: catalog.Builtin(), Threads: 2, Scratch: filepath.Join(root, "scratch")}), t, root}
}

func (s *testClass) put(name, text string) string {
	path := filepath.Join(s.root, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		s.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		s.t.Fatal(err)
	}
	return path
}

// stubbornWith returns a machine for bos that is stubborn with some probability. All have one name, which the house has too.
func stubbornWith(p float64) string {
	return fmt.Sprintf("name: follower\ngame: no/such.yaml\nstates:\n  only: {play: {mix: {stubborn: %d/1000, compromise: %d/1000}}, next: only}\n", int(1000*p), 1000-int(1000*p))
}

// machines returns so many entrants, of which the later are the more stubborn.
func (s *testClass) machines(n int) (all []Entrant) {
	for i := range n {
		name := fmt.Sprintf("entrant-%d-v1", i+1)
		all = append(all, Entrant{name, s.put("agents/"+name+"/a, b.yaml", stubbornWith(float64(i+1)/float64(n+1)))})
	}
	return all
}

// builtins stand in for programs of gather, which would be slow to start.
func (s *testClass) builtins(players ...string) (all []Entrant) {
	for i, player := range players {
		all = append(all, Entrant{fmt.Sprintf("entrant-%d-v1", i+1), player})
	}
	return all
}

func (s *testClass) frozen(rules classfile.Rules) string {
	folder := filepath.Join(s.root, "rounds", string(rules.Kind))
	if err := s.Freeze(folder, rules, random.NewSeed(7)); err != nil {
		s.t.Fatal(err)
	}
	return folder
}

// played also returns how many games were new.
func (s *testClass) played(round Round) (Table, int64) {
	s.t.Helper()
	before := int64(-1)
	round.Progress = func(table Table) {
		if before < 0 {
			before = table.Done
		}
	}
	table, err := s.Play(s.t.Context(), round)
	if err != nil {
		s.t.Fatal(err)
	}
	return table, table.Done - before
}

// aside counts the games that a round's database holds, but no longer counts.
func (s *testClass) aside(folder string) int64 {
	db := testutil.Must(store.Read(s.t.Context(), filepath.Join(folder, databaseFile)))
	defer db.Close()
	return testutil.Must(db.CountSetAside(s.t.Context()))
}

// patient is a time limit that a busy machine does not reach.
const patient = "5m"

func bosRules(kind classfile.Kind, repeats int, house ...string) classfile.Rules {
	return classfile.Rules{
		Kind: kind, Family: "repeated", Game: "bos", House: house, Repeats: repeats,
		Settings: map[string]string{"rounds": "20", "move-timeout": patient, "start-timeout": patient},
	}
}

func gatherRules(kind classfile.Kind, teams string, games int, house ...string) classfile.Rules {
	return classfile.Rules{
		Kind: kind, Family: "gather", House: house, Repeats: games, PerEntrant: teams == "mixed",
		Settings: map[string]string{"teams": teams, "n": "3", "boards": "6x6,9x1", "max-turns": "200", "move-timeout": patient, "start-timeout": patient},
	}
}

func standingOf(table Table, name string) Standing {
	return table.Standings[slices.IndexFunc(table.Standings, func(s Standing) bool { return s.Entrant == name })]
}

type poolFunc func(ctx context.Context, run *sweep.Run) error

func (f poolFunc) Play(ctx context.Context, run *sweep.Run) error {
	return f(ctx, run)
}

func (f poolFunc) Check(ctx context.Context, run *sweep.Run, _ int64) error { return f(ctx, run) }

// countingPool plays as workers would, and counts the games that it is given.
func countingPool(games *atomic.Int64) JobPool {
	return poolFunc(func(ctx context.Context, run *sweep.Run) error {
		games.Add(run.Left())
		return run.PlayHere(ctx, sweep.ExecutorOptions{})
	})
}

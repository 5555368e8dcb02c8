package runner

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/random"
)

func TestOnlyANewEntrantsGamesArePlayed(t *testing.T) {
	moods := bosRules(classfile.Practice, 2, "mood-pleaser", "mood-swinger") // of one role each
	moods.Game = "bos-moods"
	for _, c := range []struct {
		rules    classfile.Rules
		entrants func(*testClass) []Entrant
		each     int64
	}{
		{bosRules(classfile.Practice, 2, "follower"), func(s *testClass) []Entrant { return s.machines(4) }, 2 * (2*4 + 1)},
		{moods, func(s *testClass) []Entrant { return s.machines(4) }, 2 * (2*3 + 2 + 1)},
		{gatherRules(classfile.Practice, "single", 3, "random"), func(s *testClass) []Entrant { return s.builtins("random", "hunter", "handshake") }, 2 * 3},
		{gatherRules(classfile.Practice, "mixed", 3, "random", "hunter"), func(s *testClass) []Entrant { return s.builtins("random", "hunter", "hunter", "handshake") }, 2 * 3},
	} {
		s := newTestClass(t)
		all, folder := c.entrants(s), s.frozen(c.rules)
		s.played(Round{Folder: folder, Entrants: all[1:]})
		s.frozen(c.rules)
		table, games := s.played(Round{Folder: folder, Entrants: all})
		if games != c.each || standingOf(table, all[0].Name).Games != c.each {
			t.Errorf("%s: a new entrant took %d games, want %d", c.rules.Family, games, c.each)
		}
		slices.Reverse(all)
		if again, games := s.played(Round{Folder: folder, Entrants: all, Redo: []string{all[0].Name}}); games != c.each || !reflect.DeepEqual(again, table) {
			t.Errorf("%s: to redo an entrant took %d games, and gave %+v", c.rules.Family, games, again)
		}
		if _, games := s.played(Round{Folder: folder, Entrants: all[1:]}); games != 0 {
			t.Errorf("%s: to leave took %d games", c.rules.Family, games)
		}
	}
}

func TestAFrozenRoundCanBeMoved(t *testing.T) {
	s := newTestClass(t)
	g, _ := s.Catalog.Games.Get("bos")
	rules := bosRules(classfile.Final, 2, s.put("house/tough: one.yaml", "states:\n  a: {play: stubborn, next: a}\n"), "follower")
	rules.Game = s.put("house/game.yaml", string(g.YAML()))
	entrants, folder := s.machines(2), s.frozen(rules)
	os.RemoveAll(filepath.Join(s.root, "house"))
	want, _ := s.played(Round{Folder: folder, Entrants: entrants})

	moved := filepath.Join(t.TempDir(), "elsewhere")
	if err := os.Rename(s.root, moved); err != nil {
		t.Fatal(err)
	}
	folder = strings.Replace(folder, s.root, moved, 1)
	if _, err := sweep.Load(filepath.Join(folder, experimentFile), s.Catalog); err != nil {
		t.Error(err)
	}
	for i := range entrants {
		entrants[i].Spec = strings.Replace(entrants[i].Spec, s.root, moved, 1)
	}
	if got, games := s.played(Round{Folder: folder, Entrants: entrants}); games != 0 || !reflect.DeepEqual(got, want) || !standingOf(got, "tough: one").House {
		t.Errorf("after a move %d games were played, which gave %+v", games, got)
	}
	for _, name := range []string{".", rulesFile, experimentFile} {
		if info, err := os.Stat(filepath.Join(folder, name)); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private: %v", name, err)
		}
	}
}

func TestFreezeReplacesTheCopies(t *testing.T) {
	s := newTestClass(t)
	s.put("house/bot/lib/helper.py", "")
	rules := bosRules(classfile.Practice, 1, filepath.Dir(s.put("house/bot/main.py", "import agon")))
	s.frozen(rules)
	s.put("house/bot/main.py", "import agon # again")
	folder := s.frozen(rules)
	copies, _ := filepath.Glob(filepath.Join(strings.ReplaceAll(folder, "[", "[[]"), "files/*/bot/lib/helper.py"))
	if len(copies) != 1 || !filepath.IsAbs(rules.House[0]) {
		t.Errorf("the copies are %q, and the caller's house is %q", copies, rules.House)
	}
	if err := s.Freeze(folder, bosRules(classfile.Practice, 1, filepath.Join(s.root, "gone.yaml")), random.NewSeed(1)); !input.IsBad(err) {
		t.Errorf("a missing file gave %v", err)
	}
	if f, err := readFrozen(folder); err != nil || f.Seed != random.NewSeed(7) {
		t.Errorf("a failure left %+v, %v", f, err)
	}
	s.put("rounds/practice/"+rulesFile, `{"version": 2, "seed": []}`)
	if _, err := s.Play(t.Context(), Round{Folder: folder}); err == nil || !strings.Contains(err.Error(), "newer agon") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestFewEntrants(t *testing.T) {
	for name, c := range map[string]struct {
		game, selfPlay string
		house          []string
		entrants       int
		games          int64
		standings      int
	}{
		"nobody":             {"bos", "true", nil, 0, 0, 0},
		"only the house":     {"bos", "true", []string{"follower"}, 0, 2, 1},
		"a house of a role":  {"bos-moods", "true", []string{"mood-pleaser"}, 0, 0, 0},
		"one against itself": {"bos", "true", nil, 1, 2, 1},
		"one alone":          {"bos", "false", nil, 1, 0, 1},
	} {
		s, rules := newTestClass(t), bosRules(classfile.Practice, 2, c.house...)
		rules.Game, rules.Settings["self-play"] = c.game, c.selfPlay
		if table, _ := s.played(Round{Folder: s.frozen(rules), Entrants: s.machines(c.entrants)}); table.Done != c.games || len(table.Standings) != c.standings || table.Standings == nil {
			t.Errorf("%s: got %+v", name, table)
		}
	}
}

func TestAnUnfitEntrantStopsNobody(t *testing.T) {
	s := newTestClass(t)
	entrants := append(s.machines(2), Entrant{"entrant-0-v1", s.put("old.yaml", "states:\n  a: {play: cooperate, next: a}\n")})
	round := Round{Folder: s.frozen(bosRules(classfile.Practice, 2)), Entrants: entrants}
	table, _ := s.played(round)
	if last := table.Standings[2]; table.Done != 8 || last != (Standing{Entrant: "entrant-0-v1"}) || len(table.Notes) != 1 {
		t.Errorf("got %+v", table)
	}
	os.Remove(entrants[0].Spec)
	if _, err := s.Play(t.Context(), round); err == nil {
		t.Error("a file that the host lost was counted against its entrant")
	}
}

// A lossySink stands between an executor and its run.
type lossySink struct {
	*sweep.Run
	put func(store.Job) error
}

func (s lossySink) Put(j store.Job) error { return s.put(j) }

func (s *testClass) jobsThrough(put func(*sweep.Run, store.Job) error) JobRunner {
	return poolFunc(func(ctx context.Context, run *sweep.Run) error {
		executor := sweep.NewExecutor(run.Definition, s.runtime(), sweep.ExecutorOptions{})
		for {
			task, err := run.Next(ctx, 1)
			if err != nil || len(task.Spans) == 0 {
				return err
			}
			if _, err := executor.Play(ctx, task, lossySink{run, func(j store.Job) error { return put(run, j) }}); err != nil {
				return err
			}
		}
	})
}

func TestUnplayedGamesAreMissed(t *testing.T) {
	s := newTestClass(t)
	round := Round{Folder: s.frozen(bosRules(classfile.Live, 1, "uncompromising", "follower", "punitive")), Entrants: []Entrant{{"entrant-1", "accommodating"}}}
	// Its lanes are first: against itself, and then both seatings with each of the house.
	round.Jobs = s.jobsThrough(func(run *sweep.Run, j store.Job) error {
		if j.Lane == 1 || j.Lane > 3 && j.Lane <= 7 {
			return nil
		}
		return run.Put(j)
	})
	table, _ := s.played(round)
	if got := standingOf(table, "entrant-1"); table.Done != 11 || got.Games != 2 || got.Missed != 5 || *got.Score != 3 || standingOf(table, "follower").Missed != 2 {
		t.Errorf("got %+v in %+v", got, table)
	}
}

func TestAHostsFailureIsNoScore(t *testing.T) {
	s := newTestClass(t)
	round := Round{Folder: s.frozen(bosRules(classfile.Final, 2)), Entrants: s.machines(2)}
	round.Jobs = s.jobsThrough(func(run *sweep.Run, j store.Job) error {
		if j.Lane == 2 {
			j = store.Job{Lane: j.Lane, Repeat: j.Repeat, Failure: "no room\ngoroutine 1"}
		}
		return run.Put(j)
	})
	if _, err := s.Play(t.Context(), round); err == nil || !strings.HasSuffix(err.Error(), "no room") {
		t.Errorf("got %v", err)
	}
	round.Jobs = nil
	if table, games := s.played(round); games != 2 || table.Done != 8 {
		t.Errorf("%d more games gave %+v", games, table)
	}
}

func TestProgressAndResuming(t *testing.T) {
	s := newTestClass(t)
	round := Round{Folder: s.frozen(bosRules(classfile.Final, 4)), Entrants: s.machines(3)}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var seen Table
	round.Progress = func(table Table) {
		seen = table
		if table.Done == 9 && table.Standings != nil && table.Standings[0].Score != nil { // The first repeat is played.
			cancel()
		}
	}
	round.Jobs = s.jobsThrough(func(run *sweep.Run, j store.Job) error {
		if j.Repeat > 0 {
			<-ctx.Done()
			return ctx.Err()
		}
		return run.Put(j)
	})
	if _, err := s.Play(ctx, round); !errors.Is(err, context.Canceled) || seen.Games != 36 || seen.Standings[0].Missed == 0 || seen.Standings[0].Rank != 1 {
		t.Fatalf("got %v after %+v", err, seen)
	}
	round.Jobs = nil
	if table, games := s.played(round); games != 27 || len(table.Notes) > 0 {
		t.Errorf("%d more games gave %+v", games, table)
	}
}

func TestOnlyPracticeDropsOldGames(t *testing.T) {
	for kind, want := range map[classfile.Kind]int64{classfile.Practice: 0, classfile.Final: 3} {
		s := newTestClass(t)
		round := Round{Folder: s.frozen(bosRules(kind, 1)), Entrants: s.machines(2)}
		s.played(round)
		round.Entrants = round.Entrants[:1]
		for range pruneEvery {
			s.played(round)
		}
		if got := s.aside(round.Folder); got != want {
			t.Errorf("%s: %d games are set aside, want %d", kind, got, want)
		}
	}
}

func TestAbsentLaptopsHaveNoScore(t *testing.T) {
	s := newTestClass(t)
	s.Sandbox = true
	idle := poolFunc(func(context.Context, *sweep.Run) error { return nil })
	for _, rules := range []classfile.Rules{bosRules(classfile.Live, 1), gatherRules(classfile.Live, "mixed", 1)} {
		folder := s.frozen(rules)
		table, _ := s.played(Round{Folder: folder, Entrants: []Entrant{{"entrant-1", "live:entrant-1"}, {"entrant-2", "live:entrant-2"}}, Jobs: idle})
		if got := table.Standings[1]; table.Games != 4 || got.Entrant != "entrant-2" || got.Score != nil || got.Rank != 0 || got.Missed < 2 {
			t.Errorf("got %+v", table)
		}
		os.RemoveAll(folder)
	}
}

func TestABrokenProgramHurtsOnlyItself(t *testing.T) {
	testutil.Long(t)
	testutil.NeedProgram(t, "python3")
	const yielding = "import agon\nclass A(agon.Agent):\n    def act(self, match): return 'compromise'\n"
	for game, games := range map[string]int64{"bos": 5, "bos-moods": 0} { // of the entrant with one role
		s, rules := newTestClass(t), bosRules(classfile.Final, 1)
		rules.Game = game
		s.put("one/a.py", yielding)
		entrants := append(s.machines(1),
			Entrant{"entrant-2-v1", s.put("broken.py", "def (")},
			Entrant{"entrant-3-v1", filepath.Dir(s.put("one/agon.yaml", "role: row\ngame: no/such.yaml\n"))})
		table, _ := s.played(Round{Folder: s.frozen(rules), Entrants: entrants})
		machine, broken, oneRole := standingOf(table, "entrant-1-v1"), standingOf(table, "entrant-2-v1"), standingOf(table, "entrant-3-v1")
		if machine.Faults != 0 || *machine.Score <= 0 || *broken.Score != 0 || broken.Faults == 0 || oneRole.Games != games || oneRole.Faults != 0 {
			t.Errorf("%s: got %+v", game, table)
		}
	}
}

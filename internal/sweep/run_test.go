package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	gatherfamily "github.com/agon/agon/internal/family/gather"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
	"github.com/agon/agon/repeated"
)

const (
	stubborn = "states:\n  only: {play: stubborn, next: only}\n"
	yielding = "states:\n  only: {play: compromise, next: only}\n"
)

func tournamentFile(repeats int, noises, agents string) string {
	return fmt.Sprintf("{family: repeated, seed: 5, repeats: %d, settings: {game: bos, rounds: 10, agents: [%s]}, sweep: {noise: [%s]}}", repeats, agents, noises)
}

func TestAFileReportsWhatItsCommandDoes(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	l.write("thirds.yaml", "actions: [stubborn, compromise]\npayoffs: [[[0, 0], [7e30, 1/3]], [[3, 2/7], [0, -1]]]")
	l.catalog.Agents.Add("flaky", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int { return v.Random().IntN(201) / 100 })
	}))
	for i, c := range []struct {
		family    string
		arguments []string
		flags     string
	}{
		{"repeated", []string{"bos-moods", "mood-swinger", "reluctant-moods", "equilibrium"}, "noise=0.05 repeats=3"},
		{"repeated", []string{l.path("thirds.yaml"), "random", "follower", "fictitious-play"}, "noise=1/7 repeats=5 self-play=false"},
		{"spatial", nil, "size=12 steps=20 burn-in=5 repeats=3 rule=fermi update=async measure=all"},
		{"spatial", nil, "size=12 steps=5 game=ipd agents=tit-for-tat,random,defector rounds=5 samples=10"},
		{"gather", []string{"hunter", "handshake"}, "n=2,3 boards=6x5,9x1 games=9"},
		{"gather", []string{"hunter", "handshake", "random"}, "l=5 w=5 teams=mixed games=30"},
		{"repeated", []string{"bos", "flaky", "follower"}, "repeats=20 self-play=false"},
	} {
		f, _ := family.Find(c.family)
		k := f.Commands[0]
		e := k.New(experiment.Arguments{})
		settings := e.Settings()
		for _, s := range settings {
			for flag := range strings.FieldsSeq(c.flags + " seed=9 retire-after=0") {
				if name, value, _ := strings.Cut(flag, "="); name == s.Name {
					l.must(s.Set(value))
				}
			}
		}
		switch e := e.(type) {
		case *repeatedfamily.RoundRobin:
			e.Game, e.Agents = c.arguments[0], c.arguments[1:]
		case *gatherfamily.TeamTournament:
			e.Players = c.arguments
		}
		file, db := string(Print(k, e, settings)), fmt.Sprint(i, ".db")
		want := testutil.Must(e.Run(t.Context(), l.runtime()))
		l.run(file, db, Shard{})
		got := testutil.Must(l.open(db).Summary(t.Context()))
		format := report.JSON
		if slices.Contains(c.arguments, "flaky") { // whose first fault depends on the order of play
			format = report.CSV
		}
		if l.text(got, format) != l.text(want, format) {
			t.Errorf("%s gave\n%s\nand the command\n%s", file, l.text(got, report.Text), l.text(want, report.Text))
		}
	}
}

func TestOnlyNewJobsAreRun(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	l.write("mine.yaml", stubborn)
	for _, step := range []struct {
		file, mine string
		jobs       int64
		aside      bool
	}{
		{tournamentFile(3, "0.1", "random, mine.yaml"), stubborn, 12, false},
		{tournamentFile(3, "1/10", "random, mine.yaml"), stubborn, 0, false},
		{tournamentFile(5, "0.1", "random, mine.yaml"), stubborn, 8, false},
		{strings.Replace(tournamentFile(5, "0.1", "random, mine.yaml"), "rounds", "move-timeout: 9s, rounds", 1), stubborn, 0, false},
		{tournamentFile(5, "0.2, 0.1", "random, mine.yaml"), stubborn, 20, false},
		{tournamentFile(5, "0.2, 0.1", "follower, mine.yaml, random"), stubborn, 50, false},
		{tournamentFile(2, "0.2, 0.1", "follower, mine.yaml, random"), stubborn, 0, false},
		{tournamentFile(2, "0.2, 0.1", "follower, mine.yaml, random"), yielding, 20, true},
		{tournamentFile(5, "0.2, 0.1", "follower, mine.yaml, random"), stubborn, 0, true},
		{strings.Replace(tournamentFile(1, "0.2", "random"), "rounds: 10", "rounds: 11", 1), stubborn, 1, true},
		{strings.Replace(tournamentFile(1, "0.2", "random"), "seed: 5", "seed: 6", 1), stubborn, 1, true},
	} {
		l.write("mine.yaml", step.mine)
		l.notes.Reset()
		os.Remove(l.path("fresh.db"))
		jobs := l.run(step.file, "x.db", Shard{})
		if aside := strings.Contains(l.notes.String(), "set aside"); jobs != step.jobs || aside != step.aside {
			t.Errorf("%s ran %d jobs, and said: %s", step.file, jobs, &l.notes)
		}
		l.run(step.file, "fresh.db", Shard{})
		if l.results("x.db") != l.results("fresh.db") {
			t.Errorf("%s differs from a fresh run", step.file)
		}
	}
}

func TestADefaultThatIsWrittenOutCountsOnlyWhereItMatters(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	for _, step := range []struct {
		settings string
		jobs     int64
	}{
		{"", 1},
		{"p: 0.1, ties: first, b: 37/20", 0},
		{"game: ipd, agents: [grudger, defector]", 1},
		{"game: ipd, agents: [grudger, defector], p: 0.1", 1}, // in place of equal shares
	} {
		if jobs := l.run("{family: spatial, seed: 1, settings: {size: 5, steps: 1, "+step.settings+"}}", "x.db", Shard{}); jobs != step.jobs {
			t.Errorf("%s ran %d jobs", step.settings, jobs)
		}
	}
}

func TestAFileWithNoSeedKeepsItsFirst(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	file := strings.Replace(tournamentFile(2, "0.1", "random"), "seed: 5, ", "", 1)
	if first, second := l.run(file, "x.db", Shard{}), l.run(file, "x.db", Shard{}); first != 2 || second != 0 {
		t.Errorf("ran %d jobs, and then %d", first, second)
	}
}

type broken struct{ mended *bool }

func (broken) Act(v *repeated.View) int { return v.Random().IntN(2)*3 - 3 }
func (b broken) Err() error {
	if *b.mended {
		return nil
	}
	return errors.New("no more files")
}

func TestAFailingJobIsReportedAndTriedAgainLater(t *testing.T) {
	t.Parallel()
	l, mended := newFixture(t), false
	l.catalog.Agents.Add("broken", "", repeated.StrategyFunc(func(game.Side) repeated.Agent { return broken{&mended} }))
	file := tournamentFile(200, "0", "broken, random")
	l.run(file, "x.db", Shard{})
	r := l.open("x.db")
	if err := r.Failure(); err == nil || !strings.Contains(err.Error(), "row = broken, column = broken, repeat 0: no more files") || r.Done < 200 || len(r.Failures) > 300 {
		t.Errorf("%d done, %d failed: %v", r.Done, len(r.Failures), err)
	}
	r.Close()
	mended = true
	l.run(file, "x.db", Shard{})
	if l.open("x.db").Failure() != nil || l.open("x.db").Done != 800 {
		t.Error("the failed jobs were not run again")
	}
}

func TestFaultsCanBePlayedAgain(t *testing.T) {
	t.Parallel()
	l, action := newFixture(t), -1
	l.catalog.Agents.Add("ill", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(*repeated.View) int { return action })
	}))
	file := strings.Replace(tournamentFile(2, "0", "ill, random"), "seed", "keep: replay, seed", 1)
	l.run(file, "x.db", Shard{})
	action = 0
	left := l.run(file, "x.db", Shard{}, func(s *Definition) { s.RedoFaults = true })
	l.run(file, "fresh.db", Shard{})
	if left != 6 || l.results("x.db") != l.results("fresh.db") {
		t.Errorf("played %d jobs again, to give\n%s", left, l.results("x.db"))
	}
}

func TestTheSandboxAlsoHoldsInADryRun(t *testing.T) {
	t.Parallel()
	testutil.NeedProgram(t, "python3")
	if sandbox.Probe(t.Context()).Level == sandbox.None {
		testutil.Skip(t, "no sandbox works here")
	}
	l := newFixture(t)
	l.write("bot.py", fmt.Sprintf("open(%q, 'w')", l.path("trace")))
	for _, confined := range []bool{true, false} {
		s := l.parse(tournamentFile(1, "0", "bot.py"))
		s.Sandbox = confined
		testutil.Must(NewPreview(t.Context(), s, l.path("x.db"), Shard{}, l.runtime()))
		if _, err := os.Stat(l.path("trace")); (err != nil) != confined {
			t.Errorf("with the sandbox %v: %v", confined, err)
		}
	}
}

func TestASecondRunWaitsItsTurn(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	file := tournamentFile(3, "0.1", "random")
	first := l.begin(file, "x.db", Shard{})
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := store.Open(ctx, l.path("x.db"), store.Options{Note: func(string) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Fatal("a second writer got in: ", err)
	}
	l.must(first.PlayHere(t.Context(), ExecutorOptions{}))
	go first.Close()
	if left := l.run(file, "x.db", Shard{}); left != 0 {
		t.Errorf("the second run played %d jobs", left)
	}
}

func TestJobsOfAnotherBuildAreMentioned(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	for i := range 2 {
		l.run(tournamentFile(i+1, "0", "random"), "x.db", Shard{})
		l.sql("x.db", "UPDATE run SET build = 'older'")
		if said := strings.Count(l.notes.String(), "another build"); said != i {
			t.Errorf("run %d said: %s", i, &l.notes)
		}
	}
}

package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync/atomic"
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

// Shards are run with jobs lost at random, as after crashes, while the experiment grows.
func TestEachJobIsHandedOutOnceAndStaysInItsShard(t *testing.T) {
	t.Parallel()
	l, chance := newFixture(t), rand.New(rand.NewPCG(1, 2))
	l.write("program.py", "") // never started, but its lanes come in blocks
	owners, stored := map[string]int{}, map[string]bool{}
	for _, file := range []string{tournamentFile(30, "0.1", "random, program.py"), tournamentFile(83, "0.3, 0.1", "program.py, random")} {
		total := int64(0)
		for index := range 3 {
			for attempt := range 3 {
				r := l.begin(file, fmt.Sprint(index, ".db"), Shard{index, 3})
				keys, left := map[int64]string{}, r.Left()
				l.must(r.db.Progress(t.Context(), func(s store.LaneProgress) error { keys[s.Lane] = string(s.Key); return nil }))
				for {
					task := testutil.Must(r.Next(t.Context(), 2))
					if len(task.Spans) == 0 {
						break
					}
					r.Timed(task, []float64{chance.Float64() / 50})
					for _, span := range task.Spans {
						for repeat := span.First; repeat < span.First+span.Count; repeat++ {
							job := fmt.Sprint(keys[span.Lane], repeat)
							if owner, seen := owners[job]; stored[job] || seen && owner != index {
								t.Fatalf("%+v came again", span)
							}
							owners[job], left = index, left-1
							if attempt == 2 || chance.IntN(2) == 0 {
								stored[job] = true
								l.must(r.Put(store.Job{Lane: span.Lane, Repeat: repeat, Record: []byte("{}")}))
							}
						}
					}
				}
				l.must(r.Close())
				if left != 0 || attempt == 2 && r.Left() != 0 {
					t.Fatalf("%d jobs were never handed out", left)
				}
				if attempt == 2 {
					total += r.Jobs()
				}
			}
		}
		if total != int64(len(stored)) || total != 4*30 && total != 8*83 {
			t.Errorf("the shards have %d jobs, and %d were stored", total, len(stored))
		}
	}
}

func TestTheFirstJobsCoverTheSweep(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	r := l.begin(tournamentFile(100, "{from: 0, to: 0.63, step: 0.01}", "random"), "x.db", Shard{})
	defer r.Close()
	quarters := map[int64]bool{}
	for jobs := 0; jobs < 64; {
		task := testutil.Must(r.Next(t.Context(), 1))
		r.Timed(task, []float64{0.001})
		for _, span := range task.Spans {
			jobs++
			if jobs <= 64 && (span.First != 0 || span.Count != 1) {
				t.Fatalf("job %d is %+v", jobs, span)
			}
			quarters[span.Point/16] = true
			if jobs == 4 && len(quarters) != 4 {
				t.Fatalf("the first jobs are in the quarters %v", quarters)
			}
		}
	}
}

func TestShardsMergeToTheWhole(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	file := strings.Replace(tournamentFile(7, "0.1, 0.2", "random, follower"), "seed", "keep: replay, seed", 1)
	var shards []string
	for index := range 5 {
		l.run(file, fmt.Sprint(index, ".db"), Shard{index, 5})
		shards = append(shards, l.path(fmt.Sprint(index, ".db")))
	}
	l.run(file, "whole.db", Shard{})
	l.run(strings.Replace(file, "rounds: 10", "rounds: 9", 1), "other.db", Shard{1, 5})
	l.run(file, "half.db", Shard{1, 2})
	l.must(l.begin(file, "idle.db", Shard{4, 5}).Close())
	newer := newFixture(t)
	newer.catalog.Agents.SetVersion("follower", 2)
	newer.run(file, "1.db", Shard{1, 5})
	for want, paths := range map[string][]string{
		"built-ins differ": {l.path("m.db"), shards[0], newer.path("1.db")},
		"missing: 0-2,4":   {l.path("m.db"), shards[3]},
		"unfinished: 4":    append([]string{l.path("m.db"), l.path("idle.db")}, shards[:4]...),
		"differ":           {l.path("m.db"), shards[0], l.path("other.db")},
		"one of 2 shards":  {l.path("m.db"), shards[0], l.path("half.db")},
		"each shard once":  {l.path("m.db"), shards[0], shards[0]},
		"is no shard":      {l.path("m.db"), l.path("whole.db")},
		"itself a shard":   shards,
	} {
		if err := Merge(t.Context(), paths[0], paths[1:], false, l.Note); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if _, err := os.Stat(l.path("m.db")); err == nil {
		t.Error("a merge that was refused left a file")
	}
	l.must(Merge(t.Context(), l.path("m.db"), shards[:2], true, l.Note))
	l.must(Merge(t.Context(), l.path("m.db"), shards, false, l.Note))
	if l.results("m.db") != l.results("whole.db") || l.run(file, "m.db", Shard{}) != 0 {
		t.Error("the merged results differ")
	}
	files, err := l.open("m.db").Extract(t.Context(), l.path("out"))
	if _, missing := os.Stat(l.path("out/1_noise=0.2/1_row=random_column=follower/6-replay.json")); cmp.Or(err, missing) != nil || files != 56+3 {
		t.Errorf("extracted %d files: %v", files, cmp.Or(err, missing))
	}
}

func TestAnInputThatChangesStopsTheRun(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	l.write("mine.yaml", stubborn)
	r := l.begin(tournamentFile(3, "0.1", "mine.yaml"), "x.db", Shard{})
	l.write("mine.yaml", yielding)
	err := errors.Join(r.PlayHere(t.Context(), ExecutorOptions{}), r.Close())
	if done := l.open("x.db").Done; err == nil || !strings.Contains(err.Error(), "changed during the run") || done != 0 {
		t.Errorf("stored %d jobs: %v", done, err)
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

func TestAPathInAListMayHoldAComma(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	l.write("a,b.yaml", stubborn)
	l.run("{family: spatial, settings: {game: bos, agents: ['a,b.yaml', follower], size: 3, steps: 1}}", "x.db", Shard{})
	if l.open("x.db").Done != 1 {
		t.Error(l.open("x.db").Failure())
	}
}

func TestLinks(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	l.write("bot/main.py", "")
	l.write("scratch/helper.py", "")
	if errors.Join(os.Symlink("scratch/real.db", l.path("x.db")), os.Symlink("../scratch/helper.py", l.path("bot/helper.py"))) != nil {
		t.Skip("this system allows no links")
	}
	l.run(tournamentFile(2, "0", "random"), "x.db", Shard{})
	if l.open("scratch/real.db").Done != 2 {
		t.Error("the database is not where its link leads")
	}
	if _, err := Parse(l.path("x.yaml"), []byte(tournamentFile(2, "0", "bot")), l.catalog); err == nil || !strings.Contains(err.Error(), "leads out") {
		t.Errorf("got %v", err)
	}
}

func TestASweepPlaysTheSameFromItsJSON(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	l.write("deep/mine.yaml", stubborn)
	file := tournamentFile(3, "0.1", "deep/mine.yaml, random")
	l.run(file, "here.db", Shard{})
	r := l.begin(file, "there.db", Shard{})
	data := testutil.Must(json.Marshal(r.Definition))
	sent := new(Definition)
	fetch := func(hash string) ([]byte, error) { return r.Blob(t.Context(), hash) }
	l.must(json.Unmarshal(data, sent))
	l.must(sent.Unpack(t.TempDir(), fetch))
	executor := NewExecutor(sent, l.runtime(), ExecutorOptions{})
	for task, _ := r.Next(t.Context(), 1); len(task.Spans) > 0; task, _ = r.Next(t.Context(), 1) {
		for range 2 {
			testutil.Must(executor.Play(t.Context(), task, r))
		}
	}
	l.must(r.Close())
	if l.results("there.db") != l.results("here.db") || r.Left() != 0 {
		t.Error("the results differ")
	}
	sent.Inputs["deep/mine.yaml"].Files[0].Path = "../mine.yaml"
	if sent.Unpack(t.TempDir(), fetch) == nil {
		t.Error("a file was unpacked outside its folder")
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

// A planCounter is a strategy that counts how often it is prepared for a game, as it is in each plan.
type planCounter struct{ count *atomic.Int64 }

func (c planCounter) Prepare(context.Context, game.Side) (func() repeated.Agent, error) {
	c.count.Add(1)
	return func() repeated.Agent { return repeated.AgentFunc(func(*repeated.View) int { return 0 }) }, nil
}

func TestAPointIsPlannedOnceToBeCheckedAndStored(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	var count atomic.Int64
	l.catalog.Agents.Add("counter", "", planCounter{&count})
	l.must(l.begin(tournamentFile(1, "0.1", "counter"), "one.db", Shard{}).Close())
	each := count.Swap(0)
	l.must(l.begin(tournamentFile(1, "{from: 0.01, to: 0.2, step: 0.01}", "counter"), "many.db", Shard{}).Close())
	if got := count.Swap(0); each == 0 || got != 20*each || l.open("many.db").Jobs != 20 {
		t.Errorf("one plan prepares the agent %d times, and storing 20 points did so %d times", each, got)
	}
	l.run(tournamentFile(1, "0.1, 0.2", "counter"), "few.db", Shard{})
	if got := count.Load(); got != 2*each {
		t.Errorf("one plan prepares the agent %d times, and playing 2 points did so %d times", each, got)
	}
}

func TestAMistakeAtTheLastPointMakesNoDatabase(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	s := l.parse(tournamentFile(1, "{from: 0, to: 1.1, step: 0.1}", "random"))
	_, err := Begin(t.Context(), s, l.path("x.db"), Shard{}, l.runtime())
	if files, _ := os.ReadDir(l.dir); err == nil || len(files) > 0 {
		t.Errorf("got %v, and the files %v", err, files)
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

package sweep

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/testutil"
)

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

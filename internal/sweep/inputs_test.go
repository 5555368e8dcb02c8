package sweep

import (
	"encoding/json"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/agon/agon/internal/testutil"
)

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

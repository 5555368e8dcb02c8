package resultspage

import (
	"bytes"
	"database/sql"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input/jsonapi"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/repeated"
)

func TestThePageFollowsChangesThatKeepTheNumberOfJobs(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	path := filepath.Join(t.TempDir(), "x.db")
	run := func(action int) {
		c := catalog.Builtin()
		c.Agents.Add("mine", "", repeated.StrategyFunc(func(game.Side) repeated.Agent {
			return repeated.AgentFunc(func(*repeated.View) int { return action })
		}))
		s, err := sweep.Parse("x.yaml", []byte("family: repeated\nseed: 1\nrepeats: 2\nsettings: {game: ipd, agents: [mine, defector]}"), c)
		must(err)
		s.RedoFaults = true
		r, err := sweep.Begin(t.Context(), s, path, sweep.Shard{}, experiment.Runtime{Catalog: c, Threads: 1, Monitor: experiment.Silent{}})
		must(err)
		must(r.PlayHere(t.Context(), sweep.ExecutorOptions{}))
		must(r.Close())
	}
	reportOf := func(d *database) []byte {
		file, err := d.report(httptest.NewRequest("GET", "/", nil))
		must(err)
		return file.(jsonapi.File).Data
	}
	const illegal = 9
	run(illegal)
	served := newDatabase(path)
	for _, change := range []struct {
		name string
		make func()
	}{
		{"faults are played again, too soon for the clock", func() {
			info, err := os.Stat(path)
			must(err)
			run(0)
			must(os.Chtimes(path, time.Time{}, info.ModTime()))
		}},
		{"the database is made anew", func() {
			must(os.Remove(path))
			run(1)
		}},
		{"another program edits a job", func() {
			db, err := sql.Open("sqlite", path)
			must(err)
			_, err = db.Exec("UPDATE job SET record = json_set(record, '$.row_score', 300)")
			must(err)
			must(db.Close())
			must(os.Chtimes(path, time.Time{}, time.Now().Add(-time.Minute)))
		}},
	} {
		before, version := reportOf(served), served.last.Version
		change.make()
		after := reportOf(served)
		if bytes.Equal(after, before) || !bytes.Equal(after, reportOf(newDatabase(path))) || served.last.Version == version {
			t.Errorf("the page is stale after %s", change.name)
		}
		version = served.last.Version
		reportOf(served)
		if served.last.Version != version {
			t.Errorf("after %s, to read the page changes its version", change.name)
		}
	}
}

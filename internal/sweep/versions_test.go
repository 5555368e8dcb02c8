package sweep

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/testutil"
)

const donationGame = "actions: [cooperate, defect]\npayoffs: [[[2, 2], [-1, 3]], [[3, -1], [0, 0]]]\n"

// openReleased copies a gzipped database to old.db, and checks its jobs against the CSV file beside it.
func (l *fixture) openReleased(path string) *Results {
	l.Helper()
	unpacking := testutil.Must(gzip.NewReader(bytes.NewReader(testutil.Must(os.ReadFile(path)))))
	l.write("old.db", string(testutil.Must(io.ReadAll(unpacking))))
	want := testutil.Must(os.ReadFile(strings.TrimSuffix(path, "db.gz") + "csv"))
	r := l.open("old.db")
	if got := l.text(r.Raw(l.Context()), "csv"); got != strings.ReplaceAll(string(want), "\r", "") {
		l.Errorf("the released jobs open as\n%s", got)
	}
	return r
}

// Each released format has a database of each command with records of its own. Never write these again.
func TestReleasedDatabasesOpenWholeAndResume(t *testing.T) {
	paths, _ := filepath.Glob("testdata/format*/*.db.gz")
	if len(paths) < 5 {
		t.Fatal("the fixtures are missing")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			l := newFixture(t)
			r := l.openReleased(path)
			testutil.Must(r.Extract(t.Context(), l.path("files")))
			r.Close()
			source := r.Source
			if filepath.Base(path) == "agents.db.gz" { // its cells played themselves, which is no longer the default
				source = strings.Replace(source, "settings: {", "settings: {self: true, ", 1)
			}
			l.run(source, "new.db", Shard{})
			if jobs := l.run(source, "old.db", Shard{}); jobs != 0 || l.results("old.db") != l.results("new.db") {
				t.Errorf("%d jobs were run again, or today's results differ", jobs)
			}
		})
	}
}

// These databases were made when every built-in and command had version 1. Never write them again.
func TestReleasedJobsAreSetAsideOnlyIfTheirMeaningChanged(t *testing.T) {
	for _, c := range []struct {
		name string
		// again counts the jobs that must be played again.
		again int64
	}{
		// Each but the last two sweeps ipd and the donation game.
		{"tournament", 6}, // 3 of the donation game's 4 seatings, twice
		{"expect", 1},
		{"lattice", 2},
		{"explain", 1},
		{"train", 1},
		{"evolve", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			l, db := newFixture(t), "old.db"
			l.write("donation.yaml", donationGame)
			r := l.openReleased("testdata/version1/" + c.name + ".db.gz")
			if c.name == "tournament" {
				audit := testutil.Must(r.Verify(t.Context(), experiment.Silent{}))
				l.must(audit.Failure())
			}
			r.Close()
			if again := l.run(r.Source, db, Shard{}); again != c.again || !strings.Contains(l.notes.String(), "set aside") {
				t.Errorf("%d jobs were played again, not %d, with the notes: %s", again, c.again, &l.notes)
			}
			l.run(r.Source, "new.db", Shard{})
			jobs := func(db string) string { return l.text(l.open(db).Raw(t.Context()), "csv") }
			if jobs(db) != jobs("new.db") {
				t.Errorf("old jobs are mixed with new ones: got\n%s\nwant\n%s", jobs(db), jobs("new.db"))
			}
		})
	}
}

func TestRaisingAVersionPlaysOnlyItsJobsAgain(t *testing.T) {
	agent := func(c *catalog.Catalog) { c.Agents.SetVersion("cycler", 2) }
	player := func(c *catalog.Catalog) { c.Players.SetVersion("hunter", 2) }
	const head = "seed: 1\nfamily: "
	for _, c := range []struct {
		text  string
		raise func(*catalog.Catalog)
		again int64
	}{
		{"repeated\nrepeats: 1\nsettings: {game: ipd, agents: ['Cycler:moves=CCD', defector]}", agent, 3},
		{"repeated\nrepeats: 1\nsettings: {game: bos, rounds: 5}", func(c *catalog.Catalog) { c.Agents.SetVersion("follower", 2) }, 19},
		{"repeated\ncommand: evolve\nsettings: {game: matching-pennies, rounds: 5, samples: 2}", func(c *catalog.Catalog) { c.Agents.SetVersion("random", 2) }, 1},
		{"repeated\ncommand: evolve\nsettings: {game: matching-pennies, rounds: 5, samples: 2}", agent, 0},
		{"repeated\ncommand: beat\nsettings: {game: ipd, rounds: 5, agents: [cycler]}", agent, 1},
		{"spatial\nsettings: {size: 5, steps: 2, agents: [cycler, defector]}", agent, 1},
		{"spatial\nsettings: {size: 5, steps: 2}\nsweep: {rule: [best, 'fermi:temperature=1']}", func(c *catalog.Catalog) { c.Rules.SetVersion("fermi", 2) }, 1},
		{"spatial\nsettings: {size: 5, steps: 2}", func(c *catalog.Catalog) { c.Rules.SetVersion("best", 2) }, 1},
		{"gather\nrepeats: 2\nsettings: {n: 2, l: 4, w: 4, players: [hunter, sweeper]}", player, 2},
		{"gather\nrepeats: 2\nsettings: {n: 2, l: 4, w: 4, players: [random, sweeper], among: [hunter]}", player, 4},
		{"gather\nrepeats: 2\nsettings: {n: 2, l: 4, w: 4, players: [random]}", func(c *catalog.Catalog) { c.Agents.SetVersion("random", 2) }, 0},
		{"gather\ncommand: play\nsettings: {n: 2, l: 4, w: 4, players: [hunter]}", player, 1},
	} {
		t.Run("", func(t *testing.T) {
			t.Parallel()
			l := newFixture(t)
			l.run(head+c.text, "x.db", Shard{})
			c.raise(l.catalog)
			if again := l.run(head+c.text, "x.db", Shard{}); again != c.again {
				t.Errorf("%s: %d jobs were played again, not %d", c.text, again, c.again)
			}
		})
	}
}

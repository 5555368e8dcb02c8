package sweep

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

func TestRedoPlaysOnlyAnEntrantsGames(t *testing.T) {
	t.Parallel()
	l := flakyFixture(t)
	for i, c := range []struct{ text, name, its string }{
		{moodyTournament, "flaky", "labels LIKE '%flaky%'"},
		{moodyTournament, "mood", "false"},
		{mixedTeams, "hunter", "record -> 'team' LIKE '%1%'"},
		{strings.Replace(mixedTeams, "mixed", "single", 1), "hunter", "labels LIKE '%hunter%'"},
		{strings.Replace(mixedTeams, "teams: mixed", "among: [waiter, sweeper]", 1), "sweeper", "true"},
	} {
		db := fmt.Sprint(i, ".db")
		l.run(c.text, db, Shard{})
		before, want := l.results(db), l.sql(db, "SELECT count(*) FROM result WHERE "+c.its)
		if got := l.run(c.text, db, Shard{}, func(s *Definition) { s.Redo = []string{c.name} }); fmt.Sprint(got) != want || l.results(db) != before {
			t.Errorf("%s: played %d games of %s again, not %s, or their results changed", c.text, got, c.name, want)
		}
	}
}

func TestAPrunedDatabaseHoldsWhatAFreshOneDoes(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	const text = "{family: repeated, seed: 5, repeats: %d, keep: moves, settings: {game: bos, noise: 0.1, agents: [a.yaml, punitive, %s]}}"
	prune := func(s *Definition) { s.Prune = true }
	l.write("a.yaml", stubborn)
	l.run(fmt.Sprintf(text, 3, "reluctant"), "old.db", Shard{}, prune)
	l.write("a.yaml", yielding)
	last := fmt.Sprintf(text, 2, "follower")
	if jobs := l.run(last, "old.db", Shard{}, prune); jobs != 16 || strings.Contains(l.notes.String(), "set aside") {
		t.Errorf("played %d jobs, with the notes %q", jobs, &l.notes)
	}
	l.run(last, "new.db", Shard{})
	for _, table := range []string{"lane", "job", "kept", "blob", "input"} {
		if got, want := l.sql("old.db", "SELECT count(*) FROM "+table), l.sql("new.db", "SELECT count(*) FROM "+table); got != want {
			t.Errorf("%s has %s rows, not %s", table, got, want)
		}
	}
	if a, err := l.verify("old.db"); err != nil || a.Wrong != 0 || l.results("old.db") != l.results("new.db") {
		t.Errorf("the results differ: %+v, %v", a, err)
	}
}

func TestReadersComeAndGoWhileRunsDo(t *testing.T) {
	t.Parallel()
	for _, served := range []bool{false, true} {
		l := flakyFixture(t)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		var readers errgroup.Group
		for range 3 {
			readers.Go(func() error {
				for seen := 0; ctx.Err() == nil; {
					if _, err := os.Stat(l.path("x.db")); errors.Is(err, fs.ErrNotExist) {
						time.Sleep(time.Millisecond)
						continue
					}
					a, err := OpenArchive(t.Context(), l.path("x.db"))
					if a != nil {
						before := seen
						_, seen, err = a.Games(t.Context(), "flaky", false, 0, 5)
						err = errors.Join(err, a.Close())
						if seen < before {
							return fmt.Errorf("saw %d games, and then %d", before, seen)
						}
					}
					if err != nil {
						return err
					}
				}
				return nil
			})
		}
		for repeats := range 4 {
			l.run(strings.Replace(moodyTournament, "repeats: 4", fmt.Sprint("repeats: ", repeats+1), 1), "x.db", Shard{}, func(s *Definition) { s.Served, s.Prune = served, true })
		}
		stop()
		l.must(readers.Wait())
		if a, err := l.verify("x.db"); err != nil || a.Games == 0 || a.Wrong != 0 || l.sql("x.db", "SELECT * FROM pragma_integrity_check") != "ok" {
			t.Errorf("got %+v: %v", a, err)
		}
	}
}

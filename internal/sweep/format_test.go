package sweep

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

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
			l.unpack(path, "old.db")
			want, err := os.ReadFile(strings.TrimSuffix(path, "db.gz") + "csv")
			l.must(err)

			r := l.open("old.db")
			if got := l.text(r.Raw(t.Context()), "csv"); got != strings.ReplaceAll(string(want), "\r", "") {
				t.Errorf("got\n%s", got)
			}
			_, err = r.Extract(t.Context(), l.path("files"))
			l.must(err)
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

func TestTheExamplesAreInOrder(t *testing.T) {
	t.Parallel()
	l := newFixture(t)
	paths, _ := filepath.Glob("../../examples/experiments/*.yaml")
	for _, path := range paths {
		s, err := Load(path, l.catalog)
		l.must(err)
		if s.Title == "" {
			t.Error(path, "has no title")
		}
		_, err = s.check(t.Context(), withUniqueNotes(l.runtime()))
		l.must(err)
	}
	if len(paths) < 5 || strings.Contains(l.notes.String(), "warning") {
		t.Errorf("%d examples, with the notes: %s", len(paths), &l.notes)
	}
}

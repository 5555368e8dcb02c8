package sweep

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/testutil"
)

// A fixture is a folder with an experiment file in it.
type fixture struct {
	testing.TB
	experiment.Silent
	dir     string
	catalog *catalog.Catalog
	threads int

	mu    sync.Mutex
	notes strings.Builder
}

func newFixture(t testing.TB) *fixture {
	return &fixture{TB: t, dir: t.TempDir(), catalog: catalog.Builtin(), threads: 2}
}

func (l *fixture) Note(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.notes.WriteString(text + "\n")
}

func (l *fixture) runtime() experiment.Runtime {
	return experiment.Runtime{Catalog: l.catalog, System: proc.System{}, Threads: l.threads, Monitor: l}
}

func (l *fixture) path(name string) string { return filepath.Join(l.dir, name) }

func (l *fixture) must(err error) {
	l.Helper()
	if err != nil {
		l.Fatal(err)
	}
}

func (l *fixture) write(name, text string) {
	l.must(os.MkdirAll(filepath.Dir(l.path(name)), 0o777))
	l.must(os.WriteFile(l.path(name), []byte(text), 0o666))
}

func (l *fixture) parse(text string) *Definition {
	return testutil.Must(Parse(l.path("x.yaml"), []byte(text), l.catalog))
}

func (l *fixture) begin(text, db string, shard Shard, changes ...func(*Definition)) *Run {
	s := l.parse(text)
	for _, change := range changes {
		change(s)
	}
	return testutil.Must(Begin(l.Context(), s, l.path(db), shard, l.runtime()))
}

// run returns how many jobs it had to play.
func (l *fixture) run(text, db string, shard Shard, changes ...func(*Definition)) int64 {
	l.Helper()
	r := l.begin(text, db, shard, changes...)
	left := r.Left()
	l.must(r.PlayHere(l.Context(), ExecutorOptions{}))
	l.must(r.Close())
	return left
}

func (l *fixture) open(db string) *Results {
	l.Helper()
	r := testutil.Must(OpenResults(l.Context(), l.path(db)))
	l.Cleanup(func() { r.Close() })
	return r
}

func (l *fixture) text(r report.Report, format string) string {
	l.Helper()
	var text bytes.Buffer
	l.must(report.Write(l.Context(), &text, r, format))
	return text.String()
}

// results returns the summary and every job.
func (l *fixture) results(db string) string {
	l.Helper()
	r := l.open(db)
	defer r.Close()
	summary := testutil.Must(r.Summary(l.Context()))
	text := l.text(summary, report.JSON) + l.text(r.Raw(l.Context()), report.CSV)
	l.must(r.Err())
	return text
}

package store

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/testutil"
)

// newDB returns an empty database, which is closed when the test ends.
func newDB(t *testing.T) *DB {
	db := testutil.Must(Open(t.Context(), filepath.Join(t.TempDir(), "x.db"), Options{}))
	t.Cleanup(func() { db.Close() })
	return db
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	model := filepath.Join(t.TempDir(), "odd ?#% é.db")
	testutil.Must(Open(t.Context(), model, Options{})).Close()
	with := func(offset int, value uint32) []byte {
		data := testutil.Must(os.ReadFile(model))
		binary.BigEndian.PutUint32(data[offset:], value)
		return data
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{with(60, Format+1), "use a newer agon"},
		{with(68, 0), "not a database of agon's"},
		{[]byte("family: spatial\n"), "not a database of agon's"},
		{with(60, Format)[:3000], "damaged"},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "x.db")
		os.WriteFile(path, c.data, 0o666)
		_, writing := Open(t.Context(), path, Options{})
		_, reading := Read(t.Context(), path)
		for _, err := range []error{writing, reading} {
			if !input.IsBad(err) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %s", err, c.want)
			}
		}
		after, _ := os.ReadFile(path)
		if files, _ := os.ReadDir(dir); !bytes.Equal(after, c.data) || len(files) != 1 {
			t.Errorf("%s: the file changed, or left %v", c.want, files)
		}
	}
}

func TestAFullDiskLosesNothingStored(t *testing.T) {
	db := newDB(t)
	small, large := Job{Lane: 1, Record: []byte("{}")}, Job{Lane: 1, Repeat: 1, Record: []byte("{}"), Files: map[string][]byte{"a": make([]byte, 1<<20), "empty": nil}}
	db.AddJobs(1, []Job{small})
	db.sql.Exec("PRAGMA max_page_count = 1")
	if _, err := db.AddJobs(1, []Job{large}); err == nil || !strings.Contains(err.Error(), "disk is full") {
		t.Errorf("got %v", err)
	}
	db.sql.Exec("PRAGMA max_page_count = 100000")
	if added, err := db.AddJobs(1, []Job{small, large, large}); added != 1 || err != nil {
		t.Errorf("added %d: %v", added, err)
	}
	for _, want := range large.Files {
		if got, err := db.Blob(t.Context(), Hash(want)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %d bytes: %v", len(got), err)
		}
	}
}

func TestAReaderSeesOneMoment(t *testing.T) {
	db := newDB(t)
	reader := testutil.Must(Read(t.Context(), db.Path))
	defer reader.Close()
	for repeat := range int64(2) {
		testutil.Must(db.AddJobs(1, []Job{{Lane: 1, Repeat: repeat, Record: []byte("{}")}}))
		if done, err := reader.Done(t.Context(), 1, 0, 9); len(done) != 1 || err != nil {
			t.Errorf("saw %v: %v", done, err)
		}
	}
}

func TestAFinishedJobHasNoCheckpoint(t *testing.T) {
	db := newDB(t)
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() { db.SetCheckpoint(1, 2, []byte("early")) }, "early"},
		{func() { db.SetCheckpoint(1, 2, []byte("late")) }, "late"},
		{func() { db.AddJobs(1, []Job{{Lane: 1, Repeat: 2, Record: []byte("{}")}}) }, ""},
		{func() { db.SetCheckpoint(1, 2, []byte("stale")) }, ""},
	} {
		step.do()
		if got, err := db.Checkpoint(t.Context(), 1, 2); string(got) != step.want || err != nil {
			t.Errorf("got %q, want %q: %v", got, step.want, err)
		}
	}
}

func TestALongReaderHoldsUpNoRunOfAServedDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.db")
	for repeat := range int64(3) {
		db := testutil.Must(Open(t.Context(), path, Options{Served: true}))
		testutil.Must(db.AddJobs(1, []Job{{Lane: 1, Repeat: repeat, Record: []byte("{}")}}))
		db.Close()
		reader := testutil.Must(Read(t.Context(), path))
		defer reader.Close()
		if done, err := reader.Done(t.Context(), 1, 0, 9); len(done) != int(repeat)+1 || err != nil {
			t.Errorf("saw %v: %v", done, err)
		}
	}
}

func TestALongLogIsEmptied(t *testing.T) {
	db := newDB(t)
	db.log.limit = 1
	if _, err := db.AddJobs(1, []Job{{Lane: 1, Record: []byte("{}")}}); err != nil || db.log.size() != 0 || db.log.limit != longLog {
		t.Errorf("the log has %d bytes: %v", db.log.size(), err)
	}
}

func TestOnlyScratchNeverWaitsForTheDisk(t *testing.T) {
	for scratch, want := range map[bool]int{false: 1, true: 0} {
		db := testutil.Must(Open(t.Context(), filepath.Join(t.TempDir(), "x.db"), Options{Scratch: scratch}))
		var synchronous int
		var journal string
		err := db.sql.QueryRow("SELECT * FROM pragma_synchronous, pragma_journal_mode").Scan(&synchronous, &journal)
		db.Close()
		if err != nil || synchronous != want || journal != "wal" {
			t.Errorf("scratch %v: synchronous is %d, and the journal %s; %v", scratch, synchronous, journal, err)
		}
	}
}

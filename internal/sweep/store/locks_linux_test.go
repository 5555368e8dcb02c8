package store

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// A process that lost its lock would let another delete the log from under it.
func TestReadersLeaveTheWritersLock(t *testing.T) {
	db := open(t, filepath.Join(t.TempDir(), "x.db"))
	defer db.Close()
	if _, err := db.AddJobs(1, []Job{{Lane: 1, Record: []byte("{}")}}); err != nil {
		t.Fatal(err)
	}
	outside, err := os.Open(db.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer outside.Close()
	reader, err := Read(t.Context(), db.Path)
	if err != nil {
		t.Fatal(err)
	}
	reader.Close()
	// A lock of this kind meets the process's own as it would another's.
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if err := unix.FcntlFlock(outside.Fd(), unix.F_OFD_GETLK, &lock); err != nil || lock.Type == unix.F_UNLCK {
		t.Errorf("the database is not locked: %v", err)
	}
}

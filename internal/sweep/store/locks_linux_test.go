package store

import (
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/agon/agon/internal/testutil"
)

// A process that lost its lock would let another delete the log from under it.
func TestReadersLeaveTheWritersLock(t *testing.T) {
	db := newDB(t)
	testutil.Must(db.AddJobs(1, []Job{{Lane: 1, Record: []byte("{}")}}))
	outside := testutil.Must(os.Open(db.Path))
	defer outside.Close()
	testutil.Must(Read(t.Context(), db.Path)).Close()
	// A lock of this kind meets the process's own as it would another's.
	lock := unix.Flock_t{Type: unix.F_WRLCK}
	if err := unix.FcntlFlock(outside.Fd(), unix.F_OFD_GETLK, &lock); err != nil || lock.Type == unix.F_UNLCK {
		t.Errorf("the database is not locked: %v", err)
	}
}

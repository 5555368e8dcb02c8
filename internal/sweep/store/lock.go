package store

import (
	"context"
	"fmt"
	"time"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
)

// lockTimeout outlasts a run that is being stopped, as when a scheduler requeues it.
const lockTimeout = 5 * time.Second

// lock makes this process a database's only writer. The system lets go of the
// lock however the process ends. It is on a file of its own, since a network
// file system cannot tell it from SQLite's locks.
func lock(ctx context.Context, path string, note func(string)) (unlock func(), err error) {
	for began, first := time.Now(), true; time.Since(began) < lockTimeout; first = false {
		if unlock, err = fsutil.TryLock(path + ".lock"); err != nil {
			return nil, input.FileError(path, "write", err)
		} else if unlock != nil {
			return unlock, nil
		}
		if first && note != nil {
			note("Waiting for another agon to finish with " + input.Line(path))
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil, fmt.Errorf("%s: another agon is writing to this database; let it finish, or watch it with agon results", path)
}

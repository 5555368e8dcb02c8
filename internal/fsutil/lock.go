package fsutil

import (
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// TryLock takes the lock that a file stands for. It returns nil if another has it.
// Unlocking removes the file. If the process dies, the system frees the lock.
func TryLock(path string) (unlock func(), err error) {
	// NFS locks only a file that is open for writing, and the next holder may be another user.
	lock := flock.New(path, flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if _, cannotOpen := errors.AsType[*fs.PathError](err); err != nil && !cannotOpen {
		return nil, errors.New("this file system has no locks; mount it with them, or use a local disk")
	}
	if !locked {
		return nil, err
	}
	// The last holder may have removed the file after it was opened here.
	held, _ := lock.Stat()
	if named, err := os.Stat(path); err != nil || !os.SameFile(held, named) {
		return nil, lock.Unlock()
	}
	return func() {
		if runtime.GOOS == "windows" {
			// Windows removes no file that is open, so this cannot remove the next holder's.
			lock.Unlock()
			os.Remove(path)
			return
		}
		os.Remove(path)
		lock.Unlock()
	}, nil
}

//go:build unix

package cluster

import (
	"os"

	"golang.org/x/sys/unix"
)

// tryLock takes a lock that lasts until the file is closed or the process ends.
func tryLock(f *os.File) bool { return unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB) == nil }

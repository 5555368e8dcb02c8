//go:build unix

package fsutil

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

func try(path string) (unlock func(), err error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o666)
	if err != nil {
		return nil, err
	}
	switch err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB); {
	case errors.Is(err, unix.EWOULDBLOCK):
		return nil, f.Close()
	case err != nil:
		f.Close()
		return nil, errors.New("this file system has no locks; mount it with them, or use a local disk")
	}
	// The last holder may have removed the file after it was opened here.
	held, _ := f.Stat()
	if named, err := os.Stat(path); err != nil || !os.SameFile(held, named) {
		return nil, f.Close()
	}
	return func() {
		os.Remove(path)
		f.Close()
	}, nil
}

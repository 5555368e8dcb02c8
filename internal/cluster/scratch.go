package cluster

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// A scratch is a temporary folder for a study's files. Its worker holds a lock
// in it, so that the next can tell the folder of one that was killed.
type scratch struct {
	path string
	lock *os.File
}

const lockName = "lock"

// newScratch first removes those that are abandoned. It looks only at this host's, since a shared disk's locks may not reach others.
func newScratch(parent string) (*scratch, error) {
	host, _ := os.Hostname()
	prefix := "agon-worker-" + url.QueryEscape(host) + "@"
	entries, _ := os.ReadDir(parent)
	for _, e := range entries {
		if e.IsDir() && strings.HasPrefix(e.Name(), prefix) {
			removeAbandoned(filepath.Join(parent, e.Name()))
		}
	}
	path, err := os.MkdirTemp(parent, prefix)
	if err != nil {
		return nil, err
	}
	s := &scratch{path: path}
	if s.lock, err = os.CreateTemp(path, lockName); err != nil {
		s.remove()
		return nil, err
	}
	// The file gets its name only once it is locked, so that nobody finds it free meanwhile.
	if tryLock(s.lock) {
		os.Rename(s.lock.Name(), filepath.Join(path, lockName))
	}
	return s, nil
}

func removeAbandoned(path string) {
	lock, err := os.OpenFile(filepath.Join(path, lockName), os.O_RDWR, 0)
	if err != nil {
		return
	}
	free := tryLock(lock)
	lock.Close()
	if free {
		os.RemoveAll(path)
	}
}

// remove does nothing for nil.
func (s *scratch) remove() {
	if s != nil {
		s.lock.Close()
		os.RemoveAll(s.path)
	}
}

// intact reports whether the folder is still there.
func (s *scratch) intact() bool {
	_, err := os.Stat(s.path)
	return err == nil
}

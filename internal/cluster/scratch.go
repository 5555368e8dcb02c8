package cluster

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon/agon/internal/fsutil"
)

// A scratch is a temporary folder of a worker's, or nil for none. The worker holds
// the lock of a file beside it, so that the next can tell the folder of one that was killed.
type scratch struct {
	path string
	// unlock is nil on a file system that has no locks.
	unlock func()
}

const lockSuffix = ".lock"

// newScratch first removes those that are abandoned. It looks only at this host's, since a shared disk's locks may not reach others.
func newScratch(parent string) (*scratch, error) {
	host, _ := os.Hostname()
	prefix := "agon-worker-" + url.QueryEscape(host) + "@"
	entries, _ := os.ReadDir(parent)
	for _, e := range entries {
		if name, isLock := strings.CutSuffix(e.Name(), lockSuffix); isLock && strings.HasPrefix(name, prefix) && e.Type().IsRegular() {
			if unlock, _ := fsutil.TryLock(filepath.Join(parent, e.Name())); unlock != nil {
				(&scratch{filepath.Join(parent, name), unlock}).remove()
			}
		}
	}
	path := filepath.Join(parent, prefix+rand.Text())
	unlock, err := fsutil.TryLock(path + lockSuffix)
	if unlock == nil && err == nil {
		return newScratch(parent) // another worker took the new file for abandoned before it was locked
	}
	s := &scratch{path, unlock}
	if err := os.Mkdir(path, 0o700); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *scratch) remove() {
	if s == nil {
		return
	}
	os.RemoveAll(s.path)
	if s.unlock != nil {
		s.unlock()
	}
}

func (s *scratch) exists() bool {
	if s == nil {
		return false
	}
	_, err := os.Stat(s.path)
	return err == nil
}

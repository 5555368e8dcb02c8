package cluster

import (
	"crypto/rand"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/sweep/store"
)

// cacheBytes holds the current submissions of a large class.
const cacheBytes = 2 << 30

// A fileCache keeps files by their hashes, in a folder that no agent is shown, and starts afresh when it is
// full. It only saves time: a file that cannot be written, or that a disk cleaner has taken, is fetched again.
// Each run has its own copies of its files, so emptying the cache disturbs none.
type fileCache struct {
	mu     sync.Mutex
	folder *tempFolder
	bytes  int64
}

func (c *fileCache) get(hash string, download func(hash string) ([]byte, error)) ([]byte, error) {
	c.mu.Lock()
	folder := c.folder
	c.mu.Unlock()
	if folder != nil {
		if data, err := os.ReadFile(filepath.Join(folder.path, filepath.Base(hash))); err == nil && store.Hash(data) == hash {
			return data, nil
		}
	}
	data, err := download(hash)
	if err == nil {
		c.put(data)
	}
	return data, err
}

func (c *fileCache) put(data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folder == nil || !fsutil.IsFolder(c.folder.path) || c.bytes+int64(len(data)) > cacheBytes {
		c.clear()
		c.folder, _ = newTempFolder(os.TempDir())
	}
	if c.folder != nil {
		os.WriteFile(filepath.Join(c.folder.path, store.Hash(data)), data, 0o600)
		c.bytes += int64(len(data))
	}
}

// clear needs the lock, unless the cache is no longer in use.
func (c *fileCache) clear() {
	c.folder.remove()
	c.folder, c.bytes = nil, 0
}

// A tempFolder is a folder of a worker's, or nil for none. The worker holds
// the lock of a file beside it, so that the next can tell the folder of one that was killed.
type tempFolder struct {
	path string
	// unlock is nil on a file system that has no locks.
	unlock func()
}

const lockSuffix = ".lock"

// newTempFolder first removes those that are abandoned. It looks only at this host's, since a shared disk's locks may not reach others.
func newTempFolder(parent string) (*tempFolder, error) {
	host, _ := os.Hostname()
	prefix := "agon-worker-" + url.QueryEscape(host) + "@"
	entries, _ := os.ReadDir(parent)
	for _, e := range entries {
		if name, isLock := strings.CutSuffix(e.Name(), lockSuffix); isLock && strings.HasPrefix(name, prefix) && e.Type().IsRegular() {
			if unlock, _ := fsutil.TryLock(filepath.Join(parent, e.Name())); unlock != nil {
				(&tempFolder{filepath.Join(parent, name), unlock}).remove()
			}
		}
	}
	path := filepath.Join(parent, prefix+rand.Text())
	unlock, err := fsutil.TryLock(path + lockSuffix)
	if unlock == nil && err == nil {
		return newTempFolder(parent) // another worker took the new file for abandoned before it was locked
	}
	s := &tempFolder{path, unlock}
	if err := os.Mkdir(path, 0o700); err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

func (s *tempFolder) remove() {
	if s == nil {
		return
	}
	os.RemoveAll(s.path)
	if s.unlock != nil {
		s.unlock()
	}
}

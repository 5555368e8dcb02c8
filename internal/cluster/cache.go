package cluster

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/agon/agon/internal/sweep/store"
)

// cacheBytes holds the current submissions of a large class.
const cacheBytes = 2 << 30

// A fileCache keeps files by their hashes, in a folder that no agent is shown, and starts afresh when it is
// full. It only saves time: a file that cannot be written, or that a disk cleaner has taken, is fetched again.
type fileCache struct {
	mu     sync.Mutex
	folder *scratch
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
	if !c.folder.exists() || c.bytes+int64(len(data)) > cacheBytes {
		c.clear()
		c.folder, _ = newScratch(os.TempDir())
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

package cluster

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/agon/agon/internal/sweep/store"
)

// cacheBytes holds the current submissions of a large class.
const cacheBytes = 2 << 30

// A cache keeps files by their hashes, in a folder that no agent is shown. It only saves
// time: a file that cannot be written, or that a disk cleaner has taken, is fetched again.
type cache struct {
	mu     sync.Mutex
	folder *scratch
	files  map[string]cached
	// clock counts uses.
	bytes, clock int64
}

type cached struct{ bytes, used int64 }

func (c *cache) get(hash string, download func() ([]byte, error)) ([]byte, error) {
	if data, err := os.ReadFile(c.find(hash)); err == nil && store.Hash(data) == hash {
		return data, nil
	}
	data, err := download()
	if err == nil && store.Hash(data) == hash {
		c.put(hash, data)
		c.trim(cacheBytes)
	}
	return data, err
}

// find returns a file's path, or "".
func (c *cache) find(hash string) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	f, ok := c.files[hash]
	if !ok {
		return ""
	}
	c.clock++
	c.files[hash] = cached{f.bytes, c.clock}
	return filepath.Join(c.folder.path, hash)
}

func (c *cache) put(hash string, data []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.folder == nil || !c.folder.intact() {
		c.forget()
		var err error
		if c.folder, err = newScratch(os.TempDir()); err != nil {
			return
		}
		c.files = map[string]cached{}
	}
	os.WriteFile(filepath.Join(c.folder.path, hash), data, 0o600)
	c.clock++
	c.bytes += int64(len(data)) - c.files[hash].bytes
	c.files[hash] = cached{int64(len(data)), c.clock}
}

// trim removes the files that have lain unused for longest, until the rest fit.
func (c *cache) trim(limit int64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.bytes <= limit {
		return
	}
	for _, hash := range slices.SortedFunc(maps.Keys(c.files), func(a, b string) int { return cmp.Compare(c.files[a].used, c.files[b].used) }) {
		os.Remove(filepath.Join(c.folder.path, hash))
		c.bytes -= c.files[hash].bytes
		delete(c.files, hash)
		if c.bytes <= limit {
			return
		}
	}
}

func (c *cache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.forget()
}

func (c *cache) forget() {
	c.folder.remove()
	c.folder, c.files, c.bytes = nil, nil, 0
}

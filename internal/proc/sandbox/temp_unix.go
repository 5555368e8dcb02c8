//go:build unix

package sandbox

import (
	"io/fs"
	"os"
)

// removeTemp removes a temporary folder, even if its user left folders that deny their owner access.
func removeTemp(path string) {
	if path == "" || os.RemoveAll(path) == nil {
		return
	}
	if root, err := os.OpenRoot(path); err == nil {
		unlock(root)
	}
	os.RemoveAll(path)
}

// unlock gives the owner full access to the folders below root, and closes it.
func unlock(root *os.Root) {
	defer root.Close()
	entries, _ := fs.ReadDir(root.FS(), ".")
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		root.Chmod(entry.Name(), 0o700)
		if sub, err := root.OpenRoot(entry.Name()); err == nil {
			unlock(sub)
		}
	}
}

package sandbox

import (
	"os"
	"path/filepath"
)

// Within returns the first of the roots that is or holds a path, by whatever links or
// mounts either is named, or "" if none does. The path need not exist.
func Within(path string, roots []string) string {
	path, _ = filepath.Abs(path)
	for {
		if real, err := filepath.EvalSymlinks(path); err == nil {
			path = real
			break
		}
		if filepath.Dir(path) == path {
			return ""
		}
		path = filepath.Dir(path)
	}
	for _, root := range roots {
		shown, err := os.Stat(root)
		for above, last := path, ""; err == nil && above != last; above, last = filepath.Dir(above), above {
			if info, err := os.Stat(above); err == nil && os.SameFile(info, shown) {
				return root
			}
		}
	}
	return ""
}

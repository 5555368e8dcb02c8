package sandbox

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Environ returns agon's environment without its secrets, for a program that is not confined.
// Each of agon's and NATS's variables counts as a secret unless it is known not to be one.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(strings.ToUpper(variable), "=") // Windows ignores the case of names
		harmless := name == "AGON_CACHE" || name == "AGON_SANDBOX"
		return !harmless && (strings.HasPrefix(name, "AGON_") || strings.HasPrefix(name, "NATS_"))
	})
}

// Within returns the first of the roots that is or holds a path, by whatever links or
// mounts either is named, or "" if none does. The path need not exist.
func Within(path string, roots []string) string {
	path, _ = filepath.Abs(path)
	for _, root := range roots {
		if info, err := os.Stat(root); err == nil && holds(info, path) {
			return root
		}
	}
	return ""
}

// holds reports whether root is the file at an absolute path, or a folder above it.
func holds(root os.FileInfo, path string) bool {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	if info, err := os.Stat(path); err == nil && os.SameFile(info, root) {
		return true
	}
	return filepath.Dir(path) != path && holds(root, filepath.Dir(path))
}

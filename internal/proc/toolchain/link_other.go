//go:build !windows

package toolchain

import "os"

// link makes a path lead to a file or a folder.
func link(target, path string) error { return os.Symlink(target, path) }

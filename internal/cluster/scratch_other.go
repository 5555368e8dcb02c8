//go:build !unix

package cluster

import "os"

// tryLock fails, so that no folder is ever taken for abandoned.
func tryLock(*os.File) bool { return false }

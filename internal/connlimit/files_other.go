//go:build !unix

package connlimit

// openFiles returns a generous number, since Windows has no limit that a server would meet.
func openFiles() int { return 1 << 16 }

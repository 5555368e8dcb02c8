//go:build unix

package connlimit

import "syscall"

// openFiles returns how many files the process may have open. Go has raised that to the hard limit.
func openFiles() int {
	var limit syscall.Rlimit
	syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only for an unknown resource
	return int(min(limit.Cur, 1<<20))
}

// Package filelock has locks that the system lets go of however the process ends.
package filelock

// Try takes the lock that a file stands for. It returns nil if another has it.
func Try(path string) (unlock func(), err error) { return try(path) }

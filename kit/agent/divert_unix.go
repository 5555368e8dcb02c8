//go:build linux || darwin

package agent

import (
	"os"
	"syscall"
)

// divert points a stream's very descriptor at another file, and returns a file
// for where it pointed before.
func divert(stream **os.File, to *os.File) *os.File {
	fd := int((*stream).Fd())
	saved, err := syscall.Dup(fd)
	if err != nil {
		return swap(stream, to)
	}
	syscall.CloseOnExec(saved)
	if dup2(int(to.Fd()), fd) != nil {
		swap(stream, to)
	}
	return os.NewFile(uintptr(saved), "agon")
}

package sandbox

import "golang.org/x/sys/unix"

// PhysicalMemory returns the bytes of RAM, or 0 if unknown.
func PhysicalMemory() int64 {
	size, _ := unix.SysctlUint64("hw.memsize")
	return int64(size)
}

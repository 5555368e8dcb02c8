//go:build !linux && !darwin && !windows

package sandbox

// PhysicalMemory returns 0, for unknown.
func PhysicalMemory() int64 { return 0 }

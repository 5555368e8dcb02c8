package sandbox

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// PhysicalMemory returns the bytes of RAM, or 0 if unknown.
func PhysicalMemory() int64 {
	var status struct { // MEMORYSTATUSEX
		length, _ uint32
		physical  uint64
		_         [6]uint64
	}
	status.length = uint32(unsafe.Sizeof(status))
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")
	if ok, _, _ := query.Call(uintptr(unsafe.Pointer(&status))); ok == 0 {
		return 0
	}
	return int64(status.physical)
}

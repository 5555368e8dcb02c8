//go:build !linux

package sandbox

import "os"

// Only Linux tells what a program is doing. Elsewhere a clock charges the real time, and pauses nothing.

func (*Process) activity() activity { return activity{} }

func (*Process) checkMemory() {}

func pause(paused, processes []int) []int { return nil }

func resume(paused []int) {}

func hasUnread(*os.File) bool { return false }

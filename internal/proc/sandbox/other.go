//go:build !linux

package sandbox

import (
	"context"
	"os"
	"runtime"
)

func probe(context.Context, Level) Support {
	support := Support{
		Stops:  "Processes that an agent starts end with it.",
		Gaps:   unconfined + " Its memory is not limited, and a process that leaves its process group outlives it.",
		Advice: "The sandbox needs Linux: run agents that you do not trust in a Linux virtual machine.",
	}
	if runtime.GOOS == "windows" {
		support.Stops = "An agent's memory is limited, and processes that it starts end with it."
		support.Gaps = unconfined
	}
	return support
}

// SystemPaths lists what a sandbox shows of the system. There is no sandbox here.
func SystemPaths() []string { return nil }

// Only Linux tells what a program is doing. Elsewhere a clock charges the real time, and pauses nothing.

func (*Process) activity() activity { return activity{} }

func (*Process) checkMemory() {}

func pause(paused, processes []int) []int { return nil }

func resume(paused []int) {}

func hasUnread(*os.File) bool { return false }

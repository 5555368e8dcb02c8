// Package exits tells how a process ended, and whether a shortage on the machine was the cause.
// Package sandbox reports in these terms, and package protocol decides from them whom to blame.
package exits

import (
	"slices"
	"time"
)

// A Status says how a program ended.
type Status struct {
	Code        int           // -1 after a signal
	Signal      string        // "" or a name such as "SIGSEGV"
	CPU         time.Duration // of the program and all that it started
	OutOfMemory bool          // it was killed for its memory; a refused allocation does not show here
	Limit       string        // "" or why the sandbox killed it, such as "used more than 64 MiB of memory"
	// Outside is "" or what ended it that was surely not its own doing, such as "the machine ran out of memory".
	Outside string
}

// Terminated reports whether the program ended as one does that is told to stop. It may have told itself.
func (s Status) Terminated() bool {
	const shellBase = 128 // shells and Java exit with this plus the signal's number
	bySignal := slices.Contains([]string{"SIGHUP", "SIGINT", "SIGKILL", "SIGTERM"}, s.Signal)
	byCode := slices.Contains([]int{1, 2, 9, 15}, s.Code-shellBase)
	return s.Limit == "" && (bySignal || byCode)
}

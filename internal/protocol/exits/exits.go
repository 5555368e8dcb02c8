// Package exits tells how a process ended, and whether a shortage on the machine was the cause.
// Package sandbox reports in these terms, and package protocol decides from them whom to blame.
package exits

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/internal/parallel"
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

// ErrShortage says that the machine, or agon's share of it, cannot hold another program.
var ErrShortage = errors.New("this machine is short of processes, open files or memory; lower --threads, or raise the limits that agon runs under")

// LauncherEnded is all that a supervisor learns of a launcher that was refused a thread.
const LauncherEnded = "the launcher ended early"

// shortagePatience is how long Retry waits for a shortage to pass.
const shortagePatience = 30 * time.Second

// MentionsShortage looks for what systems and runtimes say when they are refused a process, a thread,
// a descriptor or memory. A program can say the same falsely, so check that the machine has no room before believing one.
func MentionsShortage(text string) bool {
	return MentionsMemory(text) || mentions(text,
		"resource temporarily unavailable", "too many open files", "cannot fork", "can't fork",
		"new thread", "new os thread", "native thread", "[os,thread]", "pthread_create", "uv_thread_create",
		"initialization of vm", "insufficient system resources", "paging file is too small", LauncherEnded)
}

// MentionsMemory looks for the last words of Java, Python, Go, C, C++, Rust and Node.js.
func MentionsMemory(text string) bool {
	return mentions(text, "memoryerror", "out of memory", "insufficient memory", "cannot allocate memory", "bad_alloc", "memory allocation")
}

func mentions(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// Retry calls try again for as long as it returns [ErrShortage], within reason.
func Retry(ctx context.Context, try func() error) error {
	began := time.Now()
	for wait := 50 * time.Millisecond; ; wait = min(2*wait, 2*time.Second) {
		err := try()
		if !errors.Is(err, ErrShortage) || time.Since(began) > shortagePatience {
			return err
		}
		if parallel.Sleep(ctx, wait) != nil {
			return ctx.Err()
		}
	}
}

// AsShortage marks an error of the host's own as [ErrShortage], if that is what it tells of.
func AsShortage(err error) error {
	if err == nil || errors.Is(err, ErrShortage) || !MentionsShortage(err.Error()) {
		return err
	}
	first, _, _ := strings.Cut(err.Error(), "\n") // a stack trace may follow
	return fmt.Errorf("%s: %w", first, ErrShortage)
}

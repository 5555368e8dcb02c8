// Package sandbox starts other people's programs, limits them, and sees to it that nothing they
// started outlives them. docs/instructors/sandbox.md says what each level stops.
//
// On Unix, Start runs the calling executable again, twice, and this package's init takes over:
//
//	agon -> [bwrap ->] supervisor -> launcher, which becomes the program
//
// The supervisor holds a pipe from agon, the lifeline. When that closes, because of Kill or because
// agon has died, or when the program ends, it kills whatever is left and reports. The launcher
// restricts itself and executes the program. On Windows a job object does the work of both.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/agon/agon/internal/protocol/exits"
)

// A Level is a way to confine a program. Greater is stronger.
type Level int

const (
	None       Level = iota // only the memory limit and the cleaning up
	Landlock                // Landlock, a seccomp filter and resource limits
	Bubblewrap              // namespaces, a seccomp filter and resource limits
)

func (l Level) String() string { return [...]string{"none", "landlock", "bubblewrap"}[l] }

// A Command is a program to start.
type Command struct {
	Args  []string // Args[0] is an absolute path
	Env   []string // the whole environment; a sandbox sets TMPDIR and HOME to its temporary folder
	Dir   string   // in a sandbox it is readable only if listed, and "" is the temporary folder
	Level Level

	// Readable and Writable are the absolute files and folders that a sandbox shows, at the same
	// paths, beside Args[0] and the system's programs and libraries. A listed symlink is followed;
	// one inside a listed folder works only if its target is shown too. Writable paths must exist.
	Readable, Writable []string

	// Untouched is how much more than Memory it may map, as long as it does not use it.
	Untouched int64
	Memory    int64 // bytes, or 0 for no limit; enforced at every level on Linux and Windows
	Threaded  bool  // it may also map a stack for each thread that a sandbox allows
	Compiler  bool  // roomier limits on processes and files

	// A nil stream is the null device. The caller closes its copies after Start.
	Stdin, Stdout, Stderr *os.File
}

// A Process is a running program with all that it started. Any goroutine may call its methods.
type Process struct {
	kill func()
	done chan struct{}
	exit exits.Status

	pid           int // of the supervisor, or of the bubblewrap around it
	level         Level
	watchedMemory int64                        // the memory limit, if the kernel lets the program pass it
	brokenLimit   atomic.Pointer[exits.Status] // the limit for which agon, and not the watchdog, killed it
}

// Start starts a program. An error is the host's failure: a program that cannot be executed
// instead ends with a message on Stderr and code 127 if it is missing, or else 126.
func Start(c Command) (*Process, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	// Only a wedged host, such as one with a dead network mount, takes this long.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	p, err := start(ctx, c)
	if err != nil {
		return nil, exits.AsShortage(fmt.Errorf("cannot start %s at sandbox level %v: %w", c.Args[0], c.Level, err))
	}
	return p, nil
}

// Kill ends the program and all that it started. It does not wait.
func (p *Process) Kill() { p.kill() }

// Done is closed when the program has ended and all that it started is gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Exit waits for Done and says how the program ended.
func (p *Process) Exit() exits.Status {
	<-p.done
	exit := p.exit
	if broken := p.brokenLimit.Load(); broken != nil {
		exit.Limit, exit.OutOfMemory = broken.Limit, broken.OutOfMemory
	}
	return exit
}

// killFor kills the program for breaking a limit.
func (p *Process) killFor(broken exits.Status) {
	p.brokenLimit.Store(&broken)
	p.kill()
}

func (p *Process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (c Command) check() error {
	if strings.ContainsRune(strings.Join(slices.Concat(c.Args, c.Env), "")+c.Dir, 0) {
		return fmt.Errorf("sandbox: the command for %q holds a NUL byte", c.Args[0])
	}
	for _, path := range slices.Concat(c.Args[:1], c.Readable, c.Writable) {
		if !filepath.IsAbs(path) {
			return fmt.Errorf("sandbox: %q is not an absolute path", path)
		}
	}
	return nil
}

// streams returns the standard streams, with null in place of those that are nil.
func (c Command) streams(null *os.File) []*os.File {
	return []*os.File{cmp.Or(c.Stdin, null), cmp.Or(c.Stdout, null), cmp.Or(c.Stderr, null)}
}

// cannotRun explains why a program did not start, and returns the code that a shell would.
func cannotRun(stderr *os.File, program string, err error) int {
	fmt.Fprintf(stderr, "cannot run %s: %v\n", program, err)
	if errors.Is(err, os.ErrNotExist) {
		return 127
	}
	return 126
}

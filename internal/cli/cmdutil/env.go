// Package cmdutil holds what agon's commands share: their streams, flags, arguments and output files.
package cmdutil

import (
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
)

// An Env is what one run of the command line works with.
type Env struct {
	Catalog        *catalog.Catalog
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Guard checks every file that the command writes.
	Guard fsutil.Guard

	mustWait atomic.Bool
	// warned holds the warnings that were printed.
	warned sync.Map
	noteMu sync.Mutex
}

// WaitOnInterrupt says that the command has work to store when it is interrupted.
func (e *Env) WaitOnInterrupt() { e.mustWait.Store(true) }

// GracePeriod is how long the command may take to end after an interruption.
func (e *Env) GracePeriod() time.Duration {
	if e.mustWait.Load() {
		return 25 * time.Second // Slurm and Kubernetes allow 30
	}
	return time.Second
}

// Note prints a remark on standard error, without any codes that would drive the terminal. Any goroutine may call it.
func (e *Env) Note(text string) {
	e.noteMu.Lock()
	defer e.noteMu.Unlock()
	fmt.Fprintln(e.Stderr, input.Lines(text))
}

// Notef is [Env.Note] with a format.
func (e *Env) Notef(format string, args ...any) { e.Note(fmt.Sprintf(format, args...)) }

// Warn prints each warning on standard error, once.
func (e *Env) Warn(warnings ...string) {
	for _, text := range warnings {
		if _, printed := e.warned.LoadOrStore(text, true); !printed {
			e.Note("warning: " + text)
		}
	}
}

// Protect guards the files behind some names, which may be anything that a user typed.
func (e *Env) Protect(specs ...string) {
	for _, spec := range experiment.Expand(specs) {
		if spec == "" || e.Catalog.Games.Has(spec) || e.Catalog.Agents.Has(spec) || e.Catalog.Players.Has(spec) || e.Catalog.Patterns.Has(spec) {
			continue
		}
		e.Guard.Protect(spec)
		if !protocol.IsLocal(spec) {
			continue
		}
		// An agent that cannot be read is the command's to report.
		root, files, _ := toolchain.Contents(spec)
		if root == "" {
			e.Guard.Protect(files...) // those that an exec: line names
		} else {
			e.Guard.Protect(root)
		}
	}
}

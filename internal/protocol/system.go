package protocol

import (
	"context"
	"io"
	"time"

	"github.com/agon/agon/internal/protocol/exits"
)

// A System finds, builds and starts local programs. Package proc has the real one. A browser has none.
type System interface {
	// Find returns the program that an argument names, and runs nothing.
	// A folder that exists but holds no valid agent gives a source as well as an error.
	Find(spec string) (Manifest, Source, error)
	// NewBuilder returns a builder of programs that have these limits. It tells note which sandbox it uses.
	NewBuilder(ctx context.Context, limits Options, note func(string)) (Builder, error)
	// MaxProcesses returns how many processes can run at once, whatever their memory.
	MaxProcesses() int64
	// CheckRoom returns [exits.ErrShortage] unless a new process can have this many bytes, and its threads and files.
	CheckRoom(memory int64) error
}

// A Manifest is what an agent's folder says about the agent.
type Manifest struct {
	Name string
	// Path is the manifest's own, or "" if there is none.
	Path string
	// Game is the game to check the agent on, and Role is its only role. Either may be "".
	Game, Role string
}

// A Source is a local program that has been found but not built.
type Source interface {
	// Dir returns the folder in which the program runs.
	Dir() string
	// IsCommand reports whether the program is a command that the user typed, and not files that someone handed in.
	IsCommand() bool
}

// A Builder builds a source that its own system found. It is safe for concurrent use.
// If the program does not compile, the error is a [*fault.Error].
type Builder func(context.Context, Source) (Executable, error)

// An Executable is a built program, either in the agent's own folder or in a copy of it.
type Executable interface {
	// Start starts a process, which is killed when the context ends. It calls readLog in a new goroutine
	// with the process's standard error. pause has the process paused if it works while its clock is stopped.
	Start(ctx context.Context, readLog func(io.Reader), pause bool) (Child, error)
	// Copy returns the program in a new copy of its folder. The caller must call Remove on that.
	Copy(context.Context) (Executable, error)

	// RealPaths turns the copy's paths in a message into the originals.
	// Like KeepWrites and Remove, it changes nothing for a program that is not in a copy.
	RealPaths(text string) string
	// KeepWrites copies the files that were written in the copy to the agent's own folder.
	KeepWrites() error
	// Remove deletes the copy.
	Remove()
}

// A Child is a running process, with all that it started.
type Child interface {
	// Read reads its standard output, and Write writes to its standard input.
	io.ReadWriter
	// StartClock begins to time it, and kills it if it uses up the limit. A limit of 0 is none.
	StartClock(limit time.Duration)
	// StopClock returns the time charged since StartClock, and whether any limit has been used up.
	StopClock() (took time.Duration, expired bool)
	// Refund returns time that was charged, and later proved to be spent waiting for a core.
	Refund() time.Duration
	// Kill ends it, and with it any Read or Write. Kill does not wait.
	Kill()
	// Stop closes its input, and kills it if it has not exited within the grace. Stop
	// returns when the process is gone and its log has been read. Call it once.
	Stop(grace time.Duration) (exit exits.Status, expired bool)
}

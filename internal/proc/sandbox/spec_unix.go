//go:build unix

package sandbox

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// The executable takes one of these roles when that is its only argument.
const (
	supervisorRole = "--be-sandbox-supervisor"
	launcherRole   = "--be-sandbox-launcher"
	roomCheckRole  = "--be-sandbox-room-check"
)

// Being in init, the roles work in every program and test that imports this package. They end with
// syscall.Exit because os.Exit runs the hooks of coverage and the race detector, which print and sleep.
func init() {
	if len(os.Args) != 2 {
		return
	}
	switch os.Args[1] {
	case supervisorRole:
		if err := supervise(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			syscall.Exit(1)
		}
		syscall.Exit(0)
	case launcherRole:
		syscall.Exit(launch())
	case roomCheckRole:
		if takeRoom() != nil {
			syscall.Exit(1)
		}
		syscall.Exit(0)
	}
}

// roleEnv is the environment of every role. The program's own must not act before the sandbox does.
func roleEnv() []string { return []string{"GOMAXPROCS=1"} }

// A spec is what the supervisor and the launcher are told. It travels as a gob, since JSON would
// change file names that are not UTF-8.
type spec struct {
	Args, Env          []string
	Dir                string
	Level              Level
	Readable, Writable []string
	Limits             limits
	Untouched          int64
	Temp               string // the private temporary folder; for Landlock, at first its parent
	TaskCeiling        int    // for RLIMIT_NPROC
	LandlockABI        int
}

// limits holds the bounds on one program with all that it starts. Zero is no bound.
type limits struct {
	Memory int64
	Tasks  int   // processes and threads
	File   int64 // bytes in one file
	Temp   int64 // bytes in the temporary folder
}

// started is the supervisor's first report. The second and last is an [exits.Status].
type started struct {
	Group int // the program's process group
	Temp  string
}

func newSpec(c Command) (spec, error) {
	s := spec{
		Args: c.Args, Env: c.Env, Level: c.Level, Readable: c.Readable, Writable: c.Writable,
		Limits: limits{Memory: c.Memory}, Untouched: c.Untouched,
	}
	if c.Threaded {
		s.Untouched += stackRoom()
	}
	if c.Dir != "" {
		var err error
		if s.Dir, err = filepath.Abs(c.Dir); err != nil {
			return s, err
		}
	}
	if c.Level == None {
		return s, nil
	}
	return s, s.prepareSandbox(c.Compiler)
}

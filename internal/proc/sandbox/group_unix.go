//go:build unix && !linux

package sandbox

import (
	"context"
	"errors"
	"os"
	"syscall"

	"github.com/agon/agon/internal/protocol/exits"
)

// Without a subreaper, a process group is all that holds a tree together. There are no limits.

const descriptorFolder = "/dev/fd"

func executable() (string, error) { return os.Executable() }

func becomeSupervisor() error { return nil }

func launcherAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// killSome kills the program's group, and reports whether anything was left of it.
func (t *processTree) killSome() bool {
	found := killGroup(t.root) == nil
	return t.reap() || found
}

func (*spec) prepareSandbox(compiler bool) error { return errors.ErrUnsupported }

func startInBubblewrap(context.Context, spec, []*os.File) (*Process, error) {
	return nil, errors.ErrUnsupported
}

func checkLimits(spec) exits.Status { return exits.Status{} }

func memoryKills() int { return 0 }

func stackRoom() int64 { return 0 }

func confine(spec) error { return nil }

func execute(s spec) error { return syscall.Exec(s.Args[0], s.Args, s.Env) }

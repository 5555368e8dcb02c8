package sandbox

import (
	"context"
	"errors"
	"os"
	"syscall"
)

func (*plan) prepareSandbox(compiler bool) error { return errors.ErrUnsupported }

func startInBubblewrap(context.Context, plan, []*os.File) (*Process, error) {
	return nil, errors.ErrUnsupported
}

func inspect(plan) Exit { return Exit{} }

func confine(plan) error { return nil }

func execute(p plan) error {
	if m := uint64(p.Limits.Memory); m > 0 {
		syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: m, Max: m})
	}
	return syscall.Exec(p.Args[0], p.Args, p.Env)
}

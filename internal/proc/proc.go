// Package proc runs outside agents as processes on this machine. It implements
// [protocol.System] with package toolchain, which builds them, and package sandbox, which confines them.
package proc

import (
	"context"
	"fmt"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
)

// System is this machine, as a [protocol.System].
type System struct{}

// Find returns the file, folder or command that an argument names.
func (System) Find(spec string) (protocol.Manifest, protocol.Source, error) {
	source, err := toolchain.Locate(spec)
	if source == nil {
		return protocol.Manifest{}, nil, err
	}
	return source.Manifest.Manifest, source, err
}

// NewBuilder fails if the limits ask for a sandbox, and none works here.
func (System) NewBuilder(ctx context.Context, limits protocol.Options, note func(string)) (protocol.Builder, error) {
	builder := &toolchain.Builder{Memory: limits.Memory}
	if limits.Sandbox {
		support := sandbox.Probe(ctx)
		if support.Level == sandbox.None {
			return nil, setting.Errorf("sandbox", "no sandbox works on this machine. %s", support.Advice)
		}
		builder.Level = support.Level
		note(fmt.Sprintf("Sandbox: %v. %s", support.Level, support.Gaps))
	}
	return func(ctx context.Context, found protocol.Source) (protocol.Executable, error) {
		source := found.(*toolchain.Source)
		command, err := builder.Build(ctx, source)
		if err != nil {
			return nil, err
		}
		return executable{source: source, command: command}, nil
	}, nil
}

// MaxProcesses returns how many programs fit within the limit on open files.
func (System) MaxProcesses() int64 { return sandbox.MaxProcesses() }

// CheckRoom tries to take what an agent with this much memory is promised.
func (System) CheckRoom(memory int64) error { return sandbox.CheckRoom(memory) }

// An executable is a [protocol.Executable]. Its Workdir is nil in the agent's own folder.
type executable struct {
	*toolchain.Workdir
	source  *toolchain.Source
	command sandbox.Command
}

func (e executable) Copy(ctx context.Context) (protocol.Executable, error) {
	workdir, err := e.source.NewWorkdir(ctx)
	if err != nil {
		return nil, err
	}
	e.Workdir = workdir
	return e, nil
}

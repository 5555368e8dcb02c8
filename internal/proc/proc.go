// Package proc runs outside agents as processes on this machine. It implements
// [protocol.System] with package toolchain, which builds them, and package sandbox, which confines them.
package proc

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/protocol/exits"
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
		return executable{source: source, command: command}, err
	}, nil
}

// MaxProcesses returns how many programs fit within the limit on open files.
func (System) MaxProcesses() int64 { return sandbox.MaxProcesses() }

// CheckRoom tries to take what an agent with this much memory is promised.
func (System) CheckRoom(memory int64) error { return sandbox.CheckRoom(memory) }

// An executable is a [protocol.Executable]. Its Workdir is zero in the agent's own folder.
type executable struct {
	toolchain.Workdir
	source  *toolchain.Source
	command sandbox.Command
}

func (e executable) Copy(ctx context.Context) (protocol.Executable, error) {
	workdir, err := e.source.NewWorkdir(ctx)
	return executable{workdir, e.source, e.command}, err
}

// logWait is how long the rest of a process's log may take to arrive, once the process has ended.
const logWait = 500 * time.Millisecond

// A child is a [protocol.Child]. Reads and writes simply block. To time
// one out, the clock kills the process, and with it all that holds its pipes.
type child struct {
	process *sandbox.Process
	clock   *sandbox.Clock
	// These are our ends of its pipes.
	stdin, stdout, stderr *os.File
	logRead               chan struct{}
	unwatchContext        func() bool
}

func (e executable) Start(ctx context.Context, readLog func(io.Reader), pause bool) (protocol.Child, error) {
	c := &child{logRead: make(chan struct{})}
	if err := c.start(e.Command(e.command)); err != nil {
		closeAll(c.stdin, c.stdout, c.stderr)
		return nil, err
	}
	go func() {
		defer close(c.logRead)
		readLog(c.stderr)
	}()
	c.unwatchContext = context.AfterFunc(ctx, c.Kill)
	c.clock = &sandbox.Clock{Process: c.process, Expire: c.Kill, Answers: c.stdout, Pause: pause}
	return c, nil
}

// start makes the pipes, starts the process, and closes the process's ends of the pipes.
func (c *child) start(command sandbox.Command) (err error) {
	defer func() { closeAll(command.Stdin, command.Stdout, command.Stderr) }()
	if command.Stdin, c.stdin, err = os.Pipe(); err != nil {
		return exits.AsShortage(err)
	}
	if c.stdout, command.Stdout, err = os.Pipe(); err != nil {
		return exits.AsShortage(err)
	}
	if c.stderr, command.Stderr, err = os.Pipe(); err != nil {
		return exits.AsShortage(err)
	}
	c.process, err = sandbox.Start(command)
	return err
}

// closeAll accepts files that are nil.
func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close()
	}
}

func (c *child) Read(p []byte) (int, error)       { return c.stdout.Read(p) }
func (c *child) Write(p []byte) (int, error)      { return c.stdin.Write(p) }
func (c *child) StartClock(limit time.Duration)   { c.clock.Start(limit) }
func (c *child) StopClock() (time.Duration, bool) { return c.clock.Stop() }
func (c *child) Refund() time.Duration            { return c.clock.Refund() }

func (c *child) Kill() {
	c.process.Kill()
	// On some systems a stray descendant could keep the pipes open.
	c.stdin.SetDeadline(time.Now())
	c.stdout.SetDeadline(time.Now())
}

func (c *child) Stop(grace time.Duration) (exits.Status, bool) {
	c.stdin.Close()
	c.clock.Start(grace)
	<-c.process.Done()
	expired := c.clock.Close()
	c.unwatchContext()
	c.stderr.SetDeadline(time.Now().Add(logWait))
	<-c.logRead
	closeAll(c.stdout, c.stderr)
	return c.process.Exit(), expired
}

package proc

import (
	"context"
	"io"
	"os"
	"time"

	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/protocol/exits"
)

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

package protocol

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
)

const (
	protocol = 1
	maxLine  = 64 << 10
	// grace is how long a process has to exit by itself, or to finish its last words.
	grace = 500 * time.Millisecond
)

// A process is one connection to a program. Reads and writes simply block. To
// time one out, a timer kills the process, and with it all that holds its pipes.
type process struct {
	host    *Host
	ctx     context.Context
	program *Program
	family  string
	// err is why it can be used no more: a fault, or the host's own error.
	err  error
	exit sandbox.Exit

	child   *sandbox.Process // nil for the parent, or if it never started
	line    Line             // nil unless it is a seat on a laptop
	pipes   []*os.File       // our ends: its input, output and error
	in      io.Writer
	out     *bufio.Reader
	log     *log
	kill    func()
	unwatch func() bool
	clock   *sandbox.Clock // nil if it has never had a child
	expired bool

	// workdir is nil if it runs in the agent's own folder.
	workdir *toolchain.Workdir
	// confirms says that it answers end messages, and unconfirmed that it has been silent since one.
	confirms, unconfirmed bool

	ready bool
	games int
	// pending holds lines that can wait for the next one that needs an answer,
	// and sent those that have been written since the last answer.
	pending, sent []byte
}

// start starts the program, or sets p.err. It waits for a shortage on the machine to pass.
func (p *process) start() error {
	if err := sandbox.Retry(p.ctx, p.startOnce); err != nil {
		p.err = fmt.Errorf("cannot start %s: %w", p.program.Name, err)
	}
	return p.err
}

func (p *process) startOnce() (err error) {
	var pipes, theirs []*os.File
	defer func() {
		for _, f := range theirs {
			f.Close()
		}
		if err != nil {
			for _, f := range pipes {
				f.Close()
			}
		}
	}()
	for i := range 3 {
		ours, their, err := os.Pipe()
		if err != nil {
			return sandbox.AsShortage(err)
		}
		if i == 0 {
			ours, their = their, ours
		}
		pipes, theirs = append(pipes, ours), append(theirs, their)
	}
	c := p.workdir.Command(p.program.command)
	c.Stdin, c.Stdout, c.Stderr = theirs[0], theirs[1], theirs[2]
	if p.child, err = sandbox.Start(c); err != nil {
		return err
	}
	p.pipes = pipes
	p.in, p.out, p.log = p.pipes[0], bufio.NewReaderSize(p.pipes[1], maxLine+2), drain(p.pipes[2], p.program.Name, p.echo())
	child := p.child // since the context may end just as stop forgets it
	p.kill = func() {
		child.Kill()
		// On some systems a stray descendant could keep the pipes open.
		pipes[0].SetDeadline(time.Now())
		pipes[1].SetDeadline(time.Now())
	}
	p.unwatch = context.AfterFunc(p.ctx, p.kill)
	// With no limit on a move there may be a debugger in the process, which must not be paused.
	p.clock = &sandbox.Clock{Process: child, Expire: p.kill, Answers: pipes[1], Pause: p.host.MoveTimeout > 0 || p.host.GameTimeout > 0}
	return nil
}

// echo returns what passes on the process's prints, with the agent's real paths, or nil.
func (p *process) echo() func(string) {
	if p.host.Echo == nil {
		return nil
	}
	return func(text string) { p.host.Echo(p.workdir.Uncover(text)) }
}

// stop ends the process politely if it can, and waits until it is gone.
func (p *process) stop() {
	if p.child != nil {
		if p.err == nil {
			p.timed(grace, p.flush)
		}
		p.pipes[0].Close()
		p.clock.Start(p.grace())
		<-p.child.Done()
		p.expired = p.clock.Close()
		p.unwatch()
		p.log.wait()
		p.exit, p.child = p.child.Exit(), nil
	}
	for _, f := range p.pipes {
		f.Close()
	}
}

// grace is longer for a single game, where an author may want to save something at its end.
func (p *process) grace() time.Duration {
	if p.host.Echo != nil && p.err == nil {
		return 10 * grace
	}
	return grace
}

// timed runs some input or output, and kills the process if that takes longer
// than a limit, unless the limit is 0.
func (p *process) timed(limit time.Duration, io func() error) (took time.Duration, err error) {
	if p.child == nil {
		began := time.Now()
		err = io()
		return time.Since(began), err
	}
	p.clock.Start(limit)
	err = io()
	took, p.expired = p.clock.Stop()
	return took, err
}

func (p *process) flush() error {
	if len(p.pending) == 0 {
		return nil
	}
	_, err := p.in.Write(p.pending)
	p.sent, p.pending = p.pending, p.sent[:0]
	return err
}

// exchange sends what is pending and reads an answer, or sets p.err.
func (p *process) exchange(limit time.Duration, turn int) (a answer, took time.Duration) {
	if p.line != nil {
		return p.call(limit, turn)
	}
	took, err := p.timed(limit, func() (err error) {
		// A process that has closed its input may still have said why.
		p.flush()
		for len(a.line) == 0 && err == nil {
			a.line, err = p.out.ReadSlice('\n')
			a.line = bytes.TrimSpace(bytes.TrimPrefix(a.line, []byte("\ufeff")))
		}
		return err
	})
	switch {
	case errors.Is(err, bufio.ErrBufferFull):
		p.fail(fault.Garbled, turn, "it sent a line past the limit of %d KiB, starting %s", maxLine>>10, input.Quote(string(a.line)))
	case p.expired && err != nil && len(a.line) > 0 && a.line[0] == '{':
		p.fail(fault.TimedOut, turn, "it had not ended its answer %s with a line break %s", input.Quote(string(a.line)), p.deadline())
	case p.expired:
		p.fail(fault.TimedOut, turn, "it sent no answer %s; %s", p.deadline(), p.timeAdvice())
	case err != nil && sandbox.MentionsShortage(err.Error()):
		p.err = sandbox.AsShortage(err)
		p.stop()
	case err != nil:
		p.fail(fault.Crashed, turn, "")
	default:
		p.judge(&a, turn)
	}
	return a, took
}

// judge parses a line that came in time, or sets p.err.
func (p *process) judge(a *answer, turn int) {
	switch {
	case !a.parse():
		p.fail(fault.Garbled, turn, "it sent %s, which is not an answer in JSON; print anything else to standard error", input.Quote(string(a.line)))
	case a.Type == "error":
		p.fail(p.confessed(a.line), turn, "%s", clip(input.Line(a.Message), 1000))
	}
}

func (p *process) deadline() string {
	if !p.ready {
		return fmt.Sprint("within the --start-timeout of ", p.host.StartTimeout)
	}
	limits := fmt.Sprintf("within the --move-timeout of %v and the game's time bank of %v", p.host.MoveTimeout, p.host.Bank())
	if p.host.GameTimeout > 0 {
		limits += fmt.Sprint(", or the --game-timeout of ", p.host.GameTimeout)
	}
	return limits
}

func (p *process) timeAdvice() string {
	if p.ready {
		return "look for an endless loop or slow work, or raise the limit"
	}
	return "if it uses no kit, check that it flushes each line"
}

// greet makes the handshake. If the machine may have had no room for the program, it starts it again.
func (p *process) greet(family string) {
	first, doubts := true, 0
	p.err = sandbox.Retry(p.ctx, func() error {
		began := time.Now()
		if !first {
			p.ready, p.expired = false, false
			p.err = p.startOnce()
		}
		first = false
		if p.err == nil {
			p.handshake(family)
		}
		if p.program.source != nil && doubts < mostDoubts && time.Since(began) < longestDoubtedStart && blamesShortage(p.err) {
			doubts++
			return sandbox.ErrShortage
		}
		return p.err
	})
}

func (p *process) handshake(family string) {
	p.pending = fmt.Appendf(p.pending, `{"type":"hello","protocol":%d}`+"\n", protocol)
	a, _ := p.exchange(p.host.StartTimeout, 0)
	p.family = a.Family
	switch {
	case p.err != nil:
	case a.Type != "ready":
		p.fail(fault.Garbled, 0, `it answered hello with %s, not {"type":"ready","protocol":%d}`, input.Quote(string(a.line)), protocol)
	case a.Protocol != "" && a.Protocol.String() != fmt.Sprint(protocol):
		p.fail(fault.DidNotStart, 0, "it speaks protocol %s, and this agon speaks %d", clip(a.Protocol.String(), 20), protocol)
	case family != "" && a.Family != "" && a.Family != family:
		p.fail(fault.DidNotStart, 0, "it is for the family %s, not %s", input.Quote(a.Family), family)
	}
	p.ready, p.confirms = true, a.Confirms
}

// attach returns the one connection to the process that started agon.
func (h *Host) attach(ctx context.Context, program *Program, family string) *process {
	if h.parent == nil {
		// Standard input cannot be interrupted, but a pipe from it can.
		r, w := io.Pipe()
		go func() {
			_, err := io.Copy(w, h.Stdio)
			w.CloseWithError(err)
		}()
		context.AfterFunc(ctx, func() { r.Close() })
		h.parent = &process{host: h, ctx: ctx, program: program, in: h.Stdio, out: bufio.NewReaderSize(r, maxLine+2), log: &log{}}
		h.parent.greet(family)
	}
	return h.parent
}

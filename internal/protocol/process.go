package protocol

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol/exits"
)

const (
	// version is that of the protocol.
	version = 1
	maxLine = 64 << 10
	// grace is how long a process has to exit by itself, or to finish a stack trace.
	grace = 500 * time.Millisecond
)

// A process is one connection to a program: to a child process, to agon's parent, or to one seat on a laptop.
type process struct {
	host    *Host
	ctx     context.Context
	program *Program
	family  string
	// err is why it can be used no more: a fault, or the host's own error.
	err  error
	exit exits.Status

	executable Executable // nil unless the program is local
	child      Child      // nil unless a local program is running
	line       Line       // nil unless it is a seat on a laptop
	in         io.Writer
	out        *bufio.Reader
	log        log
	// expired says that the child was killed for using up its time.
	expired bool

	// confirms says that it answers end messages, and unconfirmed that it has been silent since one.
	confirms, unconfirmed bool

	ready bool
	games int
	// pending holds lines that can wait for the next one that needs an answer,
	// and sent those that have been written since the last answer.
	pending, sent []byte
}

// newProcess returns a process of a local program, not yet started.
func (h *Host) newProcess(ctx context.Context, program *Program) *process {
	return &process{host: h, ctx: ctx, program: program, executable: program.executable}
}

// start starts the program, or sets p.err. It waits for a shortage on the machine to pass.
func (p *process) start() error {
	if err := exits.Retry(p.ctx, p.startOnce); err != nil {
		p.err = fmt.Errorf("cannot start %s: %w", p.program.Name, err)
	}
	return p.err
}

func (p *process) startOnce() error {
	var echo func(string)
	if p.host.Echo != nil {
		echo = func(text string) { p.host.Echo(p.executable.RealPaths(text)) }
	}
	readLog := func(stderr io.Reader) { p.log = drain(stderr, p.program.Name, echo) }
	// With no limit on a move there may be a debugger in the process, which must not be paused.
	pause := p.host.MoveTimeout > 0 || p.host.GameTimeout > 0
	child, err := p.executable.Start(p.ctx, readLog, pause)
	if err != nil {
		return err
	}
	p.child = child
	p.in = child
	p.out = bufio.NewReaderSize(child, maxLine+2)
	return nil
}

// stop lets a child exit by itself if it can, and waits until it is gone. Only then may p.log be read.
func (p *process) stop() {
	if p.child == nil {
		return
	}
	wait := grace
	if p.err == nil {
		p.timed(grace, p.flush)
		if p.host.isSingleGame() {
			wait *= 10 // Its author may want to save something at the end.
		}
	}
	p.exit, p.expired = p.child.Stop(wait)
	p.child = nil
}

// timed runs some input or output, and kills the process if that takes longer
// than a limit, unless the limit is 0.
func (p *process) timed(limit time.Duration, io func() error) (took time.Duration, err error) {
	if p.child == nil {
		began := time.Now()
		err = io()
		return time.Since(began), err
	}
	p.child.StartClock(limit)
	err = io()
	took, p.expired = p.child.StopClock()
	return took, err
}

func (p *process) flush() error {
	if len(p.pending) == 0 {
		return nil
	}
	_, err := p.in.Write(p.pending)
	p.sent, p.pending = p.pending, p.sent[:0] // The two buffers take turns.
	return err
}

// exchange sends what is pending and reads an answer, or sets p.err.
func (p *process) exchange(limit time.Duration, turn int) (a answer, took time.Duration) {
	if p.line != nil {
		return p.exchangeWithLaptop(limit, turn)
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
	case p.expired && !p.ready:
		p.fail(fault.TimedOut, turn, "it sent no answer %s; if it uses no kit, check that it flushes each line", p.deadline())
	case p.expired:
		p.fail(fault.TimedOut, turn, "it sent no answer %s; look for an endless loop or slow work, or raise the limit", p.deadline())
	case err != nil && exits.MentionsShortage(err.Error()):
		p.err = exits.AsShortage(err)
		p.stop()
	case err != nil:
		p.fail(fault.Crashed, turn, "")
	default:
		p.parseAnswer(&a, turn)
	}
	return a, took
}

// parseAnswer parses a line that came in time, or sets p.err.
func (p *process) parseAnswer(a *answer, turn int) {
	switch {
	case !a.parse():
		p.fail(fault.Garbled, turn, "it sent %s, which is not an answer in JSON; print anything else to standard error", input.Quote(string(a.line)))
	case a.Type == "error":
		p.fail(p.reportedKind(a.line), turn, "%s", clip(input.Line(a.Message), 1000))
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

// greet makes the handshake, or sets p.err. A shortage may have passed by the time that agon looks
// for it. So a program that blames one for not starting gets a few more tries, if they are quick.
func (p *process) greet(family string) {
	const maxRetries, longestRetried = 4, 5 * time.Second
	first, retries := true, 0
	p.err = exits.Retry(p.ctx, func() error {
		began := time.Now()
		if !first {
			p.ready, p.expired = false, false
			p.err = p.startOnce()
		}
		first = false
		if p.err == nil {
			p.handshake(family)
		}
		f, isFault := errors.AsType[*fault.Error](p.err)
		blamesShortage := isFault && p.program.source != nil && exits.MentionsShortage(f.Detail+f.Log)
		if blamesShortage && retries < maxRetries && time.Since(began) < longestRetried {
			retries++
			return exits.ErrShortage
		}
		return p.err
	})
}

func (p *process) handshake(family string) {
	p.pending = fmt.Appendf(p.pending, `{"type":"hello","protocol":%d}`+"\n", version)
	a, _ := p.exchange(p.host.StartTimeout, 0)
	p.family = a.Family
	switch {
	case p.err != nil:
	case a.Type != "ready":
		p.fail(fault.Garbled, 0, `it answered hello with %s, not {"type":"ready","protocol":%d}`, input.Quote(string(a.line)), version)
	case a.Protocol != "" && a.Protocol.String() != fmt.Sprint(version):
		p.fail(fault.DidNotStart, 0, "it speaks protocol %s, and this agon speaks %d", clip(a.Protocol.String(), 20), version)
	case family != "" && a.Family != "" && a.Family != family:
		p.fail(fault.DidNotStart, 0, "it is for the family %s, not %s", input.Quote(a.Family), family)
	}
	p.ready = true
	p.confirms = a.Confirms
}

// attachParent returns the one connection to the process that started agon.
func (h *Host) attachParent(ctx context.Context, program *Program, family string) *process {
	if h.parent == nil {
		// Standard input cannot be interrupted, but a pipe from it can.
		r, w := io.Pipe()
		go func() {
			_, err := io.Copy(w, h.Stdio)
			w.CloseWithError(err)
		}()
		context.AfterFunc(ctx, func() { r.Close() })
		h.parent = &process{host: h, ctx: ctx, program: program, in: h.Stdio, out: bufio.NewReaderSize(r, maxLine+2)}
		h.parent.greet(family)
	}
	return h.parent
}

package protocol

import (
	"bytes"
	"fmt"
	"strings"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol/exits"
)

// maxSent bounds each line that a fault quotes.
const maxSent = 2000

// fail ends the process and records why. A crash with no detail is described by how it ended.
func (p *process) fail(kind fault.Kind, turn int, format string, args ...any) {
	f := &fault.Error{Kind: kind, Turn: turn, Detail: fmt.Sprintf(format, args...), Sent: p.lastSent()}
	p.err = f
	// Only a process that is already dying gets time to finish its stack trace.
	local := p.child != nil
	if local && kind != fault.Crashed {
		p.child.Kill()
	}
	p.stop()
	if err := p.ctx.Err(); err != nil {
		p.err = err
		return
	}
	evidence := f.Detail
	f.Log = p.log.tail()
	if f.Detail == "" {
		f.Detail = p.describeExit()
		evidence = p.log.evidence()
	}
	if local {
		if err := p.hostError(kind, evidence); err != nil {
			p.err = err
			return
		}
	}
	if p.executable != nil {
		f.Detail = p.executable.RealPaths(f.Detail)
		f.Log = p.executable.RealPaths(f.Log)
	}
	switch {
	case kind == fault.Crashed && (p.exit.OutOfMemory || exits.MentionsMemory(evidence)):
		f.Kind = fault.OutOfMemory
		if p.host.Memory > 0 && p.line == nil {
			f.Detail += "; its --agent-memory is " + ShowSize(p.host.Memory)
		}
	case !p.ready && kind != fault.Garbled:
		f.Kind = fault.DidNotStart
	}
}

// failStray fails a process that answered for another game than the one that was asked.
func (p *process) failStray(turn int, line []byte, game string) {
	p.fail(fault.Garbled, turn, `it sent %s where an answer with "game":%s belongs; answer each move once, and nothing else`, input.Quote(string(line)), game)
}

func (p *process) describeExit() string {
	switch {
	case p.exit.Limit != "":
		return "it was stopped because it " + p.exit.Limit
	case p.program.source == nil:
		return "it stopped; see its own stack trace"
	case p.expired:
		return "it closed its standard output"
	case p.exit.Signal != "":
		return "it was ended by the signal " + p.exit.Signal
	case p.exit.Code == 0:
		return "it exited without answering; keep running until standard input ends"
	}
	return fmt.Sprint("it exited with code ", p.exit.Code)
}

// lastSent returns the unanswered lines, without the end of an earlier game.
func (p *process) lastSent() string {
	var lines []string
	for line := range bytes.Lines(withoutEnds(p.sent)) {
		lines = append(lines, clip(string(bytes.TrimSpace(line)), maxSent))
	}
	return strings.Join(lines, "\n")
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "..."
}

// Whoever stops a service signals its processes one by one, in any order. So when an agent dies,
// agon waits to see if it is to be stopped too, and only then blames the agent.
const (
	// longStopWait follows a death that looks like a signal's work.
	longStopWait = 3 * time.Second
	// shortStopWait follows any other, since an agent can handle a signal, or lose a child to one.
	shortStopWait = 200 * time.Millisecond
)

// hostError returns an error if what looks like the fault of a process, which has ended, is the host's.
// The evidence is what the process said of it.
func (p *process) hostError(kind fault.Kind, evidence string) error {
	if p.exit.Limit != "" {
		return nil
	}
	if exits.MentionsShortage(evidence + p.log.tail()) {
		if err := p.host.System.CheckRoom(p.host.Memory); err != nil {
			return fmt.Errorf("cannot run %s: %w", p.program.Name, err)
		}
	}
	if kind != fault.Crashed {
		return nil
	}
	if err := p.awaitStop(p.executable.RealPaths(evidence)); err != nil {
		return err
	}
	if p.exit.Outside != "" {
		return fmt.Errorf("%s could not play on, through no fault of its own: %s", p.program.Name, p.exit.Outside)
	}
	return nil
}

// awaitStop returns the context's error if that ends soon. So that no program can hold up a run, it gets
// the long wait only until that has once been in vain, and none if it dies with the same message as last time.
func (p *process) awaitStop(evidence string) error {
	signalled := p.exit.Terminated() && !p.expired || p.exit.Outside != "" || strings.Contains(evidence, "KeyboardInterrupt")
	if !signalled && p.program.lastCrash.Load() == evidence {
		return nil
	}
	wait := shortStopWait
	if signalled && !p.program.stopsItself.Load() {
		wait = longStopWait
	}
	if parallel.Sleep(p.ctx, wait) != nil {
		return p.ctx.Err()
	}
	if signalled {
		p.program.stopsItself.Store(true)
	} else if evidence != "" {
		p.program.lastCrash.Store(evidence)
	}
	return nil
}

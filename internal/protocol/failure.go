package protocol

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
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
	for line := range bytes.Lines(p.sent) {
		if !bytes.HasPrefix(line, []byte(`{"type":"end"`)) {
			lines = append(lines, clip(string(bytes.TrimSpace(line)), maxSent))
		}
	}
	return strings.Join(lines, "\n")
}

func clip(text string, bytes int) string {
	if len(text) <= bytes {
		return text
	}
	return strings.ToValidUTF8(text[:bytes], "") + "..."
}

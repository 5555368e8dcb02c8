package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/agon/agon/fault"
)

// LivePrefix, before an entrant's name, makes the argument for an agent on that entrant's laptop.
const LivePrefix = "live:"

// IsLive reports whether an argument names an agent on a laptop.
func IsLive(spec string) bool { return strings.HasPrefix(spec, LivePrefix) }

// Laptops reach the agents of a live round.
type Laptops interface {
	// Open returns a line to an entrant's laptop. It does not wait, since a game starts only when its [Demand] is met.
	Open(entrant string) Line
}

// A Line joins one seat to its laptop, for one game. None of its methods waits but Answer.
type Line interface {
	// Game returns the game's number in the laptop's messages.
	Game() int
	// ConfirmsEnd reports whether the laptop answers an end message that asks it to.
	ConfirmsEnd() bool
	// Write sends whole lines, of which the last needs an answer.
	io.Writer
	// Answer returns a line that is good until the next Write, and what to charge for the wait.
	// A limit of 0 is none. The error is [ErrLate], a [*fault.Error] or else the host's.
	Answer(limit time.Duration) (line []byte, took time.Duration, err error)
	// Close sends the last lines, if there are any.
	Close(last []byte)
}

// ErrLate says that a line's answer did not come within its limit.
var ErrLate = errors.New("no answer in time")

// A Demand is what one game needs before it can start.
type Demand struct {
	// Laptops has an entrant's name for each seat that is on a laptop.
	Laptops []string
	// Processes run on this machine, whose memory budget allows Slots of them in all.
	Processes, Slots int
}

// Demand returns what a game with these seats needs, in a batch of so many processes.
func (h *Host) Demand(seats []*Program, processes int) Demand {
	d := Demand{Processes: processes, Slots: int(h.slots)}
	for _, p := range seats {
		if p != nil && p.isLive() {
			d.Laptops = append(d.Laptops, p.entrant)
		}
	}
	return d
}

// connect returns a process that stands for one seat on a laptop, which has been greeted already.
func (b *Batch) connect(program *Program) *process {
	line := b.host.Laptops.Open(program.entrant)
	return &process{host: b.host, ctx: b.ctx, program: program, line: line, in: line, ready: true, confirms: line.ConfirmsEnd(), games: line.Game() - 1}
}

// exchangeWithLaptop is exchange for a seat on a laptop.
func (p *process) exchangeWithLaptop(limit time.Duration, turn int) (answer, time.Duration) {
	p.flush()
	line, took, err := p.line.Answer(limit)
	a := answer{line: line}
	f, isFault := errors.AsType[*fault.Error](err)
	switch {
	case err == nil:
		p.parseAnswer(&a, turn)
	case isFault:
		p.fail(f.Kind, turn, "%s", f.Detail)
	case errors.Is(err, ErrLate):
		p.fail(fault.TimedOut, turn, "its laptop sent no answer %s; the games that a laptop plays at once share its time", p.deadline())
	default:
		p.err = err
	}
	return a, took
}

// reportedKind returns the kind of fault in an error message. Only a laptop, which
// watches its own program, may say that it was other than a crash.
func (p *process) reportedKind(line []byte) fault.Kind {
	var said struct{ Kind fault.Kind }
	kinds := []fault.Kind{fault.DidNotStart, fault.TimedOut, fault.IllegalMove, fault.Garbled, fault.OutOfMemory}
	if p.line != nil && json.Unmarshal(line, &said) == nil && slices.Contains(kinds, said.Kind) {
		return said.Kind
	}
	return fault.Crashed
}

// closeLine ends a laptop's game even after a fault, since the laptop plays on in its others.
func (s *Seat) closeLine(finished bool) {
	p := s.process
	p.pending = p.pending[:0]
	if s.game != "" {
		m := s.appendEnd(s.open("end"), finished)
		if f, ok := errors.AsType[*fault.Error](p.err); ok {
			text, _ := json.Marshal(f.Brief())
			m = fmt.Appendf(m, `,"fault":%s`, text)
		}
		s.queue(m)
	}
	p.line.Close(p.pending)
}

package protocol

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
)

// askToConfirm is the key with which an end message asks for an answer.
const askToConfirm = `,"confirm":true`

// End tells the seats that their game is over, and returns each seat's fault at
// the end, or nil. finished says that a game of gather reached its goal. An error is the host's.
func (b *Batch) End(finished bool) (faults []*fault.Error, err error) {
	faults = make([]*fault.Error, len(b.seats))
	for i, s := range b.seats {
		if s == nil {
			continue
		}
		failure := s.end(finished)
		if !errors.As(failure, &faults[i]) {
			err = cmp.Or(err, failure)
		}
	}
	b.seats = nil
	return faults, err
}

// end sends the end message, and waits for a program that confirms it.
func (s *Seat) end(finished bool) error {
	p := s.process
	playing := s.game != "" && p.err == nil
	switch {
	case playing && p.confirms:
		return s.confirmEnd(finished)
	case p.line != nil:
		s.closeLine(finished)
	case playing:
		// The message goes with the next game's start, or as the process is stopped.
		s.queue(s.appendEnd(s.open("end"), finished))
		if p.program.source == nil {
			p.flush()
		} else {
			p.unconfirmed = true
		}
	}
	return nil
}

func (s *Seat) confirmEnd(finished bool) error {
	p := s.process
	if p.line != nil {
		defer p.line.Close(nil)
	}
	s.queue(append(s.appendEnd(s.open("end"), finished), askToConfirm...))
	// An end has the time of a game's first move, however the moves went.
	return p.awaitEnded(string(s.game), s.turn, s.batch.newSeat(p).limit())
}

// awaitEnded sends the end message that is pending, and reads its confirmation.
func (p *process) awaitEnded(game string, turn int, limit time.Duration) error {
	sent := clip(string(bytes.TrimSpace(p.pending)), maxSent)
	a, _ := p.exchange(limit, 0)
	if p.err == nil && (a.Type != "ended" || string(a.Game) != game) {
		p.fail(fault.Garbled, 0, `it sent %s where {"type":"ended"} with this game's number belongs`, input.Quote(string(a.line)))
	}
	f, isFault := errors.AsType[*fault.Error](p.err)
	if !isFault {
		return p.err
	}
	// The process keeps the original, since the parent's later games fail by it at their start.
	atEnd := *f
	atEnd.AtEnd = true
	atEnd.Turn = turn
	atEnd.Sent = sent
	return &atEnd
}

// answerAfterEnd reads the first answer of a process that has been sent an end and does not
// confirm ends. If it fails, that end may be the cause, so a new process gets the move.
func (s *Seat) answerAfterEnd(turn int) (answer, time.Duration) {
	p := s.process
	p.unconfirmed = false
	opening := withoutEnds(p.pending)
	a, took := s.exchange(turn)
	failure, failed := errors.AsType[*fault.Error](p.err)
	if !failed {
		// The time may have gone on the end, which this game's bank does not pay for.
		return a, min(took, p.host.MoveTimeout)
	}
	s.batch.replace(p)
	if s.process.err != nil {
		return answer{}, 0
	}
	s.process.pending = opening
	a, took = s.exchange(turn)
	if s.process.err == nil {
		p.program.warnOfEnd.Do(func() {
			p.host.Note(fmt.Sprintf("warning: %s failed between two games, and a new process played on: %s", p.program.Name, input.Line(failure.Error())))
		})
	}
	return a, took
}

// withoutEnds returns a copy of some messages that lacks the end messages.
func withoutEnds(messages []byte) (rest []byte) {
	for line := range bytes.Lines(messages) {
		if !bytes.HasPrefix(line, []byte(`{"type":"end"`)) {
			rest = append(rest, line...)
		}
	}
	return rest
}

// replace starts a new process for the seats of one that has failed.
func (b *Batch) replace(old *process) {
	p := b.host.newProcess(b.ctx, old.program)
	p.games = old.games
	place := slices.Index(b.running, old)
	b.stopProcesses(func(other *process) bool { return other == old })
	b.running = slices.Insert(b.running, place, p)
	for _, s := range b.seats {
		if s != nil && s.process == old {
			s.process = p
		}
	}
	if err := b.start([]*process{p}); err != nil {
		p.err = err
	}
}

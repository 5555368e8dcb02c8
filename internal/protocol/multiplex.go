package protocol

import (
	"bytes"
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/agon/agon/fault"
)

// maxTranscript bounds what is kept of one game for the sake of a restart.
const maxTranscript = 4 << 20

// A Multiplexer passes the lines of overlapping games to one process of a
// program. It asks for one move at a time, so that a fault is that of one game.
// The others go on in a new process, which is first told all their moves again.
// It is for one goroutine.
type Multiplexer struct {
	host    *Host
	ctx     context.Context
	program *Program
	process *process
	games   map[int]*transcript
	// latest is the game that answered last, and ended says that some game has ended since.
	latest *transcript
	ended  bool
	// lostToEnd says that a process has failed at or just after a game's end.
	lostToEnd bool
}

// A transcript is the lines of one game so far: its start, and its moves.
type transcript struct {
	game  string
	lines []byte
	// sentTo is the process that has been sent the lines.
	sentTo *process
	// tooLong says that the lines were too many to keep.
	tooLong bool
	err     error
}

// Multiplex starts a program that has been built, and learns its family.
func (h *Host) Multiplex(ctx context.Context, program *Program) (*Multiplexer, error) {
	if program.Failure != nil {
		return nil, program.Failure
	}
	m := &Multiplexer{host: h, ctx: ctx, program: program, games: map[int]*transcript{}}
	if err := m.ensureProcess(); err != nil {
		return nil, err
	}
	program.Family = m.process.family
	return m, nil
}

// ensureProcess starts a process unless there is one that has not failed.
func (m *Multiplexer) ensureProcess() error {
	if m.process != nil && m.process.err == nil {
		return nil
	}
	m.process = m.host.newProcess(m.ctx, m.program)
	m.latest = nil
	m.ended = false
	if m.process.start() == nil {
		m.process.greet(m.program.Family)
	}
	return m.process.err
}

// Start takes a game's start line. Like all the lines, it has its line break.
func (m *Multiplexer) Start(game int, line []byte) {
	m.games[game] = &transcript{game: strconv.Itoa(game), lines: bytes.Clone(line)}
}

// Move returns the answer to a line, which is good until the next call. After an error the game is lost.
func (m *Multiplexer) Move(game int, line []byte, limit time.Duration) ([]byte, error) {
	t := m.games[game]
	if t == nil {
		return nil, errors.New("the game has not started")
	}
	for t.err == nil {
		t.err = m.ensureProcess()
		if t.err != nil || !m.catchUp(t, limit) {
			continue
		}
		if answer := m.ask(t, line, limit); answer != nil {
			t.tooLong = t.tooLong || len(t.lines) > maxTranscript
			if t.tooLong {
				t.lines = nil
			} else {
				t.lines = append(t.lines, line...)
			}
			return answer, nil
		}
	}
	return nil, t.err
}

// catchUp brings the process up to date with a game, and reports whether it could.
func (m *Multiplexer) catchUp(t *transcript, limit time.Duration) bool {
	p := m.process
	if t.sentTo == p {
		return true
	}
	if t.tooLong {
		t.err = &fault.Error{Kind: fault.Crashed, Detail: "it failed in another game, and this one was too long to take up in a new process"}
		return false
	}
	start := bytes.IndexByte(t.lines, '\n') + 1
	t.sentTo = p
	p.pending = append(p.pending, t.lines[:start]...)
	for line := range bytes.Lines(t.lines[start:]) {
		if m.ask(t, line, limit) == nil {
			return false
		}
	}
	return true
}

// ask returns the answer to a line. It returns nil if the process failed, and blames the game unless another may be the cause.
func (m *Multiplexer) ask(t *transcript, line []byte, limit time.Duration) []byte {
	p := m.process
	p.pending = append(p.pending, line...)
	a, _ := p.exchange(limit, 0)
	if p.err == nil && string(a.Game) == t.game {
		m.latest = t
		m.ended = false
		return a.line
	}
	if p.err == nil {
		if m.latest != nil && string(a.Game) == m.latest.game {
			t = m.latest // which has answered twice
		}
		p.failStray(0, a.line, t.game)
	} else if f, ok := errors.AsType[*fault.Error](p.err); ok && f.Kind == fault.TimedOut {
		f.Detail = "it sent no answer within " + limit.String() + "; look for an endless loop or slow work"
	}
	if m.ended {
		m.lostToEnd = true
	} else {
		t.err = p.err
	}
	return nil
}

// Close forgets all games, and stops the process. A later move starts another.
func (m *Multiplexer) Close() {
	clear(m.games)
	if m.process.err == nil {
		m.process.stop()
		m.process.err = errors.New("stopped")
	}
}

// ConfirmsEnds reports whether the program answers an end message that asks it to.
func (m *Multiplexer) ConfirmsEnds() bool { return m.process.confirms }

// FailsAtEnds reports whether a process has been lost to a game's end. The games in progress
// paid for that with their time, so later games should be ended apart: see Detach.
func (m *Multiplexer) FailsAtEnds() bool { return m.lostToEnd }

// End passes on a game's last line, unless the process was never told of the game.
// If the line asks for confirmation, End waits for that and returns any fault.
func (m *Multiplexer) End(game int, line []byte, confirm bool, limit time.Duration) error {
	t := m.games[game]
	delete(m.games, game)
	if t == nil {
		return nil
	}
	if !confirm {
		if p := m.process; t.sentTo == p && p.err == nil {
			p.pending = append(p.pending, line...)
			m.ended = true
			p.timed(limit, p.flush) // if that fails, so does the next answer
		}
		return nil
	}
	for t.err == nil {
		t.err = m.ensureProcess()
		if t.err == nil && m.catchUp(t, limit) {
			m.process.pending = append(m.process.pending, line...)
			t.err = m.process.awaitEnded(t.game, 0, limit)
			if t.err == nil {
				return nil
			}
			m.lostToEnd = true
		}
	}
	return t.err
}

// Detach moves a game to a multiplexer of its own, which another goroutine may use and must close.
func (m *Multiplexer) Detach(game int) *Multiplexer {
	stopped := &process{err: errors.New("stopped")}
	apart := &Multiplexer{host: m.host, ctx: m.ctx, program: m.program, process: stopped, games: map[int]*transcript{game: m.games[game]}}
	delete(m.games, game)
	return apart
}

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
	// in is the process that has heard them. cut says that they were too many to keep.
	in  *process
	cut bool
	err error
}

// Multiplex starts a program that has been entered, and learns its family.
func (h *Host) Multiplex(ctx context.Context, program *Program) (*Multiplexer, error) {
	if program.Failure != nil {
		return nil, program.Failure
	}
	m := &Multiplexer{host: h, ctx: ctx, program: program, games: map[int]*transcript{}}
	if err := m.revive(); err != nil {
		return nil, err
	}
	program.Family = m.process.family
	return m, nil
}

// revive starts a process unless there is a sound one.
func (m *Multiplexer) revive() error {
	if m.process != nil && m.process.err == nil {
		return nil
	}
	m.process, m.latest, m.ended = &process{host: m.host, ctx: m.ctx, program: m.program}, nil, false
	if m.process.start() != nil {
		m.process.stop()
	} else {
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
		if t.err = m.revive(); t.err != nil {
			break
		}
		var answer []byte
		if m.remind(t, limit) {
			answer = m.ask(t, line, limit)
		}
		if answer != nil {
			if t.cut = t.cut || len(t.lines) > maxTranscript; t.cut {
				t.lines = nil
			} else {
				t.lines = append(t.lines, line...)
			}
			return answer, nil
		}
	}
	return nil, t.err
}

// remind brings the process up to date with a game, and reports whether it could.
func (m *Multiplexer) remind(t *transcript, limit time.Duration) bool {
	p := m.process
	if t.in == p {
		return true
	}
	if t.cut {
		t.err = &fault.Error{Kind: fault.Crashed, Detail: "it failed in another game, and this one was too long to take up in a new process"}
		return false
	}
	start := bytes.IndexByte(t.lines, '\n') + 1
	t.in, p.pending = p, append(p.pending, t.lines[:start]...)
	for line := range bytes.Lines(t.lines[start:]) {
		if m.ask(t, line, limit) == nil {
			return false
		}
	}
	return true
}

// ask returns nil if the process failed, and blames the game unless another may be the cause.
func (m *Multiplexer) ask(t *transcript, line []byte, limit time.Duration) []byte {
	p := m.process
	p.pending = append(p.pending, line...)
	a, _ := p.exchange(limit, 0)
	if p.err == nil && string(a.Game) == t.game {
		m.latest, m.ended = t, false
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

package protocol

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

// A Seat is one program's place in one game.
type Seat struct {
	process *process
	batch   *Batch
	game    json.Number // "" until it has been sent its start
	turn    int         // the last that it answered
	// bank and gameTimeLeft are what is left of TimeBank and GameTimeout.
	bank, gameTimeLeft time.Duration
	lastTook           time.Duration // what its last answer took
	// appendEnd adds the family's own keys to the end message.
	appendEnd func(message []byte, finished bool) []byte
}

// Err returns why the seat can move no more, or nil.
func (s *Seat) Err() error { return s.process.err }

// begin queues the start message, up to the family's own keys.
func (s *Seat) begin(family string, stream *random.Stream) []byte {
	p := s.process
	p.games++
	s.game = json.Number(strconv.Itoa(p.games))
	b := append(append(s.open("start"), `,"family":"`...), family...)
	return append(strconv.AppendUint(append(b, `","seed":"`...), stream.State(), 10), '"')
}

// open returns the pending lines with the opening of one more.
func (s *Seat) open(kind string) []byte {
	b := append(append(s.process.pending, `{"type":"`...), kind...)
	return append(append(b, `","game":`...), s.game...)
}

// queue closes the line that open began.
func (s *Seat) queue(b []byte) { s.process.pending = append(b, "}\n"...) }

// limit returns the time that the next move may take, or 0 for any.
func (s *Seat) limit() (limit time.Duration) {
	if s.process.host.MoveTimeout > 0 {
		limit = s.process.host.MoveTimeout + s.bank
	}
	if s.process.host.GameTimeout > 0 && (limit == 0 || s.gameTimeLeft < limit) {
		limit = max(s.gameTimeLeft, 1)
	}
	return limit
}

// answer returns the answer to the move that was queued, or false after a fault.
// The clock runs only while agon waits, so a slow opponent costs the seat nothing.
func (s *Seat) answer(turn int) (answer, bool) {
	exchange := s.exchange
	if s.process.unconfirmed {
		exchange = s.answerAfterEnd
	}
	a, took := exchange(turn)
	p := s.process
	if p.child != nil && p.host.GameTimeout > 0 {
		s.gameTimeLeft += p.child.Refund()
	}
	s.gameTimeLeft -= took
	if p.err == nil && p.host.GameTimeout > 0 && s.gameTimeLeft < 0 && p.child != nil {
		p.fail(fault.TimedOut, turn, "its moves took more than the --game-timeout of %v", p.host.GameTimeout)
	}
	if p.err != nil {
		return a, false
	}
	s.bank = max(0, s.bank-max(0, took-p.host.MoveTimeout))
	s.turn = turn
	s.lastTook = took
	s.batch.Moves++
	s.batch.Thinking += took
	s.batch.Slowest = max(s.batch.Slowest, took)
	return a, true
}

// exchange sends the lines that are queued, and reads this game's answer.
func (s *Seat) exchange(turn int) (answer, time.Duration) {
	p := s.process
	a, took := p.exchange(s.limit(), turn)
	if p.err == nil && a.Game != s.game {
		p.failStray(turn, a.line, string(s.game))
	}
	return a, took
}

// quoteRaw quotes a value from an answer, for a fault.
func quoteRaw(value json.RawMessage) string {
	if value == nil {
		return "nothing"
	}
	return clip(input.Line(string(value)), 60)
}

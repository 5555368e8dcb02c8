package live

import (
	"fmt"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/protocol"
)

// A remoteSeat is one seat's game at an endpoint, whose lock guards it. It is a [protocol.Line].
type remoteSeat struct {
	endpoint *endpoint
	session  *session
	game     int
	// wake tells a waiting seat that there is an answer or an error.
	wake chan struct{}

	// asked lasts from a move until its answer, and waiting while the seat is on the clock.
	asked, answered, waiting bool
	began                    clockReading
	limit, took              time.Duration
	answer                   []byte
	err                      error
}

// open returns the seat for a new game at an endpoint that has a session.
func (e *endpoint) open() *remoteSeat {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.session.games++
	s := &remoteSeat{endpoint: e, session: e.session, game: e.session.games, wake: make(chan struct{}, 1)}
	e.seats[s.game] = s
	if e.session.over != "" {
		s.fail(&fault.Error{Kind: fault.DidNotStart, Detail: "its laptop left as the game began"})
	}
	return s
}

func (s *remoteSeat) Game() int { return s.game }

func (s *remoteSeat) ConfirmsEnd() bool { return s.session.confirmsEnd }

func (s *remoteSeat) Write(lines []byte) (int, error) {
	s.endpoint.mu.Lock()
	defer s.endpoint.mu.Unlock()
	if s.err == nil {
		s.asked = true
		s.session.owed++
		s.endpoint.send(lines)
	}
	return len(lines), nil
}

func (s *remoteSeat) Answer(limit time.Duration) ([]byte, time.Duration, error) {
	e := s.endpoint
	e.mu.Lock()
	defer e.mu.Unlock()
	s.took = 0
	if !s.answered && s.err == nil {
		s.waiting, s.began, s.limit = true, clockReading{time.Now(), e.clock.excused}, limit
		e.mu.Unlock()
		<-s.wake
		e.mu.Lock()
	}
	if !s.answered {
		return nil, 0, s.err
	}
	s.answered = false
	return s.answer, s.took, nil
}

func (s *remoteSeat) Close(last []byte) {
	e := s.endpoint
	e.mu.Lock()
	defer e.mu.Unlock()
	if s.session == e.session {
		delete(e.seats, s.game)
		e.send(last)
	}
}

func (s *remoteSeat) deliver(answer []byte, now time.Time) {
	s.asked = false
	switch {
	case len(answer) > maxLine:
		s.fail(&fault.Error{Kind: fault.Garbled, Detail: fmt.Sprintf("it sent a line past the limit of %d KiB", maxLine>>10)})
	case s.late(now):
		s.fail(protocol.ErrLate)
	default:
		s.answer = append(s.answer[:0], answer...)
		s.answered = true
		s.release()
	}
}

// late reports whether the seat has been on the clock for longer than its limit.
func (s *remoteSeat) late(now time.Time) bool {
	if !s.waiting {
		return false
	}
	s.took = s.endpoint.clock.since(s.began, now)
	return s.limit > 0 && s.took > s.limit
}

// fail ends the game for a seat whose game is in progress. An answer that came before still counts.
func (s *remoteSeat) fail(err error) {
	s.err = err
	delete(s.endpoint.seats, s.game)
	s.release()
}

func (s *remoteSeat) release() {
	if s.waiting {
		s.waiting = false
		s.wake <- struct{}{}
	}
}

// watch ends the games that have run out of time or grace. One watch for all spares each move a timer.
func (e *endpoint) watch() {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := time.Now()
	e.expire(now)
	for _, s := range e.seats {
		if s.late(now) {
			s.fail(protocol.ErrLate)
		}
	}
}

// A clock is one endpoint's time, which stands still during outages until those of a round have used up their allowance.
type clock struct {
	lastActivity time.Time
	// excused is the time that it has stood still, and allowance what is left of that for this round.
	excused, allowance time.Duration
}

// noteActivity notes a sign of life. The silence before it was an outage if it was long, or ended with a new connection.
func (c *clock) noteActivity(now time.Time, reconnected, playing bool) {
	if silence := now.Sub(c.lastActivity); playing && (reconnected || silence > outageAfter) {
		silence = min(silence, c.allowance)
		c.excused, c.allowance = c.excused+silence, c.allowance-silence
	}
	c.lastActivity = now
}

// A clockReading is a moment, with the time that had been excused by then.
type clockReading struct {
	at      time.Time
	excused time.Duration
}

// since returns the time to charge from a reading until now. It takes the present silence for an
// outage, as it may yet prove to be.
func (c *clock) since(r clockReading, now time.Time) time.Duration {
	return max(0, now.Sub(r.at)-(c.excused-r.excused)-min(now.Sub(c.lastActivity), c.allowance))
}

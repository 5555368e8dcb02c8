package live

import (
	"fmt"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/protocol"
)

// A remoteSeat is one seat's game at a desk, whose lock guards it. It is a [protocol.Line].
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

// open returns the line for a new game at a desk that has a session.
func (d *endpoint) open() *remoteSeat {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.session.games++
	l := &remoteSeat{endpoint: d, session: d.session, game: d.session.games, wake: make(chan struct{}, 1)}
	d.seats[l.game] = l
	if d.session.over != "" {
		l.fail(&fault.Error{Kind: fault.DidNotStart, Detail: "its laptop left as the game began"})
	}
	return l
}

func (l *remoteSeat) Game() int { return l.game }

func (l *remoteSeat) ConfirmsEnd() bool { return l.session.confirmsEnd }

func (l *remoteSeat) Write(lines []byte) (int, error) {
	l.endpoint.mu.Lock()
	defer l.endpoint.mu.Unlock()
	if l.err == nil {
		l.asked = true
		l.session.owed++
		l.endpoint.send(lines)
	}
	return len(lines), nil
}

func (l *remoteSeat) Answer(limit time.Duration) ([]byte, time.Duration, error) {
	d := l.endpoint
	d.mu.Lock()
	defer d.mu.Unlock()
	l.took = 0
	if !l.answered && l.err == nil {
		l.waiting, l.began, l.limit = true, d.clock.read(time.Now()), limit
		d.mu.Unlock()
		<-l.wake
		d.mu.Lock()
	}
	if !l.answered {
		return nil, 0, l.err
	}
	l.answered = false
	return l.answer, l.took, nil
}

func (l *remoteSeat) Close(last []byte) {
	d := l.endpoint
	d.mu.Lock()
	defer d.mu.Unlock()
	if l.session == d.session {
		delete(d.seats, l.game)
		d.send(last)
	}
}

func (l *remoteSeat) deliver(answer []byte, now time.Time) {
	l.asked = false
	switch {
	case len(answer) > maxLine:
		l.fail(&fault.Error{Kind: fault.Garbled, Detail: fmt.Sprintf("it sent a line past the limit of %d KiB", maxLine>>10)})
	case l.late(now):
		l.fail(protocol.ErrLate)
	default:
		l.answer, l.answered = append(l.answer[:0], answer...), true
		l.release()
	}
}

// late reports whether the seat has been on the clock for longer than its limit.
func (l *remoteSeat) late(now time.Time) bool {
	if !l.waiting {
		return false
	}
	l.took = l.endpoint.clock.since(l.began, now)
	return l.limit > 0 && l.took > l.limit
}

// fail ends the game for a line that is in progress. An answer that came before still counts.
func (l *remoteSeat) fail(err error) {
	l.err = err
	delete(l.endpoint.seats, l.game)
	l.release()
}

func (l *remoteSeat) release() {
	if l.waiting {
		l.waiting = false
		l.wake <- struct{}{}
	}
}

// watch ends the games that have run out of time or grace. One watch for all spares each move a timer.
func (d *endpoint) watch() {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	d.expire(now)
	for _, l := range d.seats {
		if l.late(now) {
			l.fail(protocol.ErrLate)
		}
	}
}

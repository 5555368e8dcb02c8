package live

import (
	"fmt"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/protocol"
)

// A line is one seat's game at a desk, whose lock guards it. It is a [protocol.Line].
type line struct {
	desk    *desk
	session *session
	game    int
	// wake tells a waiting seat that there is an answer or an error.
	wake chan struct{}

	// asked lasts from a move until its answer, and waiting while the seat is on the clock.
	asked, answered, waiting bool
	began                    reading
	limit, took              time.Duration
	answer                   []byte
	err                      error
}

// open returns the line for a new game at a desk that has a session.
func (d *desk) open() *line {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.session.games++
	l := &line{desk: d, session: d.session, game: d.session.games, wake: make(chan struct{}, 1)}
	d.lines[l.game] = l
	if d.session.over != "" {
		l.fail(&fault.Error{Kind: fault.DidNotStart, Detail: "its laptop left as the game began"})
	}
	return l
}

func (l *line) Game() int { return l.game }

func (l *line) ConfirmsEnd() bool { return l.session.confirmsEnd }

func (l *line) Write(lines []byte) (int, error) {
	l.desk.mu.Lock()
	defer l.desk.mu.Unlock()
	if l.err == nil {
		l.asked = true
		l.session.owed++
		l.desk.send(lines)
	}
	return len(lines), nil
}

func (l *line) Answer(limit time.Duration) ([]byte, time.Duration, error) {
	d := l.desk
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

func (l *line) Close(last []byte) {
	d := l.desk
	d.mu.Lock()
	defer d.mu.Unlock()
	if l.session == d.session {
		delete(d.lines, l.game)
		d.send(last)
	}
}

func (l *line) deliver(answer []byte, now time.Time) {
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
func (l *line) late(now time.Time) bool {
	if !l.waiting {
		return false
	}
	l.took = l.desk.clock.since(l.began, now)
	return l.limit > 0 && l.took > l.limit
}

// fail ends the game for a line that is in progress. An answer that came before still counts.
func (l *line) fail(err error) {
	l.err = err
	delete(l.desk.lines, l.game)
	l.release()
}

func (l *line) release() {
	if l.waiting {
		l.waiting = false
		l.wake <- struct{}{}
	}
}

// watch ends the games that have run out of time or grace. One watch for all spares each move a timer.
func (d *desk) watch() {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	d.expire(now)
	for _, l := range d.lines {
		if l.late(now) {
			l.fail(protocol.ErrLate)
		}
	}
}

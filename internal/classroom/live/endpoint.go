package live

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
)

const (
	// mostPings may be unanswered at once.
	mostPings = 64
	// pingAfter so many bytes, so that a fast round's lines are acknowledged in time.
	pingAfter = 256 << 10
	// slowestPace is the longest that lines wait to share a frame.
	slowestPace = 10 * time.Millisecond
)

// An endpoint is the server's state for one entrant: its session, its connection and its games. It outlasts any one laptop.
type endpoint struct {
	hub     *Hub
	entrant string
	// joins limits connections, and unsolicited all that a laptop sends unasked.
	joins, unsolicited *rate.Limiter

	mu       sync.Mutex
	session  *session // nil until one has joined
	sessions int
	conn     *connection // nil while it is not connected
	pings    []time.Time
	unpinged int // bytes
	delay    time.Duration
	clock    clock
	// seats are the games in progress.
	seats map[int]*remoteSeat
}

// A session is one run of a laptop's program, over any number of connections.
type session struct {
	id, agent string
	outbox    outbox
	received  int64
	games     int
	// confirmsEnd says that its agent answers the end of a game.
	confirmsEnd bool
	// owed counts the moves that it has been asked for and has not answered.
	owed int
	// welcomed says that the laptop has been heard since its first welcome, and so knows how to resume.
	welcomed bool
	// over is why it cannot be taken up again, or "".
	over string
}

func newEndpoint(h *Hub, entrant string) *endpoint {
	return &endpoint{hub: h, entrant: entrant, joins: rate.NewLimiter(1, 20), unsolicited: rate.NewLimiter(20, 200), seats: map[int]*remoteSeat{}}
}

// join begins or resumes a session on a connection, or returns the line that refuses it.
func (e *endpoint) join(c *connection, ready message) (refusal []byte) {
	e.mu.Lock()
	defer e.mu.Unlock()
	const replaced = "another agon join, with the same token, has taken this one's place"
	now := time.Now()
	e.expire(now)
	switch s := e.session; {
	case !strings.HasPrefix(ready.Session, e.hub.id):
		e.end(replaced, "its laptop joined anew during the game")
		e.sessions++
		e.session = &session{id: fmt.Sprint(e.hub.id, "-", e.sessions), agent: ready.Name, confirmsEnd: ready.ConfirmsEnd}
	case s == nil || s.id != ready.Session:
		return bye(replaced)
	case s.over != "":
		return bye("%s", s.over)
	case !s.outbox.acknowledge(ready.received()):
		e.dismiss(miscounted)
		return bye(miscounted)
	case e.conn != nil:
		e.conn.close()
	}
	e.clock.noteActivity(now, true, len(e.seats) > 0)
	e.conn, e.pings = c, e.pings[:0]
	c.sendControl(message{Type: "welcome", Session: e.session.id, Received: &e.session.received}.line())
	e.session.outbox.attach(c)
	return nil
}

const miscounted = `the laptop's count of lines in "received" is wrong`

func (e *endpoint) detach(c *connection) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.conn == c {
		e.conn = nil
	}
}

// end closes the session, and forfeits its games. Like those below that do not lock, it needs the lock.
func (e *endpoint) end(reason, detail string) {
	if e.session == nil || e.session.over != "" {
		return
	}
	e.session.over = reason
	e.forfeit(&fault.Error{Kind: fault.Crashed, Detail: detail})
	if e.conn != nil {
		e.conn.closeWith(bye("%s", reason))
		e.conn = nil
	}
}

func (e *endpoint) dismiss(reason string) {
	reason = "the server has ended this session: " + input.Line(reason)
	e.end(reason, reason)
}

func (e *endpoint) forfeit(err error) {
	for _, seat := range e.seats {
		seat.fail(err)
	}
}

// send passes numbered lines to the laptop, now or when it is back.
func (e *endpoint) send(lines []byte) {
	s := e.session
	if s.over != "" {
		return
	}
	if s.outbox.put(lines) > maxKept {
		e.dismiss("the laptop does not acknowledge what it is sent")
		return
	}
	e.unpinged += len(lines)
	if e.unpinged > pingAfter && e.conn != nil {
		e.ping(time.Now())
	}
	s.outbox.flush()
}

func (e *endpoint) ping(now time.Time) {
	if len(e.pings) < mostPings {
		e.pings = append(e.pings, now)
		e.unpinged = 0
		e.conn.sendControl(fmt.Appendf(nil, `{"type":"ping","received":%d}`+"\n", e.session.received))
	}
}

// probe pings a connection, or closes it if it is dead. It reports whether the connection is still the endpoint's.
func (e *endpoint) probe(c *connection) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now := time.Now(); e.conn == c && now.Sub(e.clock.lastActivity) > disconnectAfter {
		e.conn = nil
		c.close()
	} else if e.conn == c {
		e.ping(now)
	}
	return e.conn == c
}

// receive takes a frame, and reports whether the connection is still the endpoint's.
func (e *endpoint) receive(c *connection, frame []byte) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.conn != c {
		return false
	}
	now := time.Now()
	e.expire(now)
	e.clock.noteActivity(now, false, len(e.seats) > 0)
	e.session.welcomed = true
	for text := range bytes.Lines(frame) {
		e.receiveLine(bytes.TrimSpace(text), now)
		if e.conn != c {
			return false
		}
	}
	return true
}

func (e *endpoint) receiveLine(text []byte, now time.Time) {
	s, game := e.session, gameAfter(`{"game":`, text)
	if game == 0 {
		var m struct {
			Type     string
			Game     json.Number
			Received int64
		}
		json.Unmarshal(text, &m) // whatever it lacks makes it unsolicited
		game, _ = strconv.Atoi(string(m.Game))
		switch {
		case m.Type == "pong":
			e.pong(m.Received, now)
			return
		case m.Type == "bye":
			e.conn.close()
			e.end("the laptop has left", "its laptop left during the game")
			return
		}
	}
	s.received++
	seat := e.seats[game]
	if seat != nil && seat.asked {
		s.owed--
		seat.deliver(text, now)
		return
	}
	if seat != nil {
		seat.fail(&fault.Error{Kind: fault.Garbled, Detail: fmt.Sprintf("it sent %s unasked; answer each move once, and nothing else", input.Quote(string(text)))})
	}
	// An answer may come after its game has ended.
	if seat == nil && game > 0 && game <= s.games && s.owed > e.awaited() {
		s.owed--
	} else {
		e.countUnsolicited(len(text))
	}
}

// awaited counts the answers that games in progress wait for.
func (e *endpoint) awaited() (n int) {
	for _, seat := range e.seats {
		if seat.asked {
			n++
		}
	}
	return n
}

func (e *endpoint) countUnsolicited(size int) {
	if !e.unsolicited.AllowN(time.Now(), 1+size>>12) {
		e.dismiss("the laptop sent too many lines that answer nothing")
	}
}

func (e *endpoint) pong(received int64, now time.Time) {
	if len(e.pings) == 0 {
		e.countUnsolicited(0)
		return
	}
	took := now.Sub(e.pings[0])
	e.pings = e.pings[:copy(e.pings, e.pings[1:])]
	if e.delay == 0 {
		e.delay = took
	}
	e.delay += (took - e.delay) / 4
	// Resting for a small part of the delay costs a round little, and saves most of its system calls.
	e.conn.pace.Store(int64(min(e.delay/6, slowestPace)))
	if !e.session.outbox.acknowledge(received) {
		e.dismiss(miscounted)
	}
}

// away reports whether the laptop is in an outage.
func (e *endpoint) away(now time.Time) bool {
	return e.conn == nil || now.Sub(e.clock.lastActivity) > outageAfter
}

// gone reports whether the outage has outlasted the grace period.
func (e *endpoint) gone(now time.Time) bool {
	return e.away(now) && now.Sub(e.clock.lastActivity) > e.hub.grace
}

func (e *endpoint) expire(now time.Time) {
	if len(e.seats) > 0 && e.gone(now) {
		e.clock.allowance -= min(e.clock.allowance, e.hub.grace)
		e.forfeit(&fault.Error{Kind: fault.TimedOut, Detail: fmt.Sprint("its laptop was away for longer than the grace period of ", e.hub.grace)})
	}
}

// presence returns nil if no laptop is there.
func (e *endpoint) presence() *Presence {
	e.mu.Lock()
	defer e.mu.Unlock()
	now := time.Now()
	if e.session == nil || e.session.over != "" || e.gone(now) {
		return nil
	}
	return &Presence{Agent: e.session.agent, Connected: !e.away(now), DelayMS: float64(e.delay.Microseconds()) / 1000}
}

// ready reports whether a game may start at the endpoint.
func (e *endpoint) ready(now time.Time) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !e.away(now) && e.session.welcomed
}

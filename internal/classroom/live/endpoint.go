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
	// slowestPace is the longest that lines wait for company.
	slowestPace = 10 * time.Millisecond
)

// A endpoint is one entrant's place at the hub, whichever laptop is at it.
type endpoint struct {
	hub     *Hub
	entrant string
	// joins limits connections, and strays all that a laptop sends unasked.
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

// join begins or resumes a session on a link, or returns the line that refuses it.
func (d *endpoint) join(l *connection, ready message) (refusal []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	const replaced = "another agon join, with the same token, has taken this one's place"
	now := time.Now()
	d.expire(now)
	switch s := d.session; {
	case !strings.HasPrefix(ready.Session, d.hub.id):
		d.end(replaced, "its laptop joined anew during the game")
		d.sessions++
		d.session = &session{id: fmt.Sprint(d.hub.id, "-", d.sessions), agent: ready.Name, confirmsEnd: ready.ConfirmsEnd}
	case s == nil || s.id != ready.Session:
		return bye(replaced)
	case s.over != "":
		return bye("%s", s.over)
	case !s.outbox.acknowledge(ready.received()):
		d.dismiss(miscounted)
		return bye(miscounted)
	case d.conn != nil:
		d.conn.close()
	}
	d.clock.noteActivity(now, true, len(d.seats) > 0)
	d.conn, d.pings = l, d.pings[:0]
	l.sendControl(message{Type: "welcome", Session: d.session.id, Received: &d.session.received}.line())
	d.session.outbox.attach(l)
	return nil
}

const miscounted = `the laptop's count of lines in "received" is wrong`

func (d *endpoint) detach(l *connection) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.conn == l {
		d.conn = nil
	}
}

// end closes the session, and forfeits its games. Like those below that do not lock, it needs the lock.
func (d *endpoint) end(reason, detail string) {
	if d.session == nil || d.session.over != "" {
		return
	}
	d.session.over = reason
	d.forfeit(&fault.Error{Kind: fault.Crashed, Detail: detail})
	if d.conn != nil {
		d.conn.closeWith(bye("%s", reason))
		d.conn = nil
	}
}

func (d *endpoint) dismiss(reason string) {
	reason = "the server has ended this session: " + input.Line(reason)
	d.end(reason, reason)
}

func (d *endpoint) forfeit(err error) {
	for _, l := range d.seats {
		l.fail(err)
	}
}

// send passes numbered lines to the laptop, now or when it is back.
func (d *endpoint) send(lines []byte) {
	s := d.session
	if s.over != "" {
		return
	}
	if s.outbox.put(lines) > maxKept {
		d.dismiss("the laptop does not acknowledge what it is sent")
		return
	}
	d.unpinged += len(lines)
	if d.unpinged > pingAfter && d.conn != nil {
		d.ping(time.Now())
	}
	s.outbox.flush()
}

func (d *endpoint) ping(now time.Time) {
	if len(d.pings) < mostPings {
		d.pings, d.unpinged = append(d.pings, now), 0
		d.conn.sendControl(fmt.Appendf(nil, `{"type":"ping","received":%d}`+"\n", d.session.received))
	}
}

// probe pings a link, or cuts it if it is dead. It reports whether the link is still the desk's.
func (d *endpoint) probe(l *connection) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if now := time.Now(); d.conn == l && now.Sub(d.clock.lastActivity) > disconnectAfter {
		d.conn = nil
		l.close()
	} else if d.conn == l {
		d.ping(now)
	}
	return d.conn == l
}

// noteActivity takes a frame, and reports whether the link is still the desk's.
func (d *endpoint) receive(l *connection, frame []byte) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.conn != l {
		return false
	}
	now := time.Now()
	d.expire(now)
	d.clock.noteActivity(now, false, len(d.seats) > 0)
	d.session.welcomed = true
	for text := range bytes.Lines(frame) {
		d.receiveLine(bytes.TrimSpace(text), now)
		if d.conn != l {
			return false
		}
	}
	return true
}

func (d *endpoint) receiveLine(text []byte, now time.Time) {
	s, game := d.session, gameAfter(`{"game":`, text)
	if game == 0 {
		var m struct {
			Type     string
			Game     json.Number
			Received int64
		}
		json.Unmarshal(text, &m) // whatever it lacks makes it a stray
		game, _ = strconv.Atoi(string(m.Game))
		switch {
		case m.Type == "pong":
			d.pong(m.Received, now)
			return
		case m.Type == "bye":
			d.conn.close()
			d.end("the laptop has left", "its laptop left during the game")
			return
		}
	}
	s.received++
	l := d.seats[game]
	if l != nil && l.asked {
		s.owed--
		l.deliver(text, now)
		return
	}
	if l != nil {
		l.fail(&fault.Error{Kind: fault.Garbled, Detail: fmt.Sprintf("it sent %s unasked; answer each move once, and nothing else", input.Quote(string(text)))})
	}
	// An answer may come after its game has ended.
	if l == nil && game > 0 && game <= s.games && s.owed > d.awaited() {
		s.owed--
	} else {
		d.countUnsolicited(len(text))
	}
}

// awaited counts the answers that games in progress wait for.
func (d *endpoint) awaited() (n int) {
	for _, l := range d.seats {
		if l.asked {
			n++
		}
	}
	return n
}

func (d *endpoint) countUnsolicited(size int) {
	if !d.unsolicited.AllowN(time.Now(), 1+size>>12) {
		d.dismiss("the laptop sent too many lines that answer nothing")
	}
}

func (d *endpoint) pong(received int64, now time.Time) {
	if len(d.pings) == 0 {
		d.countUnsolicited(0)
		return
	}
	took := now.Sub(d.pings[0])
	d.pings = d.pings[:copy(d.pings, d.pings[1:])]
	if d.delay == 0 {
		d.delay = took
	}
	d.delay += (took - d.delay) / 4
	// Resting for a small part of the delay costs a round little, and saves most of its system calls.
	d.conn.pace.Store(int64(min(d.delay/6, slowestPace)))
	if !d.session.outbox.acknowledge(received) {
		d.dismiss(miscounted)
	}
}

// away reports whether the laptop is in an outage.
func (d *endpoint) away(now time.Time) bool {
	return d.conn == nil || now.Sub(d.clock.lastActivity) > outageAfter
}

// gone reports whether the outage has outlasted the grace period.
func (d *endpoint) gone(now time.Time) bool {
	return d.away(now) && now.Sub(d.clock.lastActivity) > d.hub.grace
}

func (d *endpoint) expire(now time.Time) {
	if len(d.seats) > 0 && d.gone(now) {
		d.clock.allowance -= min(d.clock.allowance, d.hub.grace)
		d.forfeit(&fault.Error{Kind: fault.TimedOut, Detail: fmt.Sprint("its laptop was away for longer than the grace period of ", d.hub.grace)})
	}
}

func (d *endpoint) presence() (_ Presence, there bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	if d.session == nil || d.session.over != "" || d.gone(now) {
		return Presence{}, false
	}
	return Presence{d.entrant, d.session.agent, !d.away(now), d.delay}, true
}

// ready reports whether a game may start at the desk.
func (d *endpoint) ready(now time.Time) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return !d.away(now) && d.session.welcomed
}

package live

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
)

const (
	firstRetry   = 100 * time.Millisecond
	slowestRetry = 2 * time.Second
	// answerPace gathers a program's answers, which come one by one, into frames.
	answerPace = 2 * time.Millisecond
)

// A Laptop is the student's end of a live round, which plays one agent.
type Laptop struct {
	// URL is the route's, with http or https, and Client carries the requests.
	URL, Token string
	Client     *http.Client
	Catalog    *catalog.Catalog
	// Agent is as any command takes it. Name is "" to take its own.
	Agent, Name string
	// Note hears all that the student should, the agent's prints included. Several goroutines may call it at once.
	Note func(string)
}

// A refusal is an error that another try would not mend.
type refusal struct{ error }

// A client holds the state of one call of [Laptop.Play].
type client struct {
	*Laptop
	agent *agentRunner
	// session is nil until the first welcome.
	session *clientSession
}

// Play stays connected, and plays when asked, until the context ends or the server refuses it.
// In the first case it returns the context's error. It does not retry a server that it has never reached.
func (l *Laptop) Play(ctx context.Context) (err error) {
	c := &client{Laptop: l}
	if c.agent, err = newAgentRunner(ctx, l); err != nil {
		return err
	}
	defer c.agent.close()
	for wait := firstRetry; ; wait = min(2*wait, slowestRetry) {
		began := time.Now()
		joined, err := c.connect(ctx)
		if r, final := errors.AsType[refusal](err); ctx.Err() != nil || final || c.session == nil {
			return cmp.Or(ctx.Err(), r.error, err)
		}
		if joined {
			c.Note("The connection is lost; trying again.")
			if time.Since(began) > slowestRetry {
				wait = firstRetry
			}
		}
		// The pause is random, or a whole class would connect at once.
		if parallel.Sleep(ctx, wait/2+rand.N(wait/2)) != nil {
			return ctx.Err()
		}
	}
}

func (c *client) dial(ctx context.Context) (*connection, error) {
	ctx, cancel := context.WithTimeout(ctx, disconnectAfter)
	defer cancel()
	conn, response, err := websocket.Dial(ctx, c.URL, &websocket.DialOptions{HTTPClient: c.Client, HTTPHeader: http.Header{"Authorization": {"Bearer " + c.Token}}})
	untrusted, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case err == nil:
		return newConnection(conn, maxKept), nil
	case isUntrusted:
		return nil, refusal{untrusted.Err}
	case response == nil || response.Body == nil:
		return nil, fmt.Errorf("cannot reach the server: %w", err)
	}
	body, _ := io.ReadAll(response.Body)
	var said struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &said) != nil && strings.HasPrefix(response.Header.Get("Content-Type"), "text/plain") {
		said.Error.Message = string(body)
	}
	err = fmt.Errorf("the server answered %s: %s", input.Line(response.Status), input.Line(cmp.Or(strings.TrimSpace(said.Error.Message), "it offers no live round at this address")))
	if code := response.StatusCode; code/100 == 4 && code != http.StatusRequestTimeout && code != http.StatusTooManyRequests {
		return nil, refusal{err}
	}
	return nil, err
}

// connect plays over one connection, until it ends.
func (c *client) connect(ctx context.Context) (joined bool, err error) {
	conn, err := c.dial(ctx)
	if err != nil {
		return false, err
	}
	defer conn.close()
	defer context.AfterFunc(ctx, func() { conn.closeWith(message{Type: "bye"}.line()) })()
	conn.pace.Store(int64(answerPace))
	// The server pings a sound connection, so a silent one has gone half open.
	silence := time.AfterFunc(disconnectAfter, conn.close)
	defer silence.Stop()
	var next *clientSession
	for {
		frame, err := conn.read()
		if err != nil {
			return joined, fmt.Errorf("the connection ended: %w", err)
		}
		silence.Reset(disconnectAfter)
		numbered := make([]byte, 0, len(frame))
		for line := range bytes.Lines(frame) {
			var m message
			if gameAfter(moveOpening, line) == 0 {
				json.Unmarshal(line, &m) // a line that is not understood is still counted
			}
			switch {
			case m.Type == "bye":
				return joined, refusal{errors.New(input.Line(m.Message))}
			case m.Type == "hello" && next == nil:
				if next, err = c.greet(conn, m); err != nil {
					conn.closeWith(message{Type: "bye"}.line())
					return false, refusal{err}
				}
			case m.Type == "welcome" && next != nil && !joined:
				joined = true
				if !c.begin(conn, next, m) {
					return true, errMiscounted
				}
			case !joined:
			case m.Type == "ping":
				if !c.session.outbox.acknowledge(m.received()) {
					return true, errMiscounted
				}
				conn.sendControl(message{Type: "pong", Received: &c.session.received}.line())
			default:
				numbered = append(numbered, line...)
				c.session.received++
			}
		}
		if len(numbered) > 0 {
			c.agent.enqueue(c.session, numbered)
		}
	}
}

var errMiscounted = refusal{errors.New("the server has lost count of this laptop's answers; join again")}

// greet answers a hello, and returns the session to begin if the server does not resume the present one.
func (c *client) greet(conn *connection, hello message) (*clientSession, error) {
	if hello.Live != version {
		return nil, fmt.Errorf("the server speaks version %d of the live protocol, and this agon version %d; use the same version of agon as the server", hello.Live, version)
	}
	next, err := c.agent.prepare(hello.helloRules)
	if err != nil {
		return nil, err
	}
	ready := message{Type: "ready", Protocol: 1, Live: version, Name: c.agent.name, ConfirmsEnd: c.agent.confirmsEnd}
	if c.session != nil {
		ready.Session, ready.Received = c.session.id, &c.session.received
	}
	conn.sendControl(ready.line())
	return next, nil
}

// begin takes a welcome, and reports whether its count is possible.
func (c *client) begin(conn *connection, next *clientSession, welcome message) bool {
	next.id = welcome.Session
	switch {
	case c.session == nil:
		c.Note(fmt.Sprintf("Joined as %s. Leave this running: it plays when the instructor starts a round.", c.agent.name))
		c.session = next
	case c.session.id != welcome.Session:
		c.Note("Connected again, to a server that has restarted. Games that were in progress start again.")
		c.session = next
	default:
		c.Note("Connected again.")
	}
	if !c.session.outbox.acknowledge(welcome.received()) {
		return false
	}
	c.session.outbox.attach(conn)
	return true
}

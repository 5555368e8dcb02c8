package live

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"time"

	"github.com/coder/websocket"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
)

// Serve upgrades a request whose token has been checked, and returns when the connection or the request's context ends.
// An error means that nothing has been written. A second laptop for an entrant takes the first one's place.
func (h *Hub) Serve(w http.ResponseWriter, r *http.Request, entrant string) error {
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return input.Errorf("this address is for a WebSocket; use agon join, and let any proxy pass the Upgrade header")
	}
	e := h.endpoint(entrant)
	if !e.joins.Allow() {
		http.Error(w, "this laptop has connected too often; wait a few seconds", http.StatusTooManyRequests)
		return nil
	}
	var c *connection
	control := func() bool {
		if !e.unsolicited.Allow() {
			c.close()
			return false
		}
		return true
	}
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{
		OnPingReceived: func(context.Context, []byte) bool { return control() },
		OnPongReceived: func(context.Context, []byte) { control() },
	})
	if err != nil {
		return nil // Accept has answered
	}
	c = newConnection(conn, maxFrame)
	defer c.close()
	defer context.AfterFunc(r.Context(), c.close)()
	if refusal := h.greet(e, c); refusal != nil {
		c.closeWith(refusal)
		c.drain()
		return nil
	}
	defer e.detach(c)
	go func() {
		for c.ctx.Err() == nil && e.probe(c) {
			parallel.Sleep(c.ctx, pingEvery)
		}
	}()
	for {
		frame, err := c.read()
		if err != nil {
			return nil
		}
		if !e.receive(c, frame) {
			c.drain()
			return nil
		}
	}
}

// greet makes the handshake, and returns a last line for a laptop that may not join.
func (h *Hub) greet(e *endpoint, c *connection) (refusal []byte) {
	c.sendControl(message{Type: "hello", Protocol: 1, Live: version, helloRules: h.rules}.line())
	late := time.AfterFunc(handshakeTime, c.close)
	frame, err := c.read()
	late.Stop()
	var m message
	switch {
	case err != nil:
		c.close()
		fallthrough
	case json.Unmarshal(frame, &m) != nil || m.Type != "ready":
		return bye(`answer hello with one line such as {"type":"ready","live":%d,"name":"My agent"}`, version)
	case m.Live != version || m.Protocol > 1:
		return bye("this server speaks version %d of the live protocol, and the laptop version %d; use the same version of agon as the server", version, m.Live)
	case m.Family != "" && m.Family != h.rules.Family:
		return bye("the agent is for the family %s, and this competition is of %s", input.Quote(m.Family), h.rules.Family)
	}
	if err := input.CheckName(m.Name); err != nil {
		return bye("%v", err)
	}
	return e.join(c, m)
}

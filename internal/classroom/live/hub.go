// Package live plays agents that stay on their students' laptops, over WebSockets.
//
// On the server a [Hub] keeps an endpoint for each entrant, which outlasts its
// connections and keeps its time. [Hub.Play] starts each game of a run when its
// endpoints have room, and the game's seats then reach them by package protocol's
// seats. The student's end is a [Laptop]. docs/instructors/live.md has the messages.
package live

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
)

// A Hub holds the laptops of one competition. It is safe for concurrent use.
type Hub struct {
	rules helloRules
	grace time.Duration
	// id opens the names of its sessions, to tell them from those of an earlier server.
	id string
	// playing is held by the run that is being played.
	playing chan struct{}

	mu        sync.Mutex
	endpoints map[string]*endpoint
}

// NewHub returns a hub for a competition's live rules.
func NewHub(c *catalog.Catalog, competition *classfile.Competition) (*Hub, error) {
	rules := competition.Rules[classfile.Live]
	setup, err := rules.Competition(c)
	if err != nil {
		return nil, err
	}
	h := &Hub{grace: competition.Live.Grace, id: rand.Text(), playing: make(chan struct{}, 1), endpoints: map[string]*endpoint{}}
	limits := setup.Limits()
	h.rules = helloRules{
		Family: rules.Family, GameFile: setup.Describe().GameFile, Grace: h.grace.Seconds(), Matches: max(1, competition.Live.Matches),
		MoveTimeout: limits.MoveTimeout.Seconds(), TimeBank: limits.Bank().Seconds(), GameTimeout: limits.GameTimeout.Seconds(),
	}
	return h, nil
}

func (h *Hub) endpoint(entrant string) *endpoint {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.endpoints[entrant] == nil {
		h.endpoints[entrant] = newEndpoint(h, entrant)
	}
	return h.endpoints[entrant]
}

// Open begins a game on an entrant's laptop, for package protocol.
func (h *Hub) Open(entrant string) protocol.Line { return h.endpoint(entrant).open() }

func (h *Hub) allEndpoints() []*endpoint {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.endpoints))
}

// A Presence is a laptop that is connected, or within its grace period. The class's API shows it.
type Presence struct {
	Agent     string `json:"agent"`
	Connected bool   `json:"connected"`
	// DelayMS is a message's time there and back.
	DelayMS float64 `json:"delay_ms"`
}

// Present returns the laptops, by entrant.
func (h *Hub) Present() map[string]*Presence {
	all := map[string]*Presence{}
	for _, e := range h.allEndpoints() {
		if p := e.presence(); p != nil {
			all[e.entrant] = p
		}
	}
	return all
}

// Tell shows a line on an entrant's laptop, if it is there.
func (h *Hub) Tell(entrant, text string) {
	e := h.endpoint(entrant)
	if e.presence() != nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.send(message{Type: "note", Message: input.Line(text)}.line())
	}
}

// Dismiss ends an entrant's connection for good, with a reason to show. Whether
// another laptop may then join for the entrant is up to the caller of Serve.
func (h *Hub) Dismiss(entrant, reason string) {
	e := h.endpoint(entrant)
	e.mu.Lock()
	defer e.mu.Unlock()
	e.dismiss(reason)
}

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

// Package live plays agents that stay on their students' laptops, over WebSockets.
//
// On the server a [Hub] keeps a desk for each entrant, which outlasts its
// connections and keeps its time. [Hub.Play] starts each game of a run when its
// desks have room, and the game's seats then reach them by package remote's
// lines. The student's end is a [Laptop]. docs/instructors/live.md has the messages.
package live

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
)

// A Hub holds the laptops of one competition. It is safe for concurrent use.
type Hub struct {
	terms   terms
	grace   time.Duration
	matches int
	// id opens the names of its sessions, to tell them from those of an earlier server.
	id string
	// turn is held by the run that is being played.
	turn chan struct{}

	mu    sync.Mutex
	desks map[string]*desk
}

// NewHub returns a hub for a competition's live rules.
func NewHub(c *catalog.Catalog, competition *classfile.Competition) (*Hub, error) {
	rules := competition.Rules[classfile.Live]
	h := &Hub{grace: competition.Live.Grace, matches: max(1, competition.Live.Matches), id: rand.Text(), turn: make(chan struct{}, 1), desks: map[string]*desk{}}
	limits := protocol.DefaultOptions()
	for _, s := range limits.Settings() {
		if value, given := rules.Settings[s.Name]; given {
			if err := s.Set(value); err != nil {
				return nil, err
			}
		}
	}
	h.terms = terms{
		Family: cmp.Or(rules.Family, competition.Family), Grace: h.grace.Seconds(), Matches: h.matches,
		MoveTimeout: limits.MoveTimeout.Seconds(), TimeBank: limits.Bank().Seconds(), GameTimeout: limits.GameTimeout.Seconds(),
	}
	if h.terms.Family == protocol.Repeated {
		g, err := experiment.FindGame(c, rules.Game)
		if err != nil {
			return nil, err
		}
		h.terms.GameFile = string(g.YAML())
	}
	return h, nil
}

func (h *Hub) desk(entrant string) *desk {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.desks[entrant] == nil {
		h.desks[entrant] = newDesk(h, entrant)
	}
	return h.desks[entrant]
}

func (h *Hub) allDesks() []*desk {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Values(h.desks))
}

// A Presence is a laptop that is connected, or within its grace period.
type Presence struct {
	Entrant   string
	Agent     string
	Connected bool
	// Delay is a message's time there and back.
	Delay time.Duration
}

// Present lists the laptops, in order of entrant.
func (h *Hub) Present() (all []Presence) {
	for _, d := range h.allDesks() {
		if p, there := d.presence(); there {
			all = append(all, p)
		}
	}
	slices.SortFunc(all, func(a, b Presence) int { return strings.Compare(a.Entrant, b.Entrant) })
	return all
}

// Tell shows a line on an entrant's laptop, if it is there.
func (h *Hub) Tell(entrant, text string) {
	d := h.desk(entrant)
	if _, there := d.presence(); there {
		d.mu.Lock()
		defer d.mu.Unlock()
		d.send(message{Type: "note", Message: input.Line(text)}.line())
	}
}

// Dismiss ends an entrant's connection for good, with a reason to show. Whether
// another laptop may then join for the entrant is up to the caller of Serve.
func (h *Hub) Dismiss(entrant, reason string) {
	d := h.desk(entrant)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.dismiss(reason)
}

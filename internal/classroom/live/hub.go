// Package live plays agents that stay on their students' laptops, over WebSockets.
package live

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/study"
)

// A Hub holds the laptops of one competition. It is safe for concurrent use.
type Hub struct{}

// NewHub returns a hub for a competition's live rules.
func NewHub(c *catalog.Catalog, competition *classfile.Competition) (*Hub, error) { return &Hub{}, nil }

// Serve upgrades a request whose token has been checked, and returns when the connection ends.
// An error means that nothing has been written. A second laptop for an entrant takes the first one's place.
func (h *Hub) Serve(w http.ResponseWriter, r *http.Request, entrant string) error {
	return errors.ErrUnsupported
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
func (h *Hub) Present() []Presence { return nil }

// Tell shows a line on an entrant's laptop, if it is there.
func (h *Hub) Tell(entrant, text string) {}

// Dismiss ends an entrant's connection for good, with a reason to show.
func (h *Hub) Dismiss(entrant, reason string) {}

// Play plays a run whose agents "live:ENTRANT" are on the laptops, one run at a time. It leaves
// unplayed the games that an absent laptop had not begun.
func (h *Hub) Play(ctx context.Context, run *study.Run, _ bool) error { return errors.ErrUnsupported }

// A Laptop is a student's end.
type Laptop struct {
	// URL is the route's, with http or https, and Client carries the requests.
	URL, Token string
	Client     *http.Client
	Catalog    *catalog.Catalog
	// Agent is as any command takes it. Name is "" to take its own.
	Agent, Name string
	// Note hears all that the student should, the agent's prints included.
	Note func(string)
}

// Play stays connected, and plays when asked, until the context ends or the server refuses it.
func (l *Laptop) Play(ctx context.Context) error { return errors.ErrUnsupported }

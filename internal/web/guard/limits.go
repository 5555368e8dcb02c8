package guard

import (
	"context"
	"maps"
	"net/http"
	"sync"
	"time"

	"github.com/agon/agon/internal/input/jsonapi"
)

// These limit what one client may ask of the API, steadily and at once.
const (
	requestsPerSecond = 100
	burst             = 300
)

// A rateLimiter keeps, for each client, the time at which its allowance will be full again.
type rateLimiter struct {
	mu     sync.Mutex
	fullAt map[string]time.Time
	swept  time.Time
}

func (r *rateLimiter) allow(client string, now time.Time) bool {
	const cost = time.Second / requestsPerSecond
	r.mu.Lock()
	defer r.mu.Unlock()
	if now.Sub(r.swept) > burst*cost {
		maps.DeleteFunc(r.fullAt, func(_ string, fullAt time.Time) bool { return fullAt.Before(now) })
		r.swept = now
	}
	owed := max(0, r.fullAt[client].Sub(now)) + cost
	if owed > burst*cost {
		return false
	}
	r.fullAt[client] = now.Add(owed)
	return true
}

// slotTimeout is long enough for a run that was just cancelled to make room for its successor.
const slotTimeout = 500 * time.Millisecond

// Slots bound how many things of a kind go on at once.
type Slots struct {
	what  string
	taken chan struct{}
}

// NewSlots returns n slots for what, as in "runs".
func NewSlots(n int, what string) *Slots { return &Slots{what, make(chan struct{}, n)} }

// Take takes a slot, or soon refuses.
func (s *Slots) Take(ctx context.Context) (release func(), err error) {
	release = func() { <-s.taken }
	select { // A free slot must win over the timer, however long the process has stalled.
	case s.taken <- struct{}{}:
		return release, nil
	default:
	}
	select {
	case s.taken <- struct{}{}:
		return release, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(slotTimeout):
		return nil, jsonapi.Refuse(http.StatusServiceUnavailable, "the server is at its limit of %d %s at once; close a tab, or try again soon", cap(s.taken), s.what)
	}
}

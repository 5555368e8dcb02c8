package classweb

import (
	"context"
	"net/http"
	"sync"

	"github.com/agon/agon/internal/input/jsonapi"
)

// mostOpen is how many requests one student may have under way.
const mostOpen = 64

// requestLimiter keeps each student to a share of the server, which a limit on the rate alone does not:
// a replay can take tens of megabytes, and is held for as long as its reader dawdles.
type requestLimiter struct{ students sync.Map }

type quota struct{ open, expensive chan struct{} }

// take admits a request. A dear one first waits for the student's other dear ones.
func (t *requestLimiter) take(ctx context.Context, student int64, dear bool) (release func(), err error) {
	stored, _ := t.students.LoadOrStore(student, quota{make(chan struct{}, mostOpen), make(chan struct{}, 1)})
	s := stored.(quota)
	select {
	case s.open <- struct{}{}:
	default:
		return nil, jsonapi.Refuse(http.StatusTooManyRequests, "your token is at the limit of %d requests at once; let some finish", mostOpen)
	}
	if !dear {
		return func() { <-s.open }, nil
	}
	select {
	case s.expensive <- struct{}{}:
		return func() { <-s.expensive; <-s.open }, nil
	case <-ctx.Done():
		<-s.open
		return nil, ctx.Err()
	}
}

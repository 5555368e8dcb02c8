package classweb

import (
	"context"
	"net/http"
	"sync"

	"github.com/agon/agon/internal/input/jsonapi"
)

// mostOpen is how many requests one student may have under way.
const mostOpen = 64

// A requestLimiter keeps each student to a share of the server, which a limit on the rate alone does not:
// a replay can take tens of megabytes, and is held for as long as its reader is slow.
type requestLimiter struct{ students sync.Map }

// A quota holds a place for each of one student's requests that are under way.
type quota struct{ open, expensive chan struct{} }

// take admits a request. An expensive one first waits for the student's other expensive ones.
func (l *requestLimiter) take(ctx context.Context, student int64, expensive bool) (release func(), err error) {
	stored, _ := l.students.LoadOrStore(student, quota{make(chan struct{}, mostOpen), make(chan struct{}, 1)})
	s := stored.(quota)
	select {
	case s.open <- struct{}{}:
	default:
		return nil, jsonapi.Refuse(http.StatusTooManyRequests, "your token is at the limit of %d requests at once; let some finish", mostOpen)
	}
	if !expensive {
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

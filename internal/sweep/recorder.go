package sweep

import (
	"sync"
	"time"

	"github.com/agon/agon/internal/sweep/store"
)

const (
	// A commit costs as much as many small jobs, so they wait this long for company.
	commitEvery = 50 * time.Millisecond
	// Players wait when this much is not yet stored.
	mostWaitingBytes = 4 << 20
)

// A recorder stores jobs in the background, many to a transaction.
type recorder struct {
	commit func([]store.Job) error

	mu           sync.Mutex
	changed      sync.Cond
	waiting      []store.Job
	bytes        int
	taken, saved int64
	err          error
	closed       bool
	hurry        chan struct{}
	finished     chan struct{}
}

func newRecorder(commit func([]store.Job) error) *recorder {
	r := &recorder{commit: commit, hurry: make(chan struct{}, 1), finished: make(chan struct{})}
	r.changed.L = &r.mu
	go r.work()
	return r
}

func (r *recorder) put(j store.Job) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for r.err == nil && r.bytes > mostWaitingBytes {
		r.wake()
		r.changed.Wait()
	}
	if r.err != nil {
		return r.err
	}
	r.waiting, r.taken, r.bytes = append(r.waiting, j), r.taken+1, r.bytes+100+len(j.Record)
	for _, data := range j.Files {
		r.bytes += len(data)
	}
	if len(r.waiting) == 1 {
		r.changed.Broadcast()
	}
	return nil
}

func (r *recorder) wake() {
	select {
	case r.hurry <- struct{}{}:
	default:
	}
}

// sync waits until all that has been put is stored.
func (r *recorder) sync() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for taken := r.taken; r.err == nil && r.saved < taken; {
		r.changed.Wait()
	}
	return r.err
}

func (r *recorder) close() error {
	r.mu.Lock()
	r.closed = true
	r.changed.Broadcast()
	r.mu.Unlock()
	r.wake()
	<-r.finished
	return r.err
}

func (r *recorder) work() {
	defer close(r.finished)
	for {
		r.mu.Lock()
		for len(r.waiting) == 0 && !r.closed {
			r.changed.Wait()
		}
		jobs := r.waiting
		r.waiting, r.bytes = nil, 0
		r.changed.Broadcast()
		r.mu.Unlock()
		if len(jobs) == 0 {
			return
		}
		err := r.commit(jobs)
		r.mu.Lock()
		r.err, r.saved = err, r.saved+int64(len(jobs))
		closed := r.closed
		r.changed.Broadcast()
		r.mu.Unlock()
		if err != nil {
			return
		}
		if !closed {
			select {
			case <-time.After(commitEvery):
			case <-r.hurry:
			}
		}
	}
}

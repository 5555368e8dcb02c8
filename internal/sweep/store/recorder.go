package store

import (
	"sync"
	"time"
)

const (
	// A commit costs as much as many small jobs, so a job waits this long for others.
	commitEvery = 50 * time.Millisecond
	// When this much is waiting, whoever brings more must wait for it to be stored.
	mostWaitingBytes = 4 << 20
)

// A Recorder stores jobs in the background, many to a transaction. After an error it stores no more.
type Recorder struct {
	// Commit stores some jobs in one transaction.
	Commit func([]Job) error
	// committing lets one transaction run at a time, while more jobs arrive under mu.
	committing sync.Mutex

	mu      sync.Mutex
	waiting []Job
	bytes   int
	err     error
}

// Put takes a job to store soon. It returns the error of any earlier commit.
func (r *Recorder) Put(j Job) error {
	r.mu.Lock()
	r.waiting = append(r.waiting, j)
	r.bytes += j.Size()
	if len(r.waiting) == 1 {
		time.AfterFunc(commitEvery, func() { r.Flush() })
	}
	full, err := r.bytes > mostWaitingBytes, r.err
	r.mu.Unlock()
	if full {
		return r.Flush()
	}
	return err
}

// Flush returns once all that has been put is stored.
func (r *Recorder) Flush() error {
	r.committing.Lock()
	defer r.committing.Unlock()
	r.mu.Lock()
	jobs, err := r.waiting, r.err
	r.waiting, r.bytes = nil, 0
	r.mu.Unlock()
	if err != nil || len(jobs) == 0 {
		return err
	}
	err = r.Commit(jobs)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.err = err
	return err
}

// Package parallel spreads numbered jobs over goroutines without letting their
// timing show in the result.
package parallel

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// maxAhead is how many results for each thread may wait for an earlier job.
const maxAhead = 64

// Ordered runs jobs 0 to n-1 on up to threads goroutines, and commits their
// results one at a time in that order, in memory that does not grow with n.
// work is told its thread, from 0, so that it can reuse scratch space.
//
// It stops at the first error in the order of the jobs, and returns when every
// goroutine has.
func Ordered[R any](ctx context.Context, threads int, n int64,
	work func(ctx context.Context, thread int, job int64) (R, error),
	commit func(job int64, result R) error,
) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	threads = int(max(1, min(int64(threads), n)))
	q := &queue[R]{n: n, slots: make([]slot[R], threads*maxAhead), commit: commit, cancel: cancel}
	q.room.L = &q.mu
	var wg sync.WaitGroup
	for thread := range threads {
		wg.Go(func() {
			for job, ok := q.take(); ok; job, ok = q.take() {
				s := slot[R]{ready: true, err: ctx.Err()}
				if s.err == nil {
					s.err = Contain(func() (err error) {
						s.result, err = work(ctx, thread, job)
						return err
					})
				}
				q.put(job, s)
			}
		})
	}
	wg.Wait()
	return q.err
}

// Contain turns a panic, as in someone's own update rule, into an error, so that it ends one job and not a server.
func Contain(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return work()
}

// A slot holds one job's result until it is committed.
type slot[R any] struct {
	ready  bool
	result R
	err    error
}

// A queue hands out jobs, and commits their results in order.
type queue[R any] struct {
	mu                  sync.Mutex
	room                sync.Cond
	n, taken, committed int64
	slots               []slot[R] // a ring
	committing          bool
	commit              func(int64, R) error
	cancel              func() // stops the jobs under way
	err                 error
}

func (q *queue[R]) take() (job int64, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for q.err == nil && q.taken < q.n && q.taken-q.committed == int64(len(q.slots)) {
		q.room.Wait()
	}
	if q.err != nil || q.taken == q.n {
		return 0, false
	}
	q.taken++
	return q.taken - 1, true
}

// put stores a result, and commits all that are due unless another thread is at it.
func (q *queue[R]) put(job int64, s slot[R]) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.slots[job%int64(len(q.slots))] = s
	for !q.committing && q.err == nil {
		job := q.committed
		head := &q.slots[job%int64(len(q.slots))]
		if !head.ready {
			return
		}
		s, *head = *head, slot[R]{}
		if s.err == nil {
			q.committing = true
			q.mu.Unlock()
			s.err = q.commit(job, s.result)
			q.mu.Lock()
			q.committing = false
		}
		q.committed = job + 1
		if s.err != nil {
			q.err = s.err
			q.cancel()
		}
		q.room.Broadcast()
	}
}

package cluster

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// A coordinatorRun is a run that the coordinator is serving.
type coordinatorRun struct {
	sweep      *sweep.Run
	info       runInfo
	definition []byte
	// memory is how many bytes a check's programs may take.
	memory int64
	// ctx ends with the caller's context, or with abort.
	ctx   context.Context
	abort context.CancelCauseFunc
	// changed wakes dispatch.
	changed wakeup
	// requests counts those that are using the run's database.
	requests sync.WaitGroup

	// The coordinator's lock guards the rest.
	leases *leaseTable
	// exhausted says that the sweep has no more tasks to give.
	exhausted bool
	// assignee is the worker that plays a check, or nil.
	assignee *member
}

// abortOn ends the run at an error of the database's, and returns the error.
func (r *coordinatorRun) abortOn(err error) error {
	if err != nil {
		r.abort(err)
	}
	return err
}

// addRun makes a run's queue, and tells the workers of the run.
func (c *Coordinator) addRun(ctx context.Context, r *coordinatorRun) (err error) {
	c.mu.Lock()
	open := c.life != nil && c.life.Err() == nil
	c.lastRun++
	r.info.Number = c.lastRun
	c.mu.Unlock()
	if !open {
		return ErrClosed
	}
	if r.definition, err = json.Marshal(r.sweep.Definition); err != nil {
		return err
	}
	r.info.Definition = store.Hash(r.definition)
	if err := c.queue.reset(ctx, r.info.Number, c.Lease, c.Note); err != nil {
		return cmp.Or(ctx.Err(), context.Cause(c.life), err)
	}
	r.ctx, r.abort = context.WithCancelCause(ctx)
	r.changed = make(wakeup, 1)
	r.leases = newLeaseTable(func(j store.Job) { r.abortOn(r.sweep.Put(j)) })
	c.locked(func() {
		c.runs = append(c.runs, r)
		c.reschedule()
		c.wakeWorkers()
	})
	return nil
}

// removeRun returns once no request is using the run.
func (c *Coordinator) removeRun(r *coordinatorRun) {
	c.locked(func() {
		c.runs = slices.DeleteFunc(c.runs, func(other *coordinatorRun) bool { return other == r })
		for _, m := range c.members {
			delete(m.refusals, r)
		}
		c.reschedule()
		c.wakeWorkers()
	})
	r.requests.Wait()
	r.abort(nil)
	c.queue.removeConsumer(r.info.Number)
}

// dispatch keeps tasks in a run's queue until nothing is left.
func (c *Coordinator) dispatch(ctx context.Context, r *coordinatorRun) error {
	for r.ctx.Err() == nil {
		c.repairQueue(r)
		if over, err := c.offerTasks(r); over || err != nil {
			return cmp.Or(ctx.Err(), context.Cause(r.ctx), err, r.sweep.Sync())
		}
		select {
		case <-r.changed:
		case <-r.ctx.Done():
		case <-c.life.Done():
			return context.Cause(c.life)
		}
	}
	return cmp.Or(ctx.Err(), context.Cause(r.ctx))
}

// repairQueue makes a run's offers again if one has gone unclaimed for long, since a server may have lost it.
func (c *Coordinator) repairQueue(r *coordinatorRun) {
	var stale bool
	c.locked(func() { stale = r.leases.stale })
	if !stale {
		return
	}
	if err := c.queue.reset(r.ctx, r.info.Number, c.Lease, c.warn); err != nil && r.ctx.Err() == nil && c.life.Err() == nil {
		c.warn("warning: " + err.Error())
	}
	c.locked(r.leases.forgetOffers)
}

// offerTasks offers a task for each thread that could play the run. It fails if every worker that is there has refused.
func (c *Coordinator) offerTasks(r *coordinatorRun) (over bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	members := c.present()
	threads := 0
	var reasons []string
	for _, m := range members {
		if m.plays(r) {
			threads += m.Threads
		} else if m.refusals[r] != "" {
			reasons = append(reasons, m.refusals[r])
		}
	}
	for !r.exhausted && len(r.leases.waiting) < min(threads, mostOffers) {
		t, err := r.sweep.Next(r.ctx, threads)
		if err != nil {
			return false, err
		}
		if c.servesClass() {
			t.Threads = 1 // the worker's other threads may be playing other runs
		}
		r.exhausted = len(t.Spans) == 0
		r.leases.add(t, 0)
	}
	for _, task := range r.leases.newOffers() {
		c.queue.offer(r.info.Number, task)
	}
	if r.leases.idle() && (r.exhausted || r.sweep.Left() == 0) {
		return true, nil
	}
	if len(reasons) > 0 && len(reasons) == len(members) {
		slices.Sort(reasons)
		return false, fmt.Errorf("%w; %s", ErrRefused, strings.Join(reasons[:min(len(reasons), 3)], "\n"))
	}
	return false, nil
}

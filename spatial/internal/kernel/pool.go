package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// spinTime is how long an idle worker polls before it sleeps. A step may be
// shorter than the time it takes to wake a thread.
const spinTime = 200 * time.Microsecond

// A pool is a set of workers that does the same tasks again and again. Worker 0 is the caller's goroutine.
//
// Each worker starts on its own share, whose cells are still in its cache from
// the last round, and then takes what is left of the others'. So a round never
// waits for a worker that is slow to start, only for tasks already begun.
type pool struct {
	workers, tasks int
	do             func(worker, task int)

	round   atomic.Pointer[round] // nil tells the helpers to go
	wake    []chan struct{}       // one for each helper
	helpers sync.WaitGroup
}

// A round is one pass over all the tasks.
type round struct {
	taken    []counter // from each worker's share
	done     counter
	finished chan struct{}
}

// A counter has a cache line to itself.
type counter struct {
	atomic.Int64
	_ [56]byte
}

// run does every task once.
func (c *pool) run() {
	if c.workers == 1 {
		for task := range c.tasks {
			c.do(0, task)
		}
		return
	}
	r := &round{taken: make([]counter, c.workers), finished: make(chan struct{}, 1)}
	c.round.Store(r)
	for worker := len(c.wake) + 1; worker < c.workers; worker++ {
		wake := make(chan struct{}, 1)
		c.wake = append(c.wake, wake)
		c.helpers.Go(func() { c.help(worker, wake) })
	}
	c.wakeAll()
	c.work(0, r)
	await(r.finished, func() bool { return r.done.Load() == int64(c.tasks) })
}

// stop ends the helpers. The next run starts new ones.
func (c *pool) stop() {
	c.round.Store(nil)
	c.wakeAll()
	c.helpers.Wait()
	c.wake = nil
}

func (c *pool) wakeAll() {
	for _, wake := range c.wake {
		select {
		case wake <- struct{}{}:
		default:
		}
	}
}

func (c *pool) help(worker int, wake <-chan struct{}) {
	for r := c.round.Load(); r != nil; r = c.round.Load() {
		c.work(worker, r)
		await(wake, func() bool { return c.round.Load() != r })
	}
}

func (c *pool) work(worker int, r *round) {
	done := 0
	for i := range c.workers {
		owner := (worker + i) % c.workers
		first, end := owner*c.tasks/c.workers, (owner+1)*c.tasks/c.workers
		for taken := &r.taken[owner]; taken.Load() < int64(end-first); {
			if task := first + int(taken.Add(1)) - 1; task < end {
				c.do(worker, task)
				done++
			}
		}
	}
	if done > 0 && r.done.Add(int64(done)) == int64(c.tasks) {
		r.finished <- struct{}{}
	}
}

// await returns when ready does. Whoever makes it true must then signal.
func await(signal <-chan struct{}, ready func() bool) {
	start := time.Now()
	for polls := 1; !ready(); polls++ {
		switch {
		case polls%1024 != 0:
		case time.Since(start) > spinTime:
			<-signal
		default:
			runtime.Gosched()
		}
	}
}

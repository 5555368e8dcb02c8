package live

import (
	"cmp"
	"context"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/sweep"
)

const (
	// maxGames bounds a run, whose games are all queued at once.
	maxGames   = 1_000_000
	watchEvery = 100 * time.Millisecond
	// maxGracePeriods is how many grace periods one laptop's outages, or the waits for absent laptops, may add up to in a round.
	maxGracePeriods = 2
)

// Play plays a run whose agents "live:ENTRANT" are on the laptops, one run at a time. It leaves
// unplayed the games that an absent laptop had not begun.
func (h *Hub) Play(ctx context.Context, run *sweep.Run) error {
	select {
	case h.playing <- struct{}{}:
		defer func() { <-h.playing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if run.Left() > maxGames {
		return input.Errorf("%d games are past a live round's limit of %d; lower its repeats", run.Left(), maxGames)
	}
	executor, q := run.LiveExecutor(h), newQueue(h)
	if err := fill(ctx, q, run, executor); err != nil {
		return err
	}
	endpoints := h.allEndpoints()
	for _, e := range endpoints {
		e.mu.Lock()
		e.clock.allowance = maxGracePeriods * h.grace
		e.mu.Unlock()
	}
	return cmp.Or(h.dispatch(ctx, q, endpoints, func(ctx context.Context, job sweep.Span) error {
		_, err := executor.Play(ctx, sweep.Task{Spans: []sweep.Span{job}, Threads: 1}, run)
		return err
	}), run.Sync())
}

// fill queues each job that a run lacks.
func fill(ctx context.Context, q *queue, run *sweep.Run, executor *sweep.Executor) error {
	for {
		task, err := run.Next(ctx, 1)
		if err != nil || len(task.Spans) == 0 {
			return err
		}
		for _, span := range task.Spans {
			for job, end := span, span.First+span.Count; job.First < end; job.First++ {
				job.Count = 1
				demand, err := executor.Demand(ctx, job)
				if err != nil {
					return err
				}
				q.add(job, demand)
			}
		}
	}
}

// dispatch plays the queue's jobs as their laptops have room, and keeps the endpoints' time.
func (h *Hub) dispatch(ctx context.Context, q *queue, endpoints []*endpoint, play func(context.Context, sweep.Span) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	finished, running := make(chan *jobGroup, 64), 0
	start := func(g *jobGroup, job sweep.Span) {
		running++
		go func() {
			if err := play(ctx, job); err != nil {
				stop(err)
			}
			finished <- g
		}()
	}
	watch := time.NewTicker(watchEvery)
	defer watch.Stop()
	// When only absent laptops have games left, the round waits for a while.
	var idle, allIdle time.Duration
	if ctx.Err() == nil {
		q.startAll(start)
	}
	for running > 0 || q.left > 0 && ctx.Err() == nil && idle < h.grace && allIdle < maxGracePeriods*h.grace {
		select {
		case g := <-finished:
			running--
			q.release(g)
			if ctx.Err() == nil {
				q.startAfter(g, start)
			}
		case <-watch.C:
			for _, e := range endpoints {
				e.watch()
				if ctx.Err() != nil {
					e.mu.Lock()
					e.forfeit(ctx.Err())
					e.mu.Unlock()
				}
			}
			if running == 0 {
				idle, allIdle = idle+watchEvery, allIdle+watchEvery
			}
			if ctx.Err() == nil {
				q.startAll(start)
			}
		}
		if running > 0 {
			idle = 0
		}
	}
	return context.Cause(ctx)
}

package live

import (
	"cmp"
	"context"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
)

const (
	// maxGames bounds a run, whose games are all queued at once.
	maxGames   = 1_000_000
	watchEvery = 100 * time.Millisecond
	// graces is how many grace periods one laptop's outages, or the waits for absent laptops, may add up to in a round.
	graces = 2
)

// laptops is a hub as package remote sees it.
type laptops struct{ *Hub }

func (l laptops) Open(entrant string) protocol.Line { return l.desk(entrant).open() }

// Play plays a run whose agents "live:ENTRANT" are on the laptops, one run at a time. It leaves
// unplayed the games that an absent laptop had not begun.
func (h *Hub) Play(ctx context.Context, run *sweep.Run) error {
	select {
	case h.turn <- struct{}{}:
		defer func() { <-h.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if run.Left() > maxGames {
		return input.Errorf("%d games are past a live round's limit of %d; lower its repeats", run.Left(), maxGames)
	}
	bench, q := run.LiveExecutor(laptops{h}), newQueue(h)
	if err := fill(ctx, q, run, bench); err != nil {
		return err
	}
	desks := h.allDesks()
	for _, d := range desks {
		d.mu.Lock()
		d.clock.allowance = graces * h.grace
		d.mu.Unlock()
	}
	return cmp.Or(h.dispatch(ctx, q, desks, func(ctx context.Context, job sweep.Span) error {
		_, err := bench.Play(ctx, sweep.Task{Spans: []sweep.Span{job}, Threads: 1}, run)
		return err
	}), run.Sync())
}

// fill queues each job that a run lacks.
func fill(ctx context.Context, q *queue, run *sweep.Run, bench *sweep.Executor) error {
	for {
		task, err := run.Next(ctx, 1)
		if err != nil || len(task.Spans) == 0 {
			return err
		}
		for _, span := range task.Spans {
			for job, end := span, span.First+span.Count; job.First < end; job.First++ {
				job.Count = 1
				demand, err := bench.Demand(ctx, job)
				if err != nil {
					return err
				}
				q.add(job, demand)
			}
		}
	}
}

// dispatch plays the queue's jobs as their laptops have room, and keeps the desks' time.
func (h *Hub) dispatch(ctx context.Context, q *queue, desks []*desk, play func(context.Context, sweep.Span) error) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	finished, running := make(chan *group, 64), 0
	start := func(g *group, job sweep.Span) {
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
	for running > 0 || q.left > 0 && ctx.Err() == nil && idle < h.grace && allIdle < graces*h.grace {
		select {
		case g := <-finished:
			running--
			q.release(g)
			if ctx.Err() == nil {
				q.startAfter(g, start)
			}
		case <-watch.C:
			for _, d := range desks {
				d.watch()
				if ctx.Err() != nil {
					d.mu.Lock()
					d.forfeit(ctx.Err())
					d.mu.Unlock()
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

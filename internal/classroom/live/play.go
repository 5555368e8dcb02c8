package live

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
)

const (
	// maxGames bounds a run, whose games are all queued at once.
	maxGames   = 1_000_000
	watchEvery = 100 * time.Millisecond
	// maxGracePeriods is how many grace periods one laptop's outages, or the waits for absent laptops, may add up to in a round.
	maxGracePeriods = 2
	// mostProcesses of the house's programs run at once, whatever the memory budget allows.
	mostProcesses = 64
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
	q.startAll(ctx, start)
	for running > 0 || q.left > 0 && ctx.Err() == nil && idle < h.grace && allIdle < maxGracePeriods*h.grace {
		select {
		case g := <-finished:
			running--
			q.finish(ctx, g, start)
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
			q.startAll(ctx, start)
		}
		if running > 0 {
			idle = 0
		}
	}
	return context.Cause(ctx)
}

// A queue holds the games that have not begun. A game takes all that it needs at
// once or else nothing, so none waits while it holds a seat. It is for one goroutine.
type queue struct {
	hub   *Hub
	left  int
	seats map[string]*resource // by entrant
	// processes are the house's, and threads are for games with no laptop.
	processes, threads *resource
	resources          []*resource
	groups             map[string]*jobGroup
}

// A resource is something that games share, such as one laptop's seats.
type resource struct {
	endpoint       *endpoint // nil if it is the server's
	capacity, used int
	// wanted is by the games that have not begun.
	wanted int
	groups []*jobGroup
}

// A jobGroup holds the games that need the same resources.
type jobGroup struct {
	needs   []need
	jobs    []sweep.Span
	running int
}

// A need is how much of a resource one game takes.
type need struct {
	*resource
	amount int
}

func newQueue(h *Hub) *queue {
	q := &queue{hub: h, seats: map[string]*resource{}, groups: map[string]*jobGroup{}}
	q.processes, q.threads = q.addResource(nil, mostProcesses), q.addResource(nil, runtime.GOMAXPROCS(0))
	return q
}

func (q *queue) addResource(d *endpoint, capacity int) *resource {
	s := &resource{endpoint: d, capacity: capacity}
	q.resources = append(q.resources, s)
	return s
}

func (q *queue) add(job sweep.Span, d protocol.Demand) {
	slices.Sort(d.Laptops)
	key := fmt.Sprintf("%d%q", d.Processes, d.Laptops)
	g := q.groups[key]
	if g == nil {
		g = &jobGroup{needs: q.needsOf(d)}
		q.groups[key] = g
		for _, c := range g.needs {
			c.groups = append(c.groups, g)
		}
	}
	for _, c := range g.needs {
		c.wanted += c.amount
	}
	g.jobs = append(g.jobs, job)
	q.left++
}

func (q *queue) needsOf(d protocol.Demand) (all []need) {
	for i, entrant := range d.Laptops {
		if q.seats[entrant] == nil {
			q.seats[entrant] = q.addResource(q.hub.endpoint(entrant), q.hub.rules.Matches)
		}
		if i == 0 || entrant != d.Laptops[i-1] {
			all = append(all, need{resource: q.seats[entrant]})
		}
		all[len(all)-1].amount++
	}
	if all == nil {
		all = append(all, need{q.threads, 1})
	}
	if d.Processes > 0 {
		q.processes.capacity = min(q.processes.capacity, d.Slots)
		all = append(all, need{q.processes, d.Processes})
	}
	return all
}

// fits lets a game that needs more than there is, such as a large team, have it all to itself.
func (g *jobGroup) fits() bool {
	return len(g.jobs) > 0 && !slices.ContainsFunc(g.needs, func(c need) bool { return c.used > 0 && c.used+c.amount > c.capacity })
}

// before puts first the group with the fewest games in progress, so that a slow laptop
// fills no more than its share of another's seats. Next is the one whose laptops
// have the most left to play, so that all finish together.
func (g *jobGroup) before(other *jobGroup, s *resource) bool {
	if g.running != other.running {
		return g.running < other.running
	}
	return g.backlog(s) > other.backlog(s)
}

// backlog leaves out the resource that is being filled, unless it is the only one.
func (g *jobGroup) backlog(s *resource) (n int) {
	for _, c := range g.needs {
		if c.resource != s || len(g.needs) == 1 {
			n = max(n, c.wanted)
		}
	}
	return n
}

// startOne starts the best game that uses a resource, and reports whether any could start. None can once the context has ended.
func (q *queue) startOne(ctx context.Context, s *resource, start func(*jobGroup, sweep.Span)) bool {
	now := time.Now()
	absent := func(c need) bool { return c.endpoint != nil && !c.endpoint.ready(now) }
	if ctx.Err() != nil || s.used >= s.capacity || s.wanted == 0 || absent(need{resource: s}) {
		return false
	}
	var best *jobGroup
	for _, g := range s.groups {
		if g.fits() && (best == nil || g.before(best, s)) && !slices.ContainsFunc(g.needs, absent) {
			best = g
		}
	}
	if best == nil {
		return false
	}
	for _, c := range best.needs {
		c.used += c.amount
		c.wanted -= c.amount
	}
	job := best.jobs[0]
	best.jobs = best.jobs[1:]
	best.running++
	q.left--
	start(best, job)
	return true
}

// startAll gives the resources a game each in turn, until none can start.
func (q *queue) startAll(ctx context.Context, start func(*jobGroup, sweep.Span)) {
	for more := true; more; {
		more = false
		for _, s := range q.resources {
			more = q.startOne(ctx, s, start) || more
		}
	}
}

// finish frees what one of a group's games held, and starts what can follow it.
func (q *queue) finish(ctx context.Context, g *jobGroup, start func(*jobGroup, sweep.Span)) {
	g.running--
	for _, c := range g.needs {
		c.used -= c.amount
	}
	for _, c := range g.needs {
		for q.startOne(ctx, c.resource, start) {
		}
	}
}

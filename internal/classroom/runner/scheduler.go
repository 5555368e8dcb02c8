package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
)

const (
	// A check is slow once it has run for trialTime, if it seems to need more than that again.
	trialTime = 3 * time.Second
	// Slow checks run one to a thread while any check could end within soon, and else slowPerThread to a thread.
	soon          = time.Minute
	slowPerThread = 4
	// A running check keeps its place against one that waits, unless it seems to need so many times as long.
	headStart = 4
	// reviewEvery is how soon a check is found to be slow.
	reviewEvery = 100 * time.Millisecond
)

var errPreempted = errors.New("the game has made way for a check")

// A scheduler decides which programs run on this machine, so that slow ones hold up nobody's check.
//
// Every check starts at once if the memory budget allows. Those that prove slow then share a few places,
// the nearest to its end first, and the rounds' games have the memory that is left. Whatever must make
// way is stopped, and plays its game again later. So no clock runs for an agent that waits.
type scheduler struct {
	threads int

	mu       sync.Mutex
	requests []*request // the oldest first
}

// A request asks the scheduler to run a check, or one task of a round.
type request struct {
	memoryNeed
	// progress returns the games that a check has played and has left. It is nil for a round's task.
	progress func() (done, left int64)

	// start gets a value when it may run. stop is nil until it has asked.
	start   chan struct{}
	stop    context.CancelCauseFunc
	running bool
	// ran is its time before the present attempt, which began at since.
	ran   time.Duration
	since time.Time
}

// run calls play when there is room, and again each time that it was stopped to make way.
func (s *scheduler) run(ctx context.Context, c *request, play func(context.Context) error) error {
	if c.processes == 0 {
		return play(ctx)
	}
	for {
		attempt, stop := context.WithCancelCause(ctx)
		c.start, c.stop = make(chan struct{}), stop
		err := s.attempt(attempt, c, play)
		displaced := errors.Is(context.Cause(attempt), errPreempted)
		stop(nil)
		if err == nil || !displaced || ctx.Err() != nil {
			return err
		}
	}
}

func (s *scheduler) attempt(ctx context.Context, c *request, play func(context.Context) error) error {
	s.change(func() { s.requests = append(s.requests, c) })
	defer s.change(func() {
		c.ran, c.running = c.age(time.Now()), false
		s.requests = slices.DeleteFunc(s.requests, func(other *request) bool { return other == c })
	})
	select {
	case <-c.start:
	case <-ctx.Done():
		return ctx.Err()
	}
	if c.progress != nil {
		go s.keepReviewing(ctx)
	}
	return play(ctx)
}

func (s *scheduler) keepReviewing(ctx context.Context) {
	for parallel.Sleep(ctx, reviewEvery) == nil {
		s.change(func() {})
	}
}

// change edits the requests, and then stops and starts them as need be.
func (s *scheduler) change(edit func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit()
	now := time.Now()
	chosen := choose(s.requests, s.threads, now)
	// The memory of one that is stopped is free only when its processes have gone.
	var used int64
	for _, c := range s.requests {
		if !c.running {
			continue
		}
		used += c.bytes()
		if !slices.Contains(chosen, c) {
			c.stop(errPreempted)
		}
	}
	for _, c := range chosen {
		if c.running {
			continue
		}
		if !c.fits(used) {
			return
		}
		used += c.bytes()
		c.running, c.since = true, now
		close(c.start)
	}
}

// fits lets a game that is past the budget run alone, so that it fails with its reason and does not wait for ever.
func (c *request) fits(used int64) bool { return used == 0 || c.bytes() <= c.budget-used }

func (c *request) age(now time.Time) time.Duration {
	if c.running {
		return c.ran + now.Sub(c.since)
	}
	return c.ran
}

// remaining estimates how long a check has yet to run, as if the game in hand were about to end.
func (c *request) remaining(now time.Time) time.Duration {
	done, left := c.progress()
	return c.age(now) / time.Duration(done+1) * time.Duration(left)
}

// choose returns the requests that should run, the most pressing first.
func choose(requests []*request, threads int, now time.Time) (chosen []*request) {
	var quickRunning, quickWaiting, slow, tasks []*request
	rank, places := map[*request]time.Duration{}, slowPerThread*threads
	for _, c := range requests {
		if c.progress == nil {
			tasks = append(tasks, c)
			continue
		}
		remaining := c.remaining(now)
		quick := min(c.age(now), remaining) < trialTime
		if quick || remaining < soon {
			places = threads
		}
		switch {
		case quick && c.running:
			quickRunning = append(quickRunning, c)
		case quick:
			quickWaiting = append(quickWaiting, c)
		case c.running:
			slow = append(slow, c)
			rank[c] = remaining / headStart
		default:
			slow = append(slow, c)
			rank[c] = remaining
		}
	}
	// The newest goes first, or it would wait for the trial of each slow one that came just before.
	slices.Reverse(quickWaiting)
	slices.SortStableFunc(slow, func(a, b *request) int { return cmp.Compare(rank[a], rank[b]) })
	var used int64
	for _, c := range slices.Concat(quickRunning, quickWaiting, slow[:min(len(slow), places)], tasks) {
		if c.fits(used) {
			used += c.bytes()
			chosen = append(chosen, c)
		}
	}
	return chosen
}

// A memoryNeed is the memory that one game's programs may take, and the budget for all programs together.
type memoryNeed struct {
	processes    int
	each, budget int64
}

func (f memoryNeed) bytes() int64 { return int64(f.processes) * f.each }

// memoryNeed returns that of the round's largest game.
func (t *roundSpec) memoryNeed() memoryNeed {
	need := memoryNeed{each: cmp.Or(t.limits.Memory, protocol.DefaultMemory), budget: cmp.Or(t.limits.Budget, math.MaxInt64)}
	switch {
	case !t.hasPrograms():
	case t.Teammates != nil && !slices.ContainsFunc(t.Teammates, t.isProgram):
		need.processes = 1
	default:
		need.processes = t.Processes
	}
	return need
}

// check says in a class file's words that a game could never start.
func (f memoryNeed) check() error {
	if f.bytes() <= f.budget {
		return nil
	}
	return fmt.Errorf("a game needs %d processes of %s each, which is past the memory budget of %s; in class.yaml, lower agent-memory or raise memory-budget to %s",
		f.processes, protocol.ShowSize(f.each), protocol.ShowSize(f.budget), protocol.ShowSize(f.bytes()))
}

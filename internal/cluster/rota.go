package cluster

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
)

// A rota is a shift in a pool. It has a stint for each run on the agenda, and its threads play the tasks of all but the checks.
type rota struct {
	*shift
	// slots are held by games and compilers alike, but not by those of checks.
	slots *semaphore.Weighted
	// memory is what the checks share, in bytes. checks counts those that are adopted.
	memory *semaphore.Weighted
	checks atomic.Int64
	// news has the agenda read, and call has an idle thread ask for a task.
	news, call bell
	// warn says each thing once, since a pool may have hundreds of runs in a minute.
	warn   func(string)
	busy   sync.WaitGroup
	vetted atomic.Bool

	mu     sync.Mutex
	stints map[string]*stint
	// spare holds the vacancies that checks have finished with, and made counts all vacancies.
	spare []*vacancy
	made  int
}

func newRota(s *shift) *rota {
	return &rota{
		shift: s, slots: semaphore.NewWeighted(int64(s.Runtime.Threads)), news: newBell(), call: newBell(),
		memory: semaphore.NewWeighted(protocol.DefaultBudget()), made: s.Runtime.Threads,
		warn: onceEach(s.Note), stints: map[string]*stint{},
	}
}

// play returns when the context ends, or at once if this machine is unfit for the pool.
func (r *rota) play(ctx context.Context) error {
	if len(r.admission.Python) > 0 {
		if err := r.vet(ctx); err != nil {
			return err
		}
	}
	news, err := r.line.conn.Subscribe(r.line.subject(onNews), func(*nats.Msg) { r.news.ring() })
	if err != nil {
		return closure(r.line.conn)
	}
	defer news.Unsubscribe()
	r.Note(fmt.Sprintf("Joined as %s, to play on %s until it is stopped", r.Name, report.Count(r.Runtime.Threads, "thread")))
	r.ready.Store(true)
	r.nudge.ring()
	ctx, stop := context.WithCancel(ctx)
	defer r.busy.Wait()
	defer stop()
	for thread := range r.Runtime.Threads {
		r.busy.Go(func() { r.staff(ctx, thread) })
	}
	for {
		agenda, err := ask[[]item](ctx, r.line, onAgenda, inquiry{r.admission.Worker, r.refusals()})
		if err != nil {
			return err
		}
		r.follow(ctx, agenda)
		r.call.ring()
		select {
		case <-r.news:
		case <-time.After(r.admission.Lease / beatsInLease):
		case <-ctx.Done():
			return nil
		}
	}
}

// follow begins the stints that are new on the agenda, and ends those that have left it.
func (r *rota) follow(ctx context.Context, agenda []item) {
	r.mu.Lock()
	defer r.mu.Unlock()
	old := r.stints
	r.stints = map[string]*stint{}
	for _, it := range agenda {
		s := old[it.Run]
		delete(old, it.Run)
		if s == nil {
			s = &stint{item: it}
			s.ctx, s.end = context.WithCancel(ctx)
			r.busy.Go(func() { r.attend(s) })
		}
		r.stints[it.Run] = s
	}
	for _, s := range old {
		s.end()
	}
}

func (r *rota) refusals() map[string]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	refusals := map[string]string{}
	for run, s := range r.stints {
		if s.refusal != nil {
			refusals[run] = s.refusal.Error()
		}
	}
	return refusals
}

// refuse gives up one run, unless that is over anyway.
func (r *rota) refuse(s *stint, why error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if s.ctx.Err() == nil {
		s.refusal = why
		s.end()
		r.warn("warning: this worker cannot play some games, and goes on with the others: " + why.Error())
		r.news.ring()
	}
}

// prepared lists the runs that the threads can play.
func (r *rota) prepared() (runs []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for run, s := range r.stints {
		if !s.Check && s.bench != nil && s.ctx.Err() == nil {
			runs = append(runs, run)
		}
	}
	return runs
}

// staff is one thread. It asks for a task only when it has a slot, so that none waits here while another worker idles.
func (r *rota) staff(ctx context.Context, thread int) {
	v := &vacancy{Worker: r.admission.Worker, Thread: thread}
	for r.slots.Acquire(ctx, 1) == nil {
		v.Ready = r.prepared()
		played := r.fill(ctx, v)
		r.slots.Release(1)
		if !played {
			select {
			case <-r.call:
			case <-ctx.Done():
			}
		}
	}
}

// fill plays one task of the runs that a vacancy lists, and reports whether there was one.
func (r *rota) fill(ctx context.Context, v *vacancy) bool {
	if len(v.Ready) == 0 {
		return false
	}
	r.floor.RLock()
	leaveFloor := sync.OnceFunc(r.floor.RUnlock)
	defer leaveFloor()
	v.Number++
	a, err := ask[assignment](ctx, r.line, onTake, v)
	if err != nil || a.Claim.Run == "" {
		return false
	}
	r.call.ring() // there may be more
	s := r.enter(a.Claim.Run)
	if s == nil {
		return false
	}
	defer s.tasks.Done()
	if a.Offer.Alone {
		leaveFloor()
	}
	if err := r.perform(s.ctx, s.bench, a); err != nil {
		r.refuse(s, err)
	}
	return true
}

// enter counts a task in. It returns nil if the run is over or refused, and the pool then wants nothing of the task.
func (r *rota) enter(run string) *stint {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.stints[run]
	if s == nil || s.bench == nil || s.ctx.Err() != nil {
		return nil
	}
	s.tasks.Add(1)
	return s
}

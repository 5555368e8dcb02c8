package cluster

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
)

// A rota is a shift in a pool. It has a stint for each run on the agenda, and its threads play the tasks of all.
type rota struct {
	*shift
	// slots are held by games and compilers alike.
	slots *parallel.Slots
	// news has the agenda read, and call has an idle thread ask for a task.
	news, call bell
	// warn says each thing once, since a pool may have hundreds of runs in a minute.
	warn   func(string)
	busy   sync.WaitGroup
	vetted atomic.Bool

	mu     sync.Mutex
	stints map[string]*stint
}

func newRota(s *shift) *rota {
	return &rota{
		shift: s, slots: parallel.NewSlots(s.Runtime.Threads), news: newBell(), call: newBell(),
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
		if delete(old, it.Run); s == nil {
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

// prepared lists the runs that can be played here, and reports whether one is urgent.
func (r *rota) prepared() (runs []string, urgent bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for run, s := range r.stints {
		if s.bench != nil && s.ctx.Err() == nil {
			runs, urgent = append(runs, run), urgent || s.Urgent
		}
	}
	return runs, urgent
}

// staff is one thread. It asks for a task only when it has a slot, so that none waits here while another worker idles.
func (r *rota) staff(ctx context.Context, thread int) {
	v := &vacancy{Worker: r.admission.Worker, Thread: thread}
	for {
		if _, urgent := r.prepared(); r.slots.Take(ctx, urgent) != nil {
			return
		}
		s := r.fill(ctx, v)
		for s != nil && s.Urgent { // no compiler of another run's may come between its tasks
			s = r.fill(ctx, v)
		}
		if r.slots.Release(); s == nil {
			select {
			case <-r.call:
			case <-ctx.Done():
			}
		}
	}
}

// fill plays one task, and returns its stint, or nil if there was none.
func (r *rota) fill(ctx context.Context, v *vacancy) *stint {
	r.floor.RLock()
	leaveFloor := sync.OnceFunc(r.floor.RUnlock)
	defer leaveFloor()
	if v.Ready, _ = r.prepared(); len(v.Ready) == 0 {
		return nil
	}
	v.Number++
	a, err := ask[assignment](ctx, r.line, onTake, v)
	if err != nil || a.Claim.Run == "" {
		return nil
	}
	r.call.ring() // there may be more
	s := r.enter(a.Claim.Run)
	if s == nil {
		return nil
	}
	defer s.tasks.Done()
	if a.Offer.Alone {
		leaveFloor()
	}
	if err := r.perform(s.ctx, s.bench, a); err != nil {
		r.refuse(s, err)
	}
	return s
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

package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
)

// A Sink takes what an executor produces. An error from it ends the task.
type Sink interface {
	Put(store.Job) error
	// Checkpoint is asked before every long job, and returns nil if there is none.
	Checkpoint(lane, repeat int64) ([]byte, error)
	SetCheckpoint(lane, repeat int64, checkpoint []byte) error
}

// ExecutorOptions say how a computer plays. They never change a result.
type ExecutorOptions struct {
	// CheckpointEvery is how long a job runs between checkpoints.
	CheckpointEvery time.Duration
}

// An Executor plays a sweep's tasks on this computer. It is safe for concurrent use.
type Executor struct {
	definition *Definition
	rt         experiment.Runtime
	every      time.Duration

	mu     sync.Mutex
	recent []cachedPlan // the latest last
}

// A cachedPlan plans a point when it is first asked, and then gives the same plan.
type cachedPlan struct {
	id  int64
	get func() (*point, error)
}

// cachedPlans is how many plans an executor keeps. They are few, since each may hold a large graph or table.
func cachedPlans(rt experiment.Runtime) int { return rt.Threads + 1 }

// NewExecutor returns an executor for a sweep whose seed is settled.
func NewExecutor(s *Definition, rt experiment.Runtime, o ExecutorOptions) *Executor {
	return &Executor{definition: s, rt: withUniqueNotes(rt), every: cmp.Or(o.CheckpointEvery, time.Minute)}
}

// point returns a point's plan, which it makes unless that was used recently.
func (e *Executor) point(ctx context.Context, id int64) (*point, error) {
	var entry cachedPlan
	e.mu.Lock()
	if i := slices.IndexFunc(e.recent, func(c cachedPlan) bool { return c.id == id }); i >= 0 {
		entry = e.recent[i]
		e.recent = slices.Delete(e.recent, i, i+1)
	} else {
		// Planning is quick, and must not fail for other tasks because this one was withdrawn.
		plan := func() (*point, error) { return e.definition.plan(context.WithoutCancel(ctx), e.rt, id, nil) }
		entry = cachedPlan{id: id, get: sync.OnceValues(plan)}
	}
	e.recent = append(e.recent, entry)
	if len(e.recent) > cachedPlans(e.rt) {
		e.recent = slices.Delete(e.recent, 0, 1)
	}
	e.mu.Unlock()
	return entry.get()
}

// Play plays a task, and returns the seconds that each span took. A job that
// fails goes to the sink as such. An error means that this computer cannot go on:
// the context ended, the sink refused, or something that the jobs need is missing.
func (e *Executor) Play(ctx context.Context, t Task, sink Sink) (seconds []float64, err error) {
	checkpoints := &taskCheckpoints{sink: sink, monitor: e.rt.Monitor, every: e.every}
	checkpoints.timer = time.AfterFunc(e.every, func() { checkpoints.due.Store(true) })
	defer checkpoints.timer.Stop()
	for _, span := range t.Spans {
		began := time.Now()
		if span.Point < 0 || span.Point >= e.definition.Points() {
			return nil, fmt.Errorf("the experiment has no point %d", span.Point)
		}
		p, err := e.point(ctx, span.Point)
		if err != nil {
			return nil, err
		}
		checkpoints.lane = span.Lane
		batch := experiment.Batch{
			Lane: span.Position, First: span.First, Count: span.Count,
			Threads: min(cmp.Or(t.Threads, e.rt.Threads), e.rt.Threads), Keep: p.keep, Checkpoints: checkpoints,
		}
		if err := playBatch(ctx, p, batch, checkpoints); err != nil {
			return nil, err
		}
		seconds = append(seconds, time.Since(began).Seconds())
	}
	return seconds, nil
}

// playBatch carries on after a job that fails, a few times.
func playBatch(ctx context.Context, p *point, batch experiment.Batch, checkpoints *taskCheckpoints) error {
	for failures := 0; batch.Count > 0 && failures < MostFailures; failures++ {
		next := batch.First
		err := parallel.Contain(func() error {
			return p.plan.Play(ctx, batch, func(o experiment.Outcome) error {
				record, err := report.Marshal(o.Record)
				if err != nil {
					return err
				}
				next = o.Repeat + 1
				checkpoints.restart()
				return checkpoints.recordError(checkpoints.sink.Put(store.Job{Lane: checkpoints.lane, Repeat: o.Repeat, Record: record, Files: o.Files}))
			})
		})
		if err == nil || ctx.Err() != nil || checkpoints.sinkErr != nil || input.IsBad(err) {
			return cmp.Or(checkpoints.sinkErr, ctx.Err(), err)
		}
		if err := checkpoints.sink.Put(store.Job{Lane: checkpoints.lane, Repeat: next, Failure: err.Error()}); err != nil {
			return err
		}
		batch.Count -= next + 1 - batch.First
		batch.First = next + 1
	}
	return nil
}

// A taskCheckpoints is the [experiment.CheckpointStore] of one task. It keeps checkpoints in the task's sink.
type taskCheckpoints struct {
	sink    Sink
	monitor experiment.Monitor
	lane    int64
	every   time.Duration
	timer   *time.Timer
	due     atomic.Bool
	sinkErr error // the sink's, which is no job's failure
}

func (s *taskCheckpoints) recordError(err error) error {
	s.sinkErr = cmp.Or(s.sinkErr, err)
	return err
}

func (s *taskCheckpoints) restart() {
	s.timer.Reset(s.every)
	s.due.Store(false)
}

func (s *taskCheckpoints) Due() bool { return s.due.Load() }

func (s *taskCheckpoints) Load(repeat int64) ([]byte, error) {
	checkpoint, err := s.sink.Checkpoint(s.lane, repeat)
	if checkpoint != nil {
		s.monitor.Note("Carrying on from a checkpoint")
	}
	return checkpoint, s.recordError(err)
}

func (s *taskCheckpoints) Save(repeat int64, checkpoint []byte) error {
	defer s.restart()
	return s.recordError(s.sink.SetCheckpoint(s.lane, repeat, checkpoint))
}

// Demand returns what a span's first job needs before it can start.
func (e *Executor) Demand(ctx context.Context, span Span) (protocol.Demand, error) {
	p, err := e.point(ctx, span.Point)
	if err != nil {
		return protocol.Demand{}, err
	}
	plan, ok := p.plan.(tournament.LivePlan)
	if !ok {
		return protocol.Demand{}, input.Errorf("only a tournament can be played live, and this is %s %s", e.definition.Family, e.definition.Command)
	}
	return plan.Demand(ctx, span.Position, span.First)
}

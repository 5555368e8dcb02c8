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
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

// A Sink takes what a bench produces. An error from it ends the task.
type Sink interface {
	Put(store.Job) error
	// Checkpoint is asked before every long job, and returns nil if there is none.
	Checkpoint(lane, repeat int64) ([]byte, error)
	SetCheckpoint(lane, repeat int64, checkpoint []byte) error
}

// ExecutorOptions say how a machine plays. They never change a result.
type ExecutorOptions struct {
	// CheckpointEvery is how long a job runs between checkpoints.
	CheckpointEvery time.Duration
}

// A Executor plays a study's tasks on this machine. It is safe for concurrent use.
type Executor struct {
	study *Definition
	rt    experiment.Runtime
	every time.Duration

	mu     sync.Mutex
	recent []*planning // the latest last
}

type planning struct {
	id   int64
	once sync.Once
	p    *point
	err  error
}

// NewExecutor returns a bench for a study whose seed is settled.
func NewExecutor(s *Definition, rt experiment.Runtime, o ExecutorOptions) *Executor {
	return &Executor{study: s, rt: forPoints(rt), every: cmp.Or(o.CheckpointEvery, time.Minute)}
}

// point keeps only a few plans, since each may hold a large graph or table.
func (b *Executor) point(ctx context.Context, id int64) (*point, error) {
	b.mu.Lock()
	entry := &planning{id: id}
	if i := slices.IndexFunc(b.recent, func(e *planning) bool { return e.id == id }); i >= 0 {
		entry = b.recent[i]
		b.recent = slices.Delete(b.recent, i, i+1)
	} else if len(b.recent) > b.rt.Threads {
		b.recent = slices.Delete(b.recent, 0, 1)
	}
	b.recent = append(b.recent, entry)
	b.mu.Unlock()
	// Planning is quick, and must not fail for other tasks because this one was withdrawn.
	entry.once.Do(func() { entry.p, entry.err = b.study.plan(context.WithoutCancel(ctx), b.rt, id, nil) })
	return entry.p, entry.err
}

// Play plays a task, and returns the seconds that each span took. A job that
// fails goes to the sink as such. An error means that this machine cannot go on:
// the context ended, the sink refused, or something that the jobs need is missing.
func (b *Executor) Play(ctx context.Context, t Task, sink Sink) (seconds []float64, err error) {
	shelf := &taskCheckpoints{sink: sink, monitor: b.rt.Monitor, every: b.every}
	shelf.timer = time.AfterFunc(b.every, func() { shelf.due.Store(true) })
	defer shelf.timer.Stop()
	for _, span := range t.Spans {
		began := time.Now()
		if span.Point < 0 || span.Point >= b.study.Points() {
			return nil, fmt.Errorf("the experiment has no point %d", span.Point)
		}
		p, err := b.point(ctx, span.Point)
		if err != nil {
			return nil, err
		}
		shelf.lane = span.Lane
		batch := experiment.Batch{
			Lane: span.Position, First: span.First, Count: span.Count,
			Threads: min(cmp.Or(t.Threads, b.rt.Threads), b.rt.Threads), Keep: p.keep, Checkpoints: shelf,
		}
		if err := playBatch(ctx, p, batch, shelf); err != nil {
			return nil, err
		}
		seconds = append(seconds, time.Since(began).Seconds())
	}
	return seconds, nil
}

// playBatch carries on after a job that fails, a few times.
func playBatch(ctx context.Context, p *point, batch experiment.Batch, shelf *taskCheckpoints) error {
	for failures := 0; batch.Count > 0 && failures < MostFailures; failures++ {
		next := batch.First
		err := parallel.Contain(func() error {
			return p.plan.Play(ctx, batch, func(o experiment.Outcome) error {
				record, err := report.Marshal(o.Record)
				if err != nil {
					return err
				}
				next = o.Repeat + 1
				shelf.restart()
				return shelf.note(shelf.sink.Put(store.Job{Lane: shelf.lane, Repeat: o.Repeat, Record: record, Files: o.Files}))
			})
		})
		if err == nil || ctx.Err() != nil || shelf.refusal != nil || input.IsBad(err) {
			return cmp.Or(shelf.refusal, ctx.Err(), err)
		}
		if err := shelf.sink.Put(store.Job{Lane: shelf.lane, Repeat: next, Failure: err.Error()}); err != nil {
			return err
		}
		batch.First, batch.Count = next+1, batch.First+batch.Count-next-1
	}
	return nil
}

// A taskCheckpoints serves one task.
type taskCheckpoints struct {
	sink    Sink
	monitor experiment.Monitor
	lane    int64
	every   time.Duration
	timer   *time.Timer
	due     atomic.Bool
	refusal error // the sink's, which is no job's failure
}

func (s *taskCheckpoints) note(err error) error {
	s.refusal = cmp.Or(s.refusal, err)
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
	return checkpoint, s.note(err)
}

func (s *taskCheckpoints) Save(repeat int64, checkpoint []byte) error {
	defer s.restart()
	return s.note(s.sink.SetCheckpoint(s.lane, repeat, checkpoint))
}

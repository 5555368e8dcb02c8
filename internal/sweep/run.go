package sweep

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep/store"
)

// A Run is a sweep with its database open. It hands out the jobs that are not
// done, and as a [Sink] stores what comes back. It is safe for concurrent use.
type Run struct {
	Definition *Definition
	Build      store.Build
	*jobQueue

	db       *store.DB
	monitor  experiment.Monitor
	rt       experiment.Runtime
	recorder *store.Recorder
	// number is the run's in the database.
	number int64
	// plans are those from checking the sweep, if it has few points.
	plans []*point
	// pointsChanged says that the points are not those that the database had.
	pointsChanged bool

	// added counts the jobs that this run has stored.
	added atomic.Int64

	mu           sync.Mutex
	checkpointed map[int64][]int64
	// checking lets one goroutine at a time look at the inputs.
	checking sync.Mutex
}

// Jobs counts those of the sweep, or of its shard.
func (r *Run) Jobs() int64 { return r.jobQueue.jobs }

// Left counts the jobs that are not stored yet.
func (r *Run) Left() int64 { return r.jobQueue.left - r.added.Load() }

// Put takes a job to store soon. A job that comes twice is stored once.
func (r *Run) Put(j store.Job) error {
	if j.Record == nil {
		r.jobQueue.failed(j.Lane)
	}
	return r.recorder.Put(j)
}

// Sync waits until all that has been put is stored.
func (r *Run) Sync() error { return r.recorder.Flush() }

func (r *Run) inputsUnchanged() error {
	r.checking.Lock()
	defer r.checking.Unlock()
	return r.Definition.checkUnchanged()
}

func (r *Run) commit(jobs []store.Job) error {
	if err := r.inputsUnchanged(); err != nil {
		return err
	}
	added, err := r.db.AddJobs(r.number, jobs)
	if err != nil {
		return err
	}
	r.monitor.Advance(added)
	r.added.Add(added)
	return nil
}

// Checkpoint makes Run a [Sink].
func (r *Run) Checkpoint(lane, repeat int64) ([]byte, error) {
	if len(r.Checkpointed(Span{Lane: lane, First: repeat, Count: 1})) == 0 {
		return nil, nil
	}
	return r.db.Checkpoint(context.Background(), lane, repeat)
}

// SetCheckpoint makes Run a [Sink].
func (r *Run) SetCheckpoint(lane, repeat int64, checkpoint []byte) error {
	r.mu.Lock()
	if !slices.Contains(r.checkpointed[lane], repeat) {
		r.checkpointed[lane] = append(r.checkpointed[lane], repeat)
	}
	r.mu.Unlock()
	if err := r.inputsUnchanged(); err != nil {
		return err
	}
	return r.db.SetCheckpoint(lane, repeat, checkpoint)
}

// Blob returns the content of an input's file.
func (r *Run) Blob(ctx context.Context, hash string) ([]byte, error) { return r.db.Blob(ctx, hash) }

// PlayHere plays every job that is left, on this computer's threads.
func (r *Run) PlayHere(ctx context.Context, o ExecutorOptions) error {
	executor := NewExecutor(r.Definition, r.rt, o)
	for _, p := range r.plans {
		executor.recent = append(executor.recent, cachedPlan{id: p.id, get: func() (*point, error) { return p, nil }})
	}
	threads, ctx := errgroup.WithContext(ctx)
	for range r.rt.Threads {
		threads.Go(func() error {
			for {
				t, err := r.Next(ctx, r.rt.Threads)
				if err != nil || len(t.Spans) == 0 {
					return err
				}
				seconds, err := executor.Play(ctx, t, r)
				if err != nil {
					return err
				}
				r.Timed(t, seconds)
			}
		})
	}
	return threads.Wait()
}

// Close stores what is waiting, and lets go of the database.
func (r *Run) Close() error {
	err := r.recorder.Flush()
	if err == nil && !r.Definition.NoTidy && (r.added.Load() > 0 || r.pointsChanged) {
		err = r.db.UpdateTidyView()
	}
	return errors.Join(err, r.db.Close())
}

// LiveExecutor returns an executor for the run on which agents on laptops can play.
func (r *Run) LiveExecutor(laptops protocol.Laptops) *Executor {
	rt := r.rt
	rt.Laptops = laptops
	return NewExecutor(r.Definition, rt, ExecutorOptions{})
}

// Checkpointed lists the repeats in a span that may have checkpoints, so that a worker need not ask about each.
func (r *Run) Checkpointed(span Span) []int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.checkpointed[span.Lane]), func(repeat int64) bool {
		return repeat < span.First || repeat >= span.First+span.Count
	})
}

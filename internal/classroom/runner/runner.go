// Package runner plays a class's rounds as ordinary experiments, each in a folder of its own.
// It knows entrants only by their names.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

// The files in a round's folder.
const (
	experimentFile = "round.yaml"
	databaseFile   = "round.db"
	rulesFile      = "rules.json"
	// copiesFolder holds the files that the rules name.
	copiesFolder = "files"
)

// A JobRunner plays the jobs that runs lack, several runs at once.
type JobRunner interface {
	Play(ctx context.Context, run *sweep.Run) error
}

// A JobPool is a JobRunner that plays checks too, which wait for no round. memory is the most that a check's programs take, in bytes.
type JobPool interface {
	JobRunner
	Check(ctx context.Context, run *sweep.Run, memory int64) error
}

// Options say where games are played.
type Options struct {
	Catalog *catalog.Catalog
	// Threads bounds the rounds' games on this machine, and apart from those the checks that are slow.
	Threads int
	// Sandbox confines programs on this machine, and refuses to run them where it cannot.
	Sandbox bool
	// Workers, if not nil, play every round and check that has a program in it.
	Workers JobPool
	// Scratch is a folder for checks, which no other runner uses.
	Scratch string
}

// A Runner plays checks and rounds, and reads their games. It is safe for concurrent use, but a round must be played by one goroutine at a time.
type Runner struct {
	Options
	slots     *semaphore.Weighted
	scheduler *scheduler

	mu sync.Mutex
	// passes counts how often each practice round has been played, by its folder.
	passes map[string]int
}

// New returns a runner, and removes the checks that a crash left in its scratch folder.
func New(o Options) *Runner {
	left, _ := fs.Glob(os.DirFS(o.Scratch), checkPrefix+"*")
	for _, name := range left {
		os.RemoveAll(filepath.Join(o.Scratch, name))
	}
	o.Threads = max(1, o.Threads)
	return &Runner{Options: o, slots: semaphore.NewWeighted(int64(o.Threads)), scheduler: &scheduler{threads: o.Threads}, passes: map[string]int{}}
}

// An Entrant is a student's agent.
type Entrant struct {
	// Name has only ASCII letters, digits and hyphens, and is never that of a house agent.
	Name string
	// Spec is an absolute path, or "live:" and the name.
	Spec string
}

// runtime has one thread, since whoever uses it holds at most one slot.
func (r *Runner) runtime() experiment.Runtime {
	return experiment.Runtime{Catalog: r.Catalog, System: proc.System{}, Threads: 1, Monitor: experiment.Silent{}}
}

// poolFor keeps programs off this machine if there are workers.
func (r *Runner) poolFor(s *sweep.Definition, memory memoryNeed) JobPool {
	if r.Workers != nil && s.HasPrograms() {
		return r.Workers
	}
	return localPool{r, memory}
}

// A localPool plays on this machine, as the runner's scheduler allows.
type localPool struct {
	*Runner
	memory memoryNeed
}

func (c localPool) Play(ctx context.Context, run *sweep.Run) error {
	executor := sweep.NewExecutor(run.Definition, c.runtime(), sweep.ExecutorOptions{})
	threads, ctx := errgroup.WithContext(ctx)
	for range c.Threads {
		threads.Go(func() (err error) {
			for more := true; more && err == nil; {
				more, err = c.playTask(ctx, run, executor)
			}
			return err
		})
	}
	return threads.Wait()
}

// Check plays one game at a time, and takes none of the rounds' slots.
func (c localPool) Check(ctx context.Context, run *sweep.Run, _ int64) error {
	executor := sweep.NewExecutor(run.Definition, c.runtime(), sweep.ExecutorOptions{})
	progress := func() (done, left int64) {
		left = run.Left()
		return run.Jobs() - left, left
	}
	task, err := run.Next(ctx, 1)
	if err != nil {
		return err
	}
	// The task in hand outlasts an attempt that has to make way.
	return c.scheduler.run(ctx, &request{memoryNeed: c.memory, progress: progress}, func(attempt context.Context) error {
		for len(task.Spans) > 0 {
			seconds, err := executor.Play(attempt, task, strictSink{run})
			if err != nil {
				return err
			}
			run.Timed(task, seconds)
			if task, err = run.Next(ctx, 1); err != nil {
				return err
			}
		}
		return nil
	})
}

// playTask plays a round's next task, for which it holds a slot.
func (c localPool) playTask(ctx context.Context, run *sweep.Run, executor *sweep.Executor) (more bool, _ error) {
	task, err := run.Next(ctx, c.Threads)
	if err != nil || len(task.Spans) == 0 {
		return false, err
	}
	if err := c.slots.Acquire(ctx, 1); err != nil {
		return false, err
	}
	defer c.slots.Release(1)
	return true, c.scheduler.run(ctx, &request{memoryNeed: c.memory}, func(attempt context.Context) error {
		seconds, err := executor.Play(attempt, task, strictSink{run})
		run.Timed(task, seconds)
		return err
	})
}

// A strictSink ends the run at a job that fails. What this machine lacks would otherwise be found again in every lane.
type strictSink struct{ *sweep.Run }

func (s strictSink) Put(j store.Job) error {
	err := s.Run.Put(j)
	if err == nil && j.Record == nil {
		return hostFailure(j.Failure)
	}
	return err
}

func hostFailure(message string) error {
	cause, _, _ := strings.Cut(message, "\ngoroutine ") // the database has the stack
	return errors.New("a game could not be played, which is no agent's fault: " + cause)
}

// playAndWatch plays a run, and closes it. Meanwhile it calls watch at
// intervals, from one goroutine and with a context that ends with the play. An error from watch ends the play.
func playAndWatch(ctx context.Context, play func(context.Context, *sweep.Run) error, run *sweep.Run, every time.Duration, watch func(context.Context) error) error {
	if run.Left() == 0 {
		return cmp.Or(run.Close(), ctx.Err())
	}
	playing, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	var seen error
	watching.Go(func() {
		defer stop()
		for parallel.Sleep(playing, every) == nil {
			if err := watch(playing); err != nil && playing.Err() == nil {
				seen = err
				return
			}
		}
	})
	err := play(playing, run)
	stop()
	watching.Wait()
	return cmp.Or(run.Close(), ctx.Err(), seen, err)
}

// unplayed is for a JobRunner that returned with games left, and no reason.
func unplayed(run *sweep.Run) error {
	if left := run.Left(); left > 0 {
		return fmt.Errorf("%d of the %d games were left unplayed", left, run.Jobs())
	}
	return nil
}

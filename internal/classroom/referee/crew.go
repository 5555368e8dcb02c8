package referee

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/store"
	"github.com/agon/agon/internal/study"
	"golang.org/x/sync/errgroup"
)

// runtime has one thread, since whoever uses it holds at most one slot.
func (r *Referee) runtime() experiment.Runtime {
	return experiment.Runtime{Catalog: r.Catalog, Threads: 1, Monitor: experiment.Silent{}}
}

// crewFor keeps programs off this machine if there are workers.
func (r *Referee) crewFor(s *study.Study) Crew {
	if r.Workers != nil && s.HasPrograms() {
		return r.Workers
	}
	return localCrew{r.runtime(), r.slots, r.Threads}
}

// A localCrew plays on this machine, and holds a slot for one task at a time.
type localCrew struct {
	rt      experiment.Runtime
	slots   *parallel.Slots
	threads int
}

func (c localCrew) Play(ctx context.Context, run *study.Run, urgent bool) error {
	if urgent {
		c.threads = 1 // or one agent that hangs could take every slot from the rounds
		if !run.Study.HasPrograms() {
			c.slots = parallel.NewSlots(1) // it takes less time than it would wait for one
		}
	}
	bench := study.NewBench(run.Study, c.rt, study.BenchOptions{})
	threads, ctx := errgroup.WithContext(ctx)
	for range c.threads {
		threads.Go(func() (err error) {
			for more := true; more && err == nil; {
				more, err = c.playTask(ctx, run, bench, urgent)
			}
			return err
		})
	}
	return threads.Wait()
}

func (c localCrew) playTask(ctx context.Context, run *study.Run, bench *study.Bench, urgent bool) (more bool, _ error) {
	task, err := run.Next(ctx, c.threads)
	if err != nil || len(task.Spans) == 0 {
		return false, err
	}
	if err := c.slots.Take(ctx, urgent); err != nil {
		return false, err
	}
	defer c.slots.Release()
	seconds, err := bench.Play(ctx, task, strictSink{run})
	run.Timed(task, seconds)
	return true, err
}

// A strictSink ends the run at a job that fails. What this machine lacks would otherwise be found again in every lane.
type strictSink struct{ *study.Run }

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

// playOut has a crew play a run, and closes that. Meanwhile it calls watch at
// intervals, from one goroutine and with a context that ends with the play. An error from watch ends the play.
func playOut(ctx context.Context, crew Crew, run *study.Run, urgent bool, every time.Duration, watch func(context.Context) error) error {
	if run.Left() == 0 {
		return cmp.Or(run.Close(), ctx.Err())
	}
	playing, stop := context.WithCancel(ctx)
	var watching sync.WaitGroup
	var seen error
	watching.Go(func() {
		defer stop()
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for {
			select {
			case <-playing.Done():
				return
			case <-ticker.C:
			}
			if err := watch(playing); err != nil && playing.Err() == nil {
				seen = err
				return
			}
		}
	})
	err := crew.Play(playing, run, urgent)
	stop()
	watching.Wait()
	return cmp.Or(run.Close(), ctx.Err(), seen, err)
}

// unplayed is for a crew that returned with games left, and no reason.
func unplayed(run *study.Run) error {
	if left := run.Left(); left > 0 {
		return fmt.Errorf("%d of the %d games were left unplayed", left, run.Jobs())
	}
	return nil
}

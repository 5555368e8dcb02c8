package cluster

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/sweep"
)

// A workerRun is a worker's part in one run.
type workerRun struct {
	*session
	info runInfo
	// threads are the session's, except that a check has its own, and so waits for no round.
	threads *semaphore.Weighted
	// folder holds the run's input files, if it has any.
	folder   *tempFolder
	executor *sweep.Executor
}

// play returns when the context ends, or with the reason why this computer cannot play the run.
func (r *workerRun) play(ctx context.Context) error {
	threads := r.Runtime.Threads
	if r.info.Check {
		r.threads = semaphore.NewWeighted(int64(r.Runtime.Threads))
		threads = 1 // its memory is counted for one game at a time
	}
	defer func() { r.folder.remove() }()
	if err := r.prepare(ctx); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for range threads {
		group.Go(func() error { return r.playOffers(ctx, &offerReader{rpcClient: r.client, run: r.info.Number}) })
	}
	return group.Wait()
}

// prepare fetches the run's definition and files, and builds its programs.
func (r *workerRun) prepare(ctx context.Context) error {
	download := func(hash string) ([]byte, error) {
		return ask[[]byte](ctx, r.client, onFile, fileRequest{r.info.Number, hash})
	}
	text, err := download(r.info.Definition)
	if err != nil {
		return err
	}
	definition := new(sweep.Definition)
	if err := json.Unmarshal(text, definition); err != nil {
		return err
	}
	definition.Sandbox = r.Sandbox
	path := ""
	if len(definition.Inputs) > 0 {
		if r.folder, err = newTempFolder(os.TempDir()); err != nil {
			return fmt.Errorf("cannot make a folder for the experiment's files (%w); set TMPDIR to a place that can be written", err)
		}
		path = r.folder.path
	}
	fetch := func(hash string) ([]byte, error) { return r.cache.get(hash, download) }
	if err := definition.Unpack(path, fetch); err != nil {
		return err
	}
	options := sweep.BuildOptions{Threads: r.Runtime.Threads, Confined: r.Sandbox, Lenient: r.inClass(), Slots: r.threads}
	if err := definition.BuildPrograms(ctx, options); err != nil {
		return err
	}
	if r.inClass() && definition.HasPrograms() && !r.hostChecked.Load() {
		if err := r.checkHost(ctx, nil); err != nil {
			return err
		}
		r.hostChecked.Store(true)
	}
	rt := r.Runtime
	if r.inClass() {
		rt.Monitor = experiment.Silent{} // an agent's faults are in the results
	}
	r.executor = sweep.NewExecutor(definition, rt, sweep.ExecutorOptions{CheckpointEvery: r.joined.CheckpointEvery})
	return nil
}

// checkHost fails if a class's agents here could read each other's files, or could not import some Python packages.
func (w *Worker) checkHost(ctx context.Context, packages []string) error {
	level := sandbox.None
	if w.Sandbox {
		if level = sandbox.Probe(ctx).Level; level == sandbox.None {
			return nil // every program will be refused
		}
		if err := toolchain.CacheHidden(ctx); err != nil {
			return err
		}
	}
	return toolchain.HasPackages(ctx, level, packages)
}

// playOffers plays one task after another. It holds a thread only while it has a task,
// so that a run with nothing to offer keeps no other waiting.
func (r *workerRun) playOffers(ctx context.Context, offers *offerReader) error {
	for r.threads.Acquire(ctx, 1) == nil {
		o, _ := offers.next(ctx, false)
		if o == nil {
			r.threads.Release(1)
			if o = awaitOffer(ctx, offers); o == nil {
				break
			}
			if !r.threads.TryAcquire(1) {
				o.Nak() // no task waits here while another worker idles
				continue
			}
		}
		err := r.playTask(ctx, o)
		r.threads.Release(1)
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// awaitOffer returns nil only when the context ends. It outwaits errors, since the coordinator mends the queue.
func awaitOffer(ctx context.Context, offers *offerReader) *offer {
	for ctx.Err() == nil {
		o, err := offers.next(ctx, true)
		if o != nil {
			return o
		}
		if err != nil {
			parallel.Sleep(ctx, retryEvery)
		}
	}
	return nil
}

// playTask claims a task, plays it and reports on it. An error means that this computer cannot go on with the run.
func (r *workerRun) playTask(ctx context.Context, o *offer) error {
	// The lock comes before the claim, so that no task is blamed if one that plays alone kills the worker.
	r.exclusive.RLock()
	unlock := r.exclusive.RUnlock
	defer func() { unlock() }()
	c := claim{Worker: r.joined.Worker, Ticket: rand.Text(), Run: r.info.Number, Task: o.task}
	// The claim outlasts the run's context, since a task that was granted must be given back.
	granted, err := ask[claimReply](r.reporting, r.client, onClaim, c)
	if err != nil || granted.Declined {
		o.Nak()
		r.wake.send()
		parallel.Sleep(ctx, retryEvery)
		return nil
	}
	o.Ack()
	if len(granted.Task.Spans) == 0 {
		return nil
	}
	out := &reporter{session: r.session, granted: granted, pending: taskReport{Claim: c}, sent: time.Now()}
	if granted.Alone {
		unlock()
		r.exclusive.Lock()
		unlock = r.exclusive.Unlock
		if out.send() != nil { // which tells the coordinator that the job has begun
			return nil
		}
	}
	out.pending.Seconds, err = r.executor.Play(ctx, granted.Task, out)
	if out.withdrawn {
		return nil
	}
	out.pending.Last = true
	if err != nil && ctx.Err() == nil {
		out.pending.Problem = err.Error()
	}
	out.send()
	return err
}

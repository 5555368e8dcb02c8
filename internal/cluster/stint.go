package cluster

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/sweep"
)

// A stint is a worker's part in one run of a pool.
type stint struct {
	item
	// ctx ends when the run is over, or is refused.
	ctx    context.Context
	end    context.CancelFunc
	folder *scratch
	tasks  sync.WaitGroup

	// These are under the rota's lock. bench is nil until the run is prepared.
	bench   *sweep.Executor
	refusal error
}

// attend prepares a run, and clears up after it.
func (r *rota) attend(s *stint) {
	if s.Check {
		r.check(s)
	} else if err := r.equip(s, r.slots); err != nil {
		r.refuse(s, err)
	}
	<-s.ctx.Done()
	r.enter(s.Run) // which lets nobody in now, and waits for any who is on the way
	s.tasks.Wait()
	s.folder.remove()
}

// equip fetches and builds. It takes one of the slots for each program, unless they are nil.
func (r *rota) equip(s *stint, slots *semaphore.Weighted) error {
	options := sweep.BuildOptions{Threads: r.Runtime.Threads, Confined: r.Sandbox, Lenient: true, Slots: slots}
	fetch := func(ctx context.Context, hash string) ([]byte, error) {
		download := func() ([]byte, error) { return ask[[]byte](ctx, r.line, onRunFile, runFile{s.Run, hash}) }
		if hash == s.Study { // which no later run will have
			return download()
		}
		return r.cache.get(hash, download)
	}
	sent, folder, err := unpack(s.ctx, s.Study, fetch)
	s.folder = folder
	if err != nil {
		return err
	}
	if err := sent.BuildPrograms(s.ctx, options); err != nil {
		return err
	}
	for _, in := range sent.Inputs {
		if in.Program {
			if err := r.vet(s.ctx); err != nil {
				return err
			}
			break
		}
	}
	rt := r.Runtime
	rt.Monitor = experiment.Silent{} // an agent's faults are in the results
	r.mu.Lock()
	defer r.mu.Unlock()
	sent.Sandbox = r.Sandbox
	s.bench = sweep.NewExecutor(sent, rt, sweep.ExecutorOptions{})
	r.call.ring()
	return nil
}

// vet fails if agents here could read each other's files, or could not import what the pool offers.
// With no sandbox there is nothing to try yet, and Equip refuses every program.
func (r *rota) vet(ctx context.Context) error {
	if r.vetted.Load() {
		return nil
	}
	level := sandbox.None
	if r.Sandbox {
		if level = sandbox.Probe(ctx).Level; level == sandbox.None {
			return nil
		}
		if err := toolchain.CacheHidden(ctx); err != nil {
			return err
		}
	}
	err := toolchain.HasPackages(ctx, level, r.admission.Python)
	r.vetted.Store(err == nil)
	return err
}

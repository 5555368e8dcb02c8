package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
)

// BuildOptions say how a worker builds.
type BuildOptions struct {
	Threads  int
	Confined bool
	// Lenient leaves an interpreter or a jar that is not found as the agent's fault, since a stranger named it.
	// What this machine lacks is then said without naming an agent.
	Lenient bool
	// Slots, if not nil, gives a slot for each build, so that builds and games share the threads.
	Slots *semaphore.Weighted
}

// BuildPrograms builds the programs of an unpacked study, and fails if this machine lacks
// something that one needs. A tournament would count that against the agent.
func (s *Definition) BuildPrograms(ctx context.Context, o BuildOptions) error {
	specs := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Inputs)), func(spec string) bool { return !s.Inputs[spec].Program })
	builder := new(toolchain.Builder)
	if o.Confined && len(specs) > 0 {
		support := sandbox.Probe(ctx)
		builder.Level = support.Level
		if support.Level == sandbox.None {
			return fmt.Errorf("the experiment has outside agents, and no sandbox works on this machine. %s To let them do all that you can, add --unsafe-no-sandbox", support.Advice)
		}
	}
	errs := make([]error, len(specs))
	var builds errgroup.Group
	builds.SetLimit(min(o.Threads, 4)) // a compiler may take gigabytes
	for i, spec := range specs {
		builds.Go(func() error {
			if o.Slots != nil {
				if o.Slots.Acquire(ctx, 1) != nil {
					return nil
				}
				defer o.Slots.Release(1)
			}
			// A folder that is not in order, or code that does not compile, is the agent's own fault on any machine.
			if source, err := toolchain.Locate(s.Inputs[spec].location); err == nil {
				_, err = builder.Build(ctx, source)
				switch _, own := errors.AsType[*fault.Error](err); {
				case err == nil, own, o.Lenient && input.IsBad(err):
				case o.Lenient:
					errs[i] = err
				default:
					errs[i] = fmt.Errorf("this machine cannot run %s: %v", input.Quote(spec), err)
				}
			}
			return nil
		})
	}
	builds.Wait()
	return cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// Checkpointed lists the repeats in a span that may have checkpoints, so that a worker need not ask about each.
func (r *Run) Checkpointed(span Span) []int64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.checkpointed[span.Lane]), func(repeat int64) bool {
		return repeat < span.First || repeat >= span.First+span.Count
	})
}

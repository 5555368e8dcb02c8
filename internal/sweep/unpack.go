package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/semaphore"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/sweep/store"
)

// BuildOptions say how a worker builds.
type BuildOptions struct {
	Threads  int
	Confined bool
	// Lenient leaves an interpreter or a jar that is not found as the agent's fault, since a stranger named it.
	// What this computer lacks is then said without naming an agent.
	Lenient bool
	// Slots, if not nil, gives a slot for each build, so that builds and games share the threads.
	Slots *semaphore.Weighted
}

// BuildPrograms builds the programs of an unpacked sweep, and fails if this computer lacks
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
			// A folder that is not in order, or code that does not compile, is the agent's own fault on any computer.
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

// Portable fails if some input cannot be sent to another computer.
func (s *Definition) Portable() error {
	for _, spec := range slices.Sorted(maps.Keys(s.Inputs)) {
		if s.Inputs[spec].Command {
			return input.Errorf("%s cannot be sent to workers; put the agent in a folder whose agon.yaml gives its entry: and interpreter:", input.Quote(spec))
		}
	}
	return nil
}

// Unpack writes the inputs of a sweep that came as JSON into an empty folder, and makes it use them there.
func (s *Definition) Unpack(folder string, fetch func(hash string) ([]byte, error)) error {
	if _, known := findCommand(s.Family, s.Command); !known {
		return fmt.Errorf("this agon has no command %s %s", input.Quote(s.Family), input.Quote(s.Command))
	}
	if err := s.Portable(); err != nil {
		return err
	}
	for i, spec := range slices.Sorted(maps.Keys(s.Inputs)) {
		in := s.Inputs[spec]
		root := filepath.Join(folder, fmt.Sprint(i))
		in.location = filepath.Join(root, in.Base)
		if in.Folder {
			root = in.location
		}
		if !filepath.IsLocal(in.Base) || slices.ContainsFunc(in.Files, func(f File) bool { return !filepath.IsLocal(filepath.FromSlash(f.Path)) }) {
			return fmt.Errorf("%s has a file whose name leads outside its folder", input.Quote(spec))
		}
		if err := os.MkdirAll(root, 0o777); err != nil {
			return err
		}
		for _, f := range in.Files {
			data, err := fetch(f.Hash)
			if err != nil {
				return err
			}
			if store.Hash(data) != f.Hash {
				return fmt.Errorf("%s of %s arrived damaged", input.Quote(f.Path), input.Quote(spec))
			}
			path, mode := filepath.Join(root, filepath.FromSlash(f.Path)), os.FileMode(0o666)
			if f.Executable {
				mode = 0o777
			}
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			if err := os.WriteFile(path, data, mode); err != nil {
				return err
			}
		}
	}
	return nil
}

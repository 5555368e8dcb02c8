package tournament

import (
	"context"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
)

// NewHost returns a host for outside programs under some limits.
func NewHost(rt experiment.Runtime, limits protocol.Options) *protocol.Host {
	return &protocol.Host{Options: limits, System: rt.System, Note: rt.Monitor.Note, Stdio: rt.Stdio, Laptops: rt.Laptops}
}

// OpenGame returns the processes for a single game, whose prints are passed on to the user.
func OpenGame(ctx context.Context, rt experiment.Runtime, limits protocol.Options, family string, seats []*protocol.Program) (*protocol.Batch, error) {
	host := NewHost(rt, limits)
	host.Echo = rt.Monitor.Note
	if err := host.Build(ctx, distinct(seats), host.Processes(seats), rt.Threads); err != nil {
		return nil, err
	}
	return host.Open(ctx, family, host.Processes(seats))
}

// Echoed reports whether [OpenGame] will have passed on the log of a program's fault.
func Echoed(p *protocol.Program) bool { return p != nil && p.Failure == nil }

// Programs are the outside entrants of many games. They are built when the first of them is needed.
// Each is tried just before its first game, since a sweep that lacks only one entrant's games may
// need few of the others. Programs are safe for concurrent use.
type Programs struct {
	setup   Setup
	threads int
	host    *protocol.Host
	built   parallel.Lazy[bool]
	tried   map[*protocol.Program]*parallel.Lazy[bool]
	// allTried says that any program may take a seat, as a substitute may where it was not dealt one.
	allTried atomic.Bool
}

// NewPrograms returns the programs of a setup, not yet built.
func NewPrograms(rt experiment.Runtime, setup Setup) *Programs {
	setup.Programs = distinct(setup.Programs)
	p := &Programs{setup: setup, threads: max(1, rt.Threads), host: NewHost(rt, setup.Limits), tried: map[*protocol.Program]*parallel.Lazy[bool]{}}
	p.host.Lenient = true
	if rt.Stdio != nil {
		p.threads = 1 // There is one connection to the parent.
	}
	for _, program := range setup.Programs {
		p.tried[program] = new(parallel.Lazy[bool])
	}
	return p
}

// Threads returns how many games may be played at once.
func (p *Programs) Threads() int { return p.threads }

func (p *Programs) build(ctx context.Context) error {
	_, err := p.built.Get(func() (bool, error) {
		return true, p.host.Build(ctx, p.setup.Programs, p.setup.MostProcesses, p.threads)
	})
	return err
}

// Open returns processes for some games. The caller must close them.
func (p *Programs) Open(ctx context.Context, needs Needs) (*protocol.Batch, error) {
	if !p.allTried.Load() {
		programs := distinct(needs.Seats)
		if programs == nil { // Nothing need be built for these games.
			return new(protocol.Host).Open(ctx, p.setup.Family, 0)
		}
		if err := p.try(ctx, programs); err != nil {
			return nil, err
		}
	}
	return p.host.Open(ctx, p.setup.Family, needs.Processes)
}

// TryAll builds every program and starts it once, and warns of those that cannot play.
func (p *Programs) TryAll(ctx context.Context) error {
	err := p.try(ctx, p.setup.Programs)
	p.allTried.Store(err == nil)
	return err
}

// try starts the programs that have not been tried. It warns of any that
// cannot play, since standings have no room for the reason.
func (p *Programs) try(ctx context.Context, programs []*protocol.Program) error {
	if err := p.build(ctx); err != nil {
		return err
	}
	failed := make([]bool, len(programs))
	tries, ctx := errgroup.WithContext(ctx)
	tries.SetLimit(p.threads)
	for i, program := range programs {
		tries.Go(func() error {
			_, err := p.tried[program].Get(func() (bool, error) {
				err := p.host.Try(ctx, program, p.setup.Family)
				failed[i] = err == nil && program.Failure != nil
				return true, err
			})
			return err
		})
	}
	err := tries.Wait()
	for i, program := range programs {
		if failed[i] {
			p.host.Note("warning: " + DescribeFault(program.Name, program.Failure, "", false).Error())
		}
	}
	return err
}

// distinct returns each program among some seats once.
func distinct(seats []*protocol.Program) (programs []*protocol.Program) {
	for _, p := range seats {
		if p != nil && !slices.Contains(programs, p) {
			programs = append(programs, p)
		}
	}
	return programs
}

package spatial

import (
	"context"
	"math/big"
	"runtime"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/spatial/internal/kernel"
)

// A Simulation is a lattice that changes under a model. It takes about two bits
// a cell. Only one goroutine at a time may use it and its views.
type Simulation struct {
	width, height int
	kernel        Kernel
	engine        kernel.Engine
	census        Census
	hasPrevious   bool
}

// A Census describes a lattice after some step.
type Census struct {
	Step        int64 // 0 is the start
	Cooperators int64
}

// NewSimulation returns a simulation at step 0. It keeps no hold on start.
func NewSimulation(ctx context.Context, start *Lattice, model Model, options Options) (*Simulation, error) {
	if start == nil || start.cells == nil {
		return nil, input.Errorf("the start is missing; give a lattice")
	}
	if err := model.Check(); err != nil {
		return nil, err
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	rule := kernel.Rule{
		B:     new(big.Rat).Set(model.B),
		Wrap:  model.Edges == EdgesWrap,
		Ties:  [...]kernel.Ties{TiesFirst: kernel.First, TiesStay: kernel.Stay, TiesRandom: kernel.Random}[model.Ties],
		Draws: *options.Seed.Derive("spatial", "ties").Stream(),
	}
	s := &Simulation{census: Census{Cooperators: start.Cooperators()}}
	s.width, s.height = start.Size()
	if s.kernel = options.Kernel.resolve(); s.kernel == KernelLiteral {
		s.engine = kernel.NewLiteral(start.cells, rule)
		return s, nil
	}
	// Threads beyond the CPUs would only get in each other's way.
	threads := runtime.GOMAXPROCS(0)
	if options.Threads > 0 {
		threads = min(threads, options.Threads)
	}
	var err error
	if s.engine, err = kernel.NewSliced(ctx, start.cells, rule, s.kernel.routines(), threads); err != nil {
		return nil, err
	}
	return s, nil
}

// Run takes that many more steps, and calls observe, unless it is nil, after
// each. observe runs on the caller's goroutine and may read the views.
//
// Run stops with the error of observe or of ctx, which it heeds even within a
// step. The simulation is then at its last whole step, and can run on.
func (s *Simulation) Run(ctx context.Context, steps int64, observe func(Census) error) error {
	if steps < 0 {
		return input.Errorf("the number of steps is negative; write 0 or more")
	}
	defer s.engine.Rest()
	for range steps {
		if err := ctx.Err(); err != nil {
			return err
		}
		cooperators, err := s.engine.Step(ctx, s.census.Step)
		if s.hasPrevious = err == nil; err != nil {
			return err
		}
		s.census = Census{s.census.Step + 1, cooperators}
		if observe != nil {
			if err := observe(s.census); err != nil {
				return err
			}
		}
	}
	return nil
}

// Census describes the current lattice.
func (s *Simulation) Census() Census { return s.census }

// Kernel returns the kernel in use, which is never [KernelAuto].
func (s *Simulation) Kernel() Kernel { return s.kernel }

// Current returns a view of the lattice after the latest step.
func (s *Simulation) Current() View { return View{s, false} }

// Previous returns a view of the lattice before the latest step. At the start,
// and after a step that was cut short, it shows the same as [Simulation.Current].
func (s *Simulation) Previous() View { return View{s, true} }

// A View reads a simulation's own memory, so it costs nothing to make, and it
// moves on with every step. [View.Lattice] makes a copy to keep.
type View struct {
	of       *Simulation
	previous bool
}

func (v View) cells() kernel.Cells {
	if v.previous && v.of.hasPrevious {
		return v.of.engine.Previous()
	}
	return v.of.engine.Current()
}

// Size returns the number of columns and of rows.
func (v View) Size() (width, height int) { return v.of.width, v.of.height }

// At returns the strategy in column x of row y. It panics if there is no such cell.
func (v View) At(x, y int) Strategy {
	checkCell(x, y, v.of.width, v.of.height)
	return strategyOf(v.cells().At(x, y))
}

// Lattice returns a copy of what the view shows now, at one bit a cell.
func (v View) Lattice() *Lattice { return &Lattice{v.cells().Clone()} }

package spatial

import (
	"context"
	"maps"
	"math"
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/bitmap"
	"github.com/agon/agon/spatial/internal/montecarlo"
	"github.com/agon/agon/spatial/internal/network"
)

// A Simulation is a lattice that changes under a model. It takes about two bits
// a cell on a bit-sliced kernel, and else from 3 bytes up. Only one goroutine at a
// time may use it and its views.
type Simulation struct {
	width, height int
	model         Model
	seed          random.Seed
	payoffs       *montecarlo.Payoffs
	kernel        Kernel
	engine        engine
	census        Census
	imitates      bool  // so that a strategy that has died out stays out
	absorbed      int64 // the step from which nothing changes, or -1

	hasPrevious bool     // in the engine
	resumed     *Lattice // the previous lattice of a checkpoint, until the next step
}

// A Census describes a lattice after some step.
type Census struct {
	Step        int64 // 0 is the start
	Cooperators int64 // the cells that hold strategy 0
}

// NewSimulation returns a simulation at step 0. It keeps no hold on start.
func NewSimulation(ctx context.Context, start *Lattice, model Model, options Options) (*Simulation, error) {
	if start == nil || start.cells == nil {
		return nil, input.Errorf("the start is missing; give a lattice")
	}
	if err := model.CheckWith(options, nil); err != nil {
		return nil, err
	}
	if err := model.checkStart(start); err != nil {
		return nil, err
	}
	// The caller may go on to change its numbers.
	model.Game = model.game()
	if model.Mutation != nil {
		model.Mutation = new(big.Rat).Set(model.Mutation)
	}
	_, imitates := model.rule().(Imitator)
	s := &Simulation{model: model, seed: options.Seed, imitates: imitates && !model.mutates(), absorbed: -1}
	s.width, s.height = start.Size()
	if model.whyNotSliced(false) == "" {
		options.Kernel = options.Kernel.resolve()
		var err error
		if s.engine, err = newBitEngine(ctx, start, model, options); err != nil {
			return nil, err
		}
	} else {
		if options.Kernel == KernelAuto {
			options.Kernel = KernelPortable
		}
		s.engine = newByteEngine(start, model.process(s.payoffCalculator(), options), options)
	}
	s.kernel = options.Kernel
	s.count(0)
	return s, nil
}

// payoffCalculator is made on demand, since a bit-sliced run seldom needs it.
func (s *Simulation) payoffCalculator() *montecarlo.Payoffs {
	if s.payoffs == nil {
		s.payoffs = s.model.payoffs(s.width, s.height)
	}
	return s.payoffs
}

// count takes the census after a step, and sees whether one strategy has taken over for good.
func (s *Simulation) count(step int64) {
	counts := s.engine.Counts()
	s.census = Census{step, counts[0]}
	if s.imitates && slices.Contains(counts, int64(s.width)*int64(s.height)) {
		s.absorbed = step
	}
}

// Run takes that many more steps, and calls observe, unless it is nil, after
// each. observe runs on the caller's goroutine and may read the views. Once the
// lattice is absorbed, steps cost nothing but are still observed.
//
// Run stops with the error of observe or of ctx, which it checks even within a
// step. The simulation is then at its last whole step, and can run on.
func (s *Simulation) Run(ctx context.Context, steps int64, observe func(Census) error) error {
	if steps < 0 {
		return input.Errorf("the number of steps is negative; write 0 or more")
	}
	defer s.engine.Stop()
	for ; steps > 0; steps-- {
		if err := ctx.Err(); err != nil {
			return err
		}
		s.hasPrevious, s.resumed = false, nil
		switch {
		case s.absorbed < 0:
			if err := s.engine.Step(ctx, s.census.Step); err != nil {
				return err
			}
			s.hasPrevious = true
			s.count(s.census.Step + 1)
			if s.engine.Frozen() {
				s.absorbed = s.census.Step - 1
			}
		case observe == nil:
			s.census.Step += min(steps, math.MaxInt64-s.census.Step)
			return nil
		default:
			s.census.Step++
		}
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

// Absorbed reports whether the lattice is known never to change again, and the
// step that brought it there. That is known at once when one strategy is left
// under an [Imitator] with no mutation. A mixed lattice that a built-in rule
// cannot change is known one step later.
func (s *Simulation) Absorbed() (step int64, ok bool) { return max(s.absorbed, 0), s.absorbed >= 0 }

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

// Size returns the number of columns and of rows.
func (v View) Size() (width, height int) { return v.of.width, v.of.height }

// At returns the strategy in column x of row y. It panics if there is no such cell.
func (v View) At(x, y int) Strategy {
	checkCell(x, y, v.of.width, v.of.height)
	if v.previous && v.of.resumed != nil {
		return v.of.resumed.At(x, y)
	}
	return v.of.engine.At(x, y, v.previous && v.of.hasPrevious)
}

// Lattice returns a copy of what the view shows now, at one bit a cell if it holds only strategies 0 and 1.
func (v View) Lattice() *Lattice {
	if v.previous && v.of.resumed != nil {
		return v.of.resumed
	}
	return v.of.engine.Lattice(v.previous && v.of.hasPrevious)
}

// Counts returns how many cells hold each strategy of the game.
func (s *Simulation) Counts() []int64 { return slices.Clone(s.engine.Counts()) }

// Changes counts the cells that differ between [Simulation.Previous] and
// [Simulation.Current]. Under async updates, a cell that changed and changed back is not one of them.
func (s *Simulation) Changes() int64 {
	switch {
	case s.resumed != nil:
		return s.resumed.differences(s.Current().Lattice())
	case s.hasPrevious:
		return s.engine.Changes()
	}
	return 0
}

func (l *Lattice) differences(other *Lattice) int64 {
	if l.byteCells() == nil && other.byteCells() == nil {
		return bitmap.Differences(l.cells.Words, other.cells.Words)
	}
	return differences(l.bytes(), other.bytes())
}

// Payoff returns exactly what a cell earns in the current lattice. It panics if there is no such cell.
func (s *Simulation) Payoff(x, y int) *big.Rat {
	checkCell(x, y, s.width, s.height)
	return s.payoffCalculator().Exact(func(i uint32) uint8 {
		return uint8(s.engine.At(int(i)%s.width, int(i)/s.width, false))
	}, uint32(y*s.width+x))
}

// MeanPayoff returns exactly what the cells of the current lattice earn on average. It reads every cell.
func (s *Simulation) MeanPayoff() *big.Rat {
	return s.payoffCalculator().Mean(s.Current().Lattice().byNode())
}

// A ClusterSize says how many clusters have a certain number of cells.
type ClusterSize struct{ Cells, Clusters int64 }

// Clusters returns, for each strategy of the game, the sizes of its clusters from
// the smallest up. A cluster is a largest set of cells with one strategy that is
// connected through the model's neighbours. It reads every cell.
func (s *Simulation) Clusters() [][]ClusterSize {
	tallies := make([]map[int64]int64, s.model.Strategies())
	for i := range tallies {
		tallies[i] = map[int64]int64{}
	}
	network.Clusters(s.payoffCalculator().Net, s.Current().Lattice().byNode(), func(strategy uint8, cells int64) { tallies[strategy][cells]++ })
	sizes := make([][]ClusterSize, len(tallies))
	for i, tally := range tallies {
		for _, cells := range slices.Sorted(maps.Keys(tally)) {
			sizes[i] = append(sizes[i], ClusterSize{cells, tally[cells]})
		}
	}
	return sizes
}

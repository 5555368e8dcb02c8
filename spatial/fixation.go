package spatial

import (
	"context"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/spatial/internal/montecarlo"
)

// minCellsForTables is the trials times cells below which tables take longer to make than they save.
const minCellsForTables = 2000

// Fixation is a series of trials. Each puts one mutant at a random cell among
// residents, and runs the model until one of the two holds every cell.
type Fixation struct {
	Model            Model
	Width, Height    int // of the lattice; not used with a graph
	Resident, Mutant Strategy
	Trials           int64
	MaxSteps         int64 // of one trial
}

// Fates counts how trials ended.
type Fates struct {
	Fixed, Lost int64
	// Undecided trials were still mixed after MaxSteps, or could change no more.
	Undecided int64
}

// Trials returns the number of trials counted.
func (f Fates) Trials() int64 { return f.Fixed + f.Lost + f.Undecided }

func (f Fixation) size() (width, height int) {
	if f.Model.Graph != nil {
		return f.Model.Graph.Nodes(), 1
	}
	return f.Width, f.Height
}

func (f Fixation) check(o Options) error {
	if o.Kernel == KernelAVX2 || o.Kernel == KernelAVX512 {
		return input.Errorf("there is no %v kernel for fixation trials; use auto, which gives the same result", o.Kernel)
	}
	if err := f.Model.CheckWith(o, nil); err != nil {
		return err
	}
	width, height := f.size()
	if err := f.Model.CheckSize(width, height); err != nil {
		return err
	}
	switch cells := int64(width) * int64(height); {
	case cells < 2 || cells > MaxNodes:
		return input.Errorf("fixation trials need 2 to %d cells, not %d", MaxNodes, cells)
	case f.Model.mutates():
		return input.Errorf("with mutation no strategy is ever fixed or lost for good; set the mutation rate to 0")
	case int(max(f.Resident, f.Mutant)) >= f.Model.Strategies():
		return input.Errorf("there is no strategy %d; the game has 0 to %d", max(f.Resident, f.Mutant), f.Model.Strategies()-1)
	case f.Resident == f.Mutant:
		return input.Errorf("the mutant and the residents have the same strategy; change one of them")
	case f.Trials < 1:
		return input.Errorf("there are no trials; ask for 1 or more")
	case f.MaxSteps < 1:
		return input.Errorf("a trial has no steps; allow it 1 or more")
	}
	return nil
}

// Run runs the trials, each a function of the seed and its own number. From time to
// time it gives progress, unless that is nil, the fates so far, on one goroutine at a time.
func (f Fixation) Run(ctx context.Context, options Options, progress func(Fates)) (Fates, error) {
	if err := f.check(options); err != nil {
		return Fates{}, err
	}
	process := f.Model.process(f.Model.payoffs(f.size()), options)
	invasions := make([]*montecarlo.Invasion, process.Threads)
	process.Threads = 1
	nodes := int64(process.Payoffs.Net.Nodes)
	process.NoTables = f.Trials < minCellsForTables/nodes
	seed := options.Seed.Derive("spatial", "fixation")
	batch := max(1, 1<<16/nodes)
	var fates Fates
	err := parallel.Ordered(ctx, len(invasions), (f.Trials-1)/batch+1, func(ctx context.Context, thread int, job int64) (part Fates, _ error) {
		if invasions[thread] == nil {
			invasions[thread] = montecarlo.NewInvasion(process, uint8(f.Resident), uint8(f.Mutant))
		}
		for i := range min(batch, f.Trials-job*batch) {
			mutants, err := invasions[thread].Try(ctx, seed.Plus(uint64(job*batch+i)), f.MaxSteps)
			switch {
			case err != nil:
				return part, err
			case mutants == nodes:
				part.Fixed++
			case mutants == 0:
				part.Lost++
			default:
				part.Undecided++
			}
		}
		return part, nil
	}, func(_ int64, part Fates) error {
		fates.Fixed += part.Fixed
		fates.Lost += part.Lost
		fates.Undecided += part.Undecided
		if progress != nil {
			progress(fates)
		}
		return nil
	})
	return fates, err
}

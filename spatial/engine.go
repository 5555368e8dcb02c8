package spatial

import (
	"context"
	"math/big"

	"github.com/agon/agon/spatial/internal/kernel"
	"github.com/agon/agon/spatial/internal/montecarlo"
)

// An engine holds the current lattice and the one before it.
type engine interface {
	// Step works out the given step, counted from 0. If it fails, the current
	// lattice is untouched and the previous one is spoiled.
	Step(ctx context.Context, step int64) error
	// Stop ends any goroutines that Step started.
	Stop()
	Counts() []int64
	Changes() int64
	// Frozen reports whether the latest step changed nothing, and no later one can.
	Frozen() bool
	At(x, y int, previous bool) Strategy
	Lattice(previous bool) *Lattice
}

// A bitEngine runs the best rule on a square lattice, at a bit a cell.
type bitEngine struct {
	kernel.Engine
	count         [2]int64
	sameCount     bool // the latest step left the count as it was
	deterministic bool
}

func newBitEngine(ctx context.Context, start *Lattice, m Model, o Options) (engine, error) {
	payoffs := m.game().matrix
	rule := kernel.Rule{
		Payoffs:    [2][2]*big.Rat{{payoffs[0], payoffs[1]}, {payoffs[2], payoffs[3]}},
		VonNeumann: m.Neighbors == NeighborsVonNeumann,
		NoSelf:     m.NoSelf,
		Wrap:       m.Edges == EdgesWrap,
		Ties:       kernel.Ties(m.Ties),
		Draws:      *o.Seed.Derive("spatial", "ties").Stream(),
	}
	e := &bitEngine{count: [2]int64(start.Counts()), deterministic: m.Ties != TiesRandom || !rule.CanTie()}
	var err error
	if o.Kernel == KernelLiteral {
		e.Engine = kernel.NewLiteral(start.cells, rule)
	} else {
		e.Engine, err = kernel.NewSliced(ctx, start.cells, rule, o.Kernel.routines(), o.threads())
	}
	return e, err
}

func (e *bitEngine) Step(ctx context.Context, step int64) error {
	cooperators, err := e.Engine.Step(ctx, step)
	if err == nil {
		e.sameCount = cooperators == e.count[0]
		e.count = [2]int64{cooperators, e.count[0] + e.count[1] - cooperators}
	}
	return err
}

func (e *bitEngine) Counts() []int64 { return e.count[:] }
func (e *bitEngine) Frozen() bool    { return e.deterministic && e.sameCount && e.Changes() == 0 }

func (e *bitEngine) cells(previous bool) kernel.Cells {
	if previous {
		return e.Previous()
	}
	return e.Current()
}

func (e *bitEngine) At(x, y int, previous bool) Strategy {
	if e.cells(previous).At(x, y) {
		return Cooperate
	}
	return Defect
}

func (e *bitEngine) Lattice(previous bool) *Lattice {
	return &Lattice{cells: e.cells(previous).Clone()}
}

// A byteEngine runs every other model.
type byteEngine struct {
	*montecarlo.Engine
	width, height int
}

func newByteEngine(start *Lattice, p montecarlo.Process, o Options) engine {
	e := &byteEngine{Engine: montecarlo.New(p)}
	e.width, e.height = start.Size()
	e.Reset(start.bytes(), o.Seed.Derive("spatial", "updates"))
	return e
}

func (e *byteEngine) Stop()          {}
func (e *byteEngine) Changes() int64 { return differences(e.Strategies(false), e.Strategies(true)) }

func differences(a, b []uint8) (n int64) {
	for i, s := range a {
		n += int64(-uint32(s^b[i]) >> 31)
	}
	return n
}

func (e *byteEngine) At(x, y int, previous bool) Strategy {
	return Strategy(e.Strategies(previous)[y*e.width+x])
}

func (e *byteEngine) Lattice(previous bool) *Lattice {
	return latticeOf(e.width, e.height, e.Strategies(previous))
}

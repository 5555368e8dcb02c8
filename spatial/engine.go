package spatial

import (
	"context"
	"math/big"

	"github.com/agon/agon/spatial/internal/kernel"
	"github.com/agon/agon/spatial/internal/montecarlo"
)

// An engine holds the current lattice and the one before it.
type engine interface {
	// step works out the given step, counted from 0. If it fails, the current
	// lattice is untouched and the previous one is spoiled.
	step(ctx context.Context, step int64) error
	// rest ends any goroutines that step started.
	rest()
	counts() []int64
	changes() int64
	// frozen reports whether the latest step changed nothing, and no later one can.
	frozen() bool
	at(x, y int, previous bool) Strategy
	lattice(previous bool) *Lattice
}

// A bitEngine runs the best rule on a square lattice, at a bit a cell.
type bitEngine struct {
	kernel        kernel.Engine
	count         [2]int64
	sameCount     bool // as before the latest step
	deterministic bool
}

func newBitEngine(ctx context.Context, start *Lattice, m Model, o Options) (engine, error) {
	payoffs := m.game().matrix
	rule := kernel.Rule{
		Payoffs:    [2][2]*big.Rat{{payoffs[0], payoffs[1]}, {payoffs[2], payoffs[3]}},
		VonNeumann: m.Neighbors == NeighborsVonNeumann,
		NoSelf:     m.NoSelf,
		Wrap:       m.Edges == EdgesWrap,
		Ties:       [...]kernel.Ties{TiesFirst: kernel.First, TiesStay: kernel.Stay, TiesRandom: kernel.Random}[m.Ties],
		Draws:      *o.Seed.Derive("spatial", "ties").Stream(),
	}
	e := &bitEngine{count: [2]int64(start.Counts()), deterministic: m.Ties != TiesRandom || !m.canTie()}
	var err error
	if o.Kernel == KernelLiteral {
		e.kernel = kernel.NewLiteral(start.cells, rule)
	} else {
		e.kernel, err = kernel.NewSliced(ctx, start.cells, rule, o.Kernel.routines(), o.threads())
	}
	return e, err
}

// canTie reports whether a cooperator and a defector on a lattice might earn the same.
func (m Model) canTie() bool {
	game, most := m.monteCarloGame(), int64(len(m.Neighbors.shifts()))
	least := most
	if m.Edges == EdgesFixed {
		least = 0
	}
	earners := map[string]int{}
	for own := range 2 {
		for degree := least; degree <= most; degree++ {
			for cooperators := range degree + 1 {
				against := [2]int64{cooperators, degree - cooperators}
				if game.Self {
					against[own]++
				}
				payoff := new(big.Rat).Mul(game.Matrix[2*own], big.NewRat(against[0], 1))
				key := payoff.Add(payoff, new(big.Rat).Mul(game.Matrix[2*own+1], big.NewRat(against[1], 1))).String()
				earners[key] |= 1 << own
				if earners[key] == 3 {
					return true
				}
			}
		}
	}
	return false
}

func (e *bitEngine) step(ctx context.Context, step int64) error {
	cooperators, err := e.kernel.Step(ctx, step)
	if err == nil {
		e.sameCount = cooperators == e.count[0]
		e.count = [2]int64{cooperators, e.count[0] + e.count[1] - cooperators}
	}
	return err
}

func (e *bitEngine) rest()           { e.kernel.Rest() }
func (e *bitEngine) counts() []int64 { return e.count[:] }
func (e *bitEngine) changes() int64  { return e.kernel.Changes() }
func (e *bitEngine) frozen() bool    { return e.deterministic && e.sameCount && e.changes() == 0 }

func (e *bitEngine) cells(previous bool) kernel.Cells {
	if previous {
		return e.kernel.Previous()
	}
	return e.kernel.Current()
}

func (e *bitEngine) at(x, y int, previous bool) Strategy {
	return strategyOf(e.cells(previous).At(x, y))
}
func (e *bitEngine) lattice(previous bool) *Lattice {
	return &Lattice{cells: e.cells(previous).Clone()}
}

// A byteEngine runs every other model.
type byteEngine struct {
	engine        *montecarlo.Engine
	width, height int
}

func newByteEngine(start *Lattice, p montecarlo.Process, o Options) engine {
	e := &byteEngine{engine: montecarlo.New(p)}
	e.width, e.height = start.Size()
	e.engine.Reset(start.bytes(), o.Seed.Derive("spatial", "updates"))
	return e
}

func (e *byteEngine) step(ctx context.Context, step int64) error { return e.engine.Step(ctx, step) }

func (e *byteEngine) rest()           {}
func (e *byteEngine) counts() []int64 { return e.engine.Counts() }
func (e *byteEngine) frozen() bool    { return e.engine.Frozen() }
func (e *byteEngine) changes() int64  { return differences(e.cells(false), e.cells(true)) }

func differences(a, b []uint8) (n int64) {
	for i, s := range a {
		n += int64(-uint32(s^b[i]) >> 31)
	}
	return n
}

func (e *byteEngine) cells(previous bool) []uint8 {
	if previous {
		return e.engine.Previous()
	}
	return e.engine.Current()
}

func (e *byteEngine) at(x, y int, previous bool) Strategy {
	return Strategy(e.cells(previous)[y*e.width+x])
}

func (e *byteEngine) lattice(previous bool) *Lattice {
	return latticeOf(e.width, e.height, e.cells(previous))
}

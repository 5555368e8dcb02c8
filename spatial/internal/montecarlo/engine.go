// Package montecarlo steps every model that has no bit-sliced kernel, at a byte
// a node. docs/researchers/rules.md defines the rules.
//
// Each rule is written plainly in rules.go. The fast paths, in pairs.go, neighbours.go
// and grid.go, give the same results from payoffs that are kept up to date.
package montecarlo

import (
	"context"
	"fmt"

	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/kernel"
)

// maxChunk is the most updates in a chunk: the work between two checks of the context,
// and one thread's task. Chunks are shorter where hubs make updates slow.
const maxChunk = 1 << 14

// A Process is everything but the start and the seed that decides a run, and how to compute it.
type Process struct {
	Payoffs  *Payoffs
	Rule     Rule
	Custom   func(w *World, node uint32, draws *random.Stream) uint8 // the rule of kind Custom
	Ties     kernel.Ties
	Async    bool
	Mutation uint64 // the probability, times 2^63
	Plain    bool   // take no fast path
	// NoTables says that the run is too short to repay a codebook. It changes no result.
	NoTables bool
	Threads  int
}

// An Engine runs a process.
type Engine struct {
	process   Process
	world     World
	random    generators
	previous  []uint8
	counts    []int64
	flips     int64  // in the latest step
	unsettled uint32 // the node that last showed that the world could change
	chunk     int

	parents  parentPicker
	fermi    *fermiTable
	grid     *grid
	meetings [batch]meeting
	pots     []int64
	tallies  []tally       // one for each thread
	stream   random.Stream // lent to a custom rule
}

// New returns an engine whose start the caller must give to [Engine.Reset].
func New(p Process) *Engine {
	nodes := p.Payoffs.Net.Nodes
	e := &Engine{
		process:  p,
		world:    World{Payoffs: p.Payoffs, Ties: p.Ties, Strategy: make([]uint8, nodes)},
		previous: make([]uint8, nodes),
		counts:   make([]int64, p.Payoffs.Strategies),
		parents:  newParentPicker(p.Payoffs, &p.Rule),
	}
	e.chunk = max(1, min(maxChunk, 1<<26/(1+p.Payoffs.Net.MaxDegree())))
	if !p.Async {
		e.tallies = make([]tally, p.Threads)
	}
	if p.Plain {
		return e
	}
	if !p.NoTables {
		e.world.book = newCodebook(p.Payoffs, &p.Rule)
	}
	if e.world.book != nil {
		e.world.codes = make([]uint8, nodes, nodes+1) // a grid adds 0 to one byte more
		if p.Async && p.Rule.pairwise() && p.Payoffs.Net.InnerSteps() != nil {
			e.grid = newGrid(&e.world)
		}
	} else {
		e.world.sums = make([]int64, nodes)
		if p.Rule.Kind == Fermi && !p.Rule.ordinal() {
			e.fermi = newFermiTable()
		}
	}
	if p.Payoffs.Matrix == nil {
		e.pots = make([]int64, nodes)
	}
	if p.Rule.Kind == BirthDeath && !e.parents.even {
		e.parents.makeLevels(nodes)
	}
	return e
}

// Reset starts over from these strategies.
func (e *Engine) Reset(start []uint8, seed random.Seed) {
	e.random = newGenerators(seed)
	e.load(start)
}

func (e *Engine) load(strategies []uint8) {
	copy(e.world.Strategy, strategies)
	clear(e.counts)
	for _, s := range strategies {
		e.counts[s]++
	}
	e.recount()
	if e.parents.levels != nil {
		for i := range strategies {
			e.parents.reweigh(&e.world, uint32(i))
		}
	}
}

// recount works out every payoff afresh. It is one quick pass or two, and is not to be cut short.
func (e *Engine) recount() {
	if e.process.Plain {
		return
	}
	pass := func(do func(pots []int64, from, to uint32)) {
		e.forEachChunk(context.Background(), func(_ int, from, to uint32) error {
			do(e.pots, from, to)
			return nil
		})
	}
	if e.world.Matrix == nil {
		pass(e.world.fillPots)
	}
	pass(e.world.recount)
}

// Strategies returns the current strategies, or those before the latest step. They hold until the next step.
func (e *Engine) Strategies(previous bool) []uint8 {
	if previous {
		return e.previous
	}
	return e.world.Strategy
}

// Counts returns how many nodes hold each strategy, until the next step.
func (e *Engine) Counts() []int64 { return e.counts }

// Step works out the given step, counted from 0. If it fails, the current
// strategies are untouched and the previous ones are spoiled.
func (e *Engine) Step(ctx context.Context, step int64) error {
	first := uint64(step) * uint64(len(e.previous))
	e.flips = 0
	if e.process.Async {
		return e.asyncStep(ctx, first)
	}
	return e.syncStep(ctx, first)
}

// Frozen reports whether the latest step changed nothing, and no later one can.
func (e *Engine) Frozen() bool {
	if e.flips != 0 || e.process.Mutation != 0 || e.process.Rule.Kind == Custom {
		return false
	}
	nodes := uint32(len(e.previous))
	for range nodes {
		if !e.process.Rule.settled(&e.world, e.unsettled) {
			return false
		}
		e.unsettled++
		if e.unsettled == nodes {
			e.unsettled = 0
		}
	}
	return true
}

// mutant returns the strategy that chance gives an update in place of the rule's, if any.
func (e *Engine) mutant(update uint64) (uint8, bool) {
	if e.process.Mutation == 0 || uint64(e.random.mutations.at(2*update)>>1) >= e.process.Mutation {
		return 0, false
	}
	s, _ := e.random.mutations.at(2*update + 1).pick(len(e.counts))
	return uint8(s), true
}

// next returns the strategy that an update gives a node.
func (e *Engine) next(i uint32, update uint64, t fraction, stream *random.Stream) (uint8, error) {
	if s, ok := e.mutant(update); ok {
		return s, nil
	}
	rule := &e.process.Rule
	if rule.Kind != Custom {
		return rule.decide(&e.world, i, t), nil
	}
	*stream = e.random.stream(update)
	s := e.process.Custom(&e.world, i, stream)
	if int(s) >= len(e.counts) {
		return 0, fmt.Errorf("the rule chose strategy %d, but the game has only 0 to %d", s, len(e.counts)-1)
	}
	return s, nil
}

// beforeMutation returns how many of these updates come before the first that is a mutation.
func (e *Engine) beforeMutation(first, updates uint64) uint64 {
	if rate := e.process.Mutation; rate != 0 {
		for k, r := uint64(0), e.random.mutations.skip(2*first); k < updates; k, r = k+1, r.skip(2) {
			if uint64(r.first()>>1) < rate {
				return k
			}
		}
	}
	return updates
}

// fast reports whether the rule has loops of its own.
func (e *Engine) fast() bool {
	return !e.process.Plain && e.process.Rule.Kind != Custom && e.process.Rule.Kind != BirthDeath
}

// set gives a node a strategy, which may be its own.
func (e *Engine) set(i uint32, s uint8) {
	if e.world.Strategy[i] != s {
		e.change(i, s)
	}
}

func (e *Engine) change(i uint32, s uint8) {
	w := &e.world
	e.counts[w.Strategy[i]]--
	e.counts[s]++
	e.flips++
	w.set(i, s)
	if e.parents.levels != nil {
		e.parents.reweighAround(w, i, w.Matrix == nil)
	}
}

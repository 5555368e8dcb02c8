// Package montecarlo steps every model that has no bit-sliced kernel, at a byte
// a node. docs/researchers/rules.md defines the rules and explains the fast paths.
package montecarlo

import (
	"context"
	"fmt"

	"github.com/agon/agon/random"
)

// A stint is the updates between looks at the context, and one thread's task. It is shorter where hubs make updates slow.
const longestStint = 1 << 14

// A Process is everything but the start and the seed that decides a run, and how to compute it.
type Process struct {
	Payoffs  *Payoffs
	Rule     Rule
	Outside  func(w *World, node uint32, draws *random.Stream) uint8 // the rule of kind Outside
	Ties     Ties
	Async    bool
	Mutation uint64 // the probability, times 2^63
	Plain    bool   // take no fast path
	// Brief says that the run is too short to repay a codebook. It changes no result.
	Brief   bool
	Threads int
}

// An Engine runs a process.
type Engine struct {
	process  Process
	world    World
	dice     dice
	previous []uint8
	counts   []int64
	flips    int64  // in the latest step
	witness  uint32 // the node that last showed that the world could change
	stint    int

	births   births
	fermi    *fermiTable
	grid     *grid
	meetings [batch]meeting
	pots     []int64
	tallies  []tally       // one for each thread
	stream   random.Stream // lent to an outside rule
}

// New returns an engine whose start the caller must give to [Engine.Reset].
func New(p Process) *Engine {
	nodes := p.Payoffs.Net.Nodes
	e := &Engine{
		process:  p,
		world:    World{Payoffs: p.Payoffs, Ties: p.Ties, Strategy: make([]uint8, nodes)},
		previous: make([]uint8, nodes),
		counts:   make([]int64, p.Payoffs.Strategies),
		births:   newBirths(p.Payoffs, &p.Rule),
	}
	e.stint = max(1, min(longestStint, 1<<26/(1+p.Payoffs.Net.MaxDegree())))
	if !p.Async {
		e.tallies = make([]tally, p.Threads)
	}
	if p.Plain {
		return e
	}
	if !p.Brief {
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
	if p.Rule.Kind == BirthDeath && !e.births.even {
		e.births.plant(nodes)
	}
	return e
}

// Reset starts over from these strategies.
func (e *Engine) Reset(start []uint8, seed random.Seed) {
	e.dice = diceOf(seed)
	e.load(start)
}

func (e *Engine) load(strategies []uint8) {
	copy(e.world.Strategy, strategies)
	clear(e.counts)
	for _, s := range strategies {
		e.counts[s]++
	}
	e.recount()
	if e.births.levels != nil {
		for i := range strategies {
			e.births.reweigh(&e.world, uint32(i))
		}
	}
}

// recount works out every payoff afresh. It is one quick pass or two, and is not to be cut short.
func (e *Engine) recount() {
	if e.process.Plain {
		return
	}
	pass := func(do func(pots []int64, from, to uint32)) {
		e.share(context.Background(), func(_ int, from, to uint32) error {
			do(e.pots, from, to)
			return nil
		})
	}
	if e.world.Matrix == nil {
		pass(e.world.fillPots)
	}
	pass(e.world.recount)
}

// Current returns the strategies, until the next step.
func (e *Engine) Current() []uint8 { return e.world.Strategy }

// Previous returns the strategies before the latest step, until the next one.
func (e *Engine) Previous() []uint8 { return e.previous }

// Counts returns how many nodes hold each strategy, until the next step.
func (e *Engine) Counts() []int64 { return e.counts }

// Step works out the given step, counted from 0. If it fails, the current
// strategies are untouched and the previous ones are spoilt.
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
	if e.flips != 0 || e.process.Mutation != 0 || e.process.Rule.Kind == Outside {
		return false
	}
	nodes := uint32(len(e.previous))
	for range nodes {
		if !e.process.Rule.settled(&e.world, e.witness) {
			return false
		}
		e.witness++
		if e.witness == nodes {
			e.witness = 0
		}
	}
	return true
}

// mutant returns the strategy that chance gives an update in place of the rule's, if any.
func (e *Engine) mutant(update uint64) (uint8, bool) {
	if e.process.Mutation == 0 || uint64(e.dice.mutations.at(2*update)>>1) >= e.process.Mutation {
		return 0, false
	}
	s, _ := e.dice.mutations.at(2*update + 1).pick(len(e.counts))
	return uint8(s), true
}

// next returns the strategy that an update gives a node.
func (e *Engine) next(i uint32, update uint64, t ticket, stream *random.Stream) (uint8, error) {
	if s, ok := e.mutant(update); ok {
		return s, nil
	}
	rule := &e.process.Rule
	if rule.Kind != Outside {
		return rule.decide(&e.world, i, t), nil
	}
	*stream = e.dice.stream(update)
	s := e.process.Outside(&e.world, i, stream)
	if int(s) >= len(e.counts) {
		return 0, fmt.Errorf("the rule chose strategy %d, but the game has only 0 to %d", s, len(e.counts)-1)
	}
	return s, nil
}

// beforeMutation returns how many of these updates come before the first that is a mutation.
func (e *Engine) beforeMutation(first, updates uint64) uint64 {
	if rate := e.process.Mutation; rate != 0 {
		for k, r := uint64(0), e.dice.mutations.skip(2*first); k < updates; k, r = k+1, r.skip(2) {
			if uint64(r.first()>>1) < rate {
				return k
			}
		}
	}
	return updates
}

// fast reports whether the rule has loops of its own.
func (e *Engine) fast() bool {
	return !e.process.Plain && e.process.Rule.Kind != Outside && e.process.Rule.Kind != BirthDeath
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
	if e.births.levels != nil {
		e.births.reweighAround(w, i, w.Matrix == nil)
	}
}

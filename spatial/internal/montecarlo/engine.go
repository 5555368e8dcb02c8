// Package montecarlo steps every model that has no bit-sliced kernel, at a byte
// a node. docs/rules.md defines the rules and explains the fast paths.
package montecarlo

import (
	"context"
	"fmt"

	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/network"
)

// stint is how many updates pass between looks at the context, and make one thread's task.
const stint = 1 << 14

// A Process is everything but the start and the seed that decides a run, and how to compute it.
type Process struct {
	Payoffs  *Payoffs
	Rule     Rule
	Outside  func(w *World, node uint32, draws *random.Stream) uint8 // the rule of kind Outside
	Ties     Ties
	Async    bool
	Mutation uint64 // the probability, times 2^63
	Plain    bool   // take no fast path
	Threads  int
}

// An Engine runs a process.
type Engine struct {
	process  Process
	world    World
	dice     dice
	previous []uint8
	counts   []int64
	flips    int64 // in the latest step
	births   births
	stream   random.Stream // lent to an outside rule
	witness  uint32        // the node that last showed that the world could change
}

// New returns an engine whose start the caller must give to [Engine.Reset].
func New(p Process) *Engine {
	nodes := p.Payoffs.Net.Nodes
	e := &Engine{
		process:  p,
		world:    World{Payoffs: p.Payoffs, Ties: p.Ties, Strategy: make([]uint8, nodes)},
		previous: make([]uint8, nodes),
		counts:   make([]int64, p.Payoffs.Strategies),
		births:   births{fitness: p.Rule.fitness(p.Payoffs)},
	}
	if !p.Plain {
		e.world.sums = make([]int64, nodes)
		if p.Rule.Kind == BirthDeath {
			e.births.plant(nodes)
		}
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
	if e.world.sums != nil {
		e.world.recount(0, uint32(len(strategies)))
	}
	if e.births.levels != nil {
		for i := range strategies {
			e.births.reweigh(&e.world, uint32(i))
		}
	}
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
	nodes := uint64(len(e.previous))
	first := uint64(step) * nodes
	if e.flips = 0; !e.process.Async {
		return e.allAtOnce(ctx, first)
	}
	copy(e.previous, e.world.Strategy)
	for done := uint64(0); done < nodes; done += stint {
		err := ctx.Err()
		if err == nil {
			err = e.oneByOne(first+done, min(stint, nodes-done))
		}
		if err != nil {
			e.load(e.previous)
			return err
		}
	}
	return nil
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
		if e.witness++; e.witness == nodes {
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

func (e *Engine) oneByOne(first, updates uint64) error {
	for update := first; update < first+updates; update++ {
		if e.process.Rule.Kind == BirthDeath {
			e.reproduce(update)
			continue
		}
		i, t := e.dice.updates.at(update).pick(len(e.previous))
		s, err := e.next(uint32(i), update, t, &e.stream)
		if err != nil {
			return err
		}
		e.set(uint32(i), s)
	}
	return nil
}

// reproduce is one update of birth-death.
func (e *Engine) reproduce(update uint64) {
	var room network.Room
	draws := e.dice.stream(update)
	parent := e.births.parent(&e.world, &draws)
	if around := e.world.Net.Around(parent, &room); len(around) > 0 {
		s, ok := e.mutant(update)
		if !ok {
			s = e.world.Strategy[parent]
		}
		e.set(around[draws.IntN(len(around))], s)
	}
}

func (e *Engine) set(i uint32, s uint8) {
	w := &e.world
	if w.Strategy[i] == s {
		return
	}
	e.counts[w.Strategy[i]]--
	e.counts[s]++
	e.flips++
	w.set(i, s)
	if e.births.levels != nil {
		reach := 1
		if w.Matrix == nil {
			reach = 2
		}
		e.births.reweighAround(w, i, reach)
	}
}

func (e *Engine) allAtOnce(ctx context.Context, first uint64) error {
	next := e.previous
	err := parallel.Ordered(ctx, e.process.Threads, int64((len(next)+stint-1)/stint), func(_ context.Context, _ int, job int64) (_ struct{}, err error) {
		var stream random.Stream
		for i := uint64(job) * stint; i < min(uint64(job+1)*stint, uint64(len(next))) && err == nil; i++ {
			next[i], err = e.next(uint32(i), first+i, e.dice.updates.at(first+i), &stream)
		}
		return
	}, func(int64, struct{}) error { return nil })
	if err != nil {
		return err
	}
	for i, s := range next {
		next[i] = e.world.Strategy[i]
		e.set(uint32(i), s)
	}
	return nil
}

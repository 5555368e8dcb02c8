package montecarlo

import (
	"bytes"
	"context"

	"github.com/agon/agon/random"
)

// A Fate is how a mutant's line ended.
type Fate int

const (
	Undecided Fate = iota
	Fixed
	Lost
)

// FateCounts holds a number of trials for each Fate.
type FateCounts [3]int64

// An Invasion tries one mutant after another among the same residents.
type Invasion struct {
	engine           *Engine
	resident, mutant uint8
	residents        []uint8
}

// NewInvasion returns an invasion, for one goroutine.
func NewInvasion(p Process, resident, mutant uint8) *Invasion {
	return &Invasion{New(p), resident, mutant, bytes.Repeat([]byte{resident}, p.Payoffs.Net.Nodes)}
}

// Try follows one mutant for at most so many steps.
func (v *Invasion) Try(ctx context.Context, seed random.Seed, most int64) (Fate, error) {
	e, nodes := v.engine, int64(len(v.residents))
	if e.counts[v.resident] != nodes { // most trials end as they began
		e.load(v.residents)
	}
	e.random = newGenerators(seed)
	e.set(uint32(e.random.more.IntN(int(nodes))), v.mutant)
	for step := range most {
		switch err := e.Step(ctx, step); {
		case err != nil:
			return Undecided, err
		case e.counts[v.mutant] == nodes:
			return Fixed, nil
		case e.counts[v.mutant] == 0:
			return Lost, nil
		case e.Frozen():
			return Undecided, nil
		}
	}
	return Undecided, nil
}

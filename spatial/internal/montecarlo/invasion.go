package montecarlo

import (
	"bytes"
	"context"

	"github.com/agon/agon/random"
)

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

// Try follows one mutant for at most so many steps, and returns how many mutants there are in the end.
func (v *Invasion) Try(ctx context.Context, seed random.Seed, most int64) (int64, error) {
	e, nodes := v.engine, int64(len(v.residents))
	if e.counts[v.resident] != nodes { // most trials end as they began
		e.load(v.residents)
	}
	e.random = newGenerators(seed)
	e.set(uint32(e.random.more.IntN(int(nodes))), v.mutant)
	for step := range most {
		if err := e.Step(ctx, step); err != nil {
			return 0, err
		}
		if mutants := e.counts[v.mutant]; mutants == 0 || mutants == nodes || e.Frozen() {
			break
		}
	}
	return e.counts[v.mutant], nil
}

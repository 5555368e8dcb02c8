package montecarlo

import (
	"context"
	"encoding/binary"
	"math/bits"

	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/random"
)

// A tally is what one thread's share of a sync step changes.
type tally struct {
	gains [256]int64 // by strategy
	flips int64
	draws random.Stream // lent to a custom rule
}

// syncStep updates every node at once. Node i's update has the number first + i.
func (e *Engine) syncStep(ctx context.Context, first uint64) error {
	w, next := &e.world, e.previous
	for i := range e.tallies {
		clear(e.tallies[i].gains[:len(e.counts)])
		e.tallies[i].flips = 0
	}
	err := e.forEachChunk(ctx, func(thread int, from, to uint32) error {
		t := &e.tallies[thread]
		if err := e.syncUpdates(next[from:to], from, first+uint64(from), &t.draws); err != nil {
			return err
		}
		t.add(w.Strategy[from:to], next[from:to], len(e.counts))
		return nil
	})
	if err != nil {
		return err
	}
	for i := range e.tallies {
		e.flips += e.tallies[i].flips
		for s := range e.counts {
			e.counts[s] += e.tallies[i].gains[s]
		}
	}
	// To update the payoffs around one change costs several times as much as recounting one node, and takes one thread.
	cost := int64(4 * e.process.Threads)
	if w.Matrix == nil {
		cost *= int64(w.Net.MaxDegree())
	}
	if e.process.Plain || e.flips*cost > int64(len(next)) {
		w.Strategy, e.previous = next, w.Strategy
		e.recount()
		return nil
	}
	eachDifference(w.Strategy, next, func(i int) {
		s := next[i]
		next[i] = w.Strategy[i]
		w.set(uint32(i), s)
	})
	return nil
}

// syncUpdates works out the next strategies of the nodes from i on.
func (e *Engine) syncUpdates(next []uint8, i uint32, first uint64, draws *random.Stream) (err error) {
	switch {
	case !e.fast():
		for k := 0; k < len(next) && err == nil; k++ {
			next[k], err = e.next(i+uint32(k), first+uint64(k), e.random.updates.at(first+uint64(k)), draws)
		}
		return err
	case e.process.Rule.pairwise():
		e.pairsSync(next, i, first)
	default:
		e.neighboursSync(next, i, first)
	}
	for k, end := uint64(0), uint64(len(next)); k < end; k++ {
		k += e.beforeMutation(first+k, end-k)
		if k < end {
			next[k], _ = e.mutant(first + k)
		}
	}
	return nil
}

func (t *tally) add(before, after []uint8, strategies int) {
	if strategies == 2 {
		flips, gain := 0, 0
		for ; len(before) >= 8; before, after = before[8:], after[8:] {
			a, b := binary.LittleEndian.Uint64(before), binary.LittleEndian.Uint64(after)
			flips += bits.OnesCount64(a ^ b)
			gain += bits.OnesCount64(b) - bits.OnesCount64(a)
		}
		t.flips += int64(flips)
		t.gains[0] -= int64(gain)
		t.gains[1] += int64(gain)
	}
	eachDifference(before, after, func(i int) {
		t.gains[before[i]]--
		t.gains[after[i]]++
		t.flips++
	})
}

// eachDifference calls found for each place where a and b differ. found may change that place.
func eachDifference(a, b []uint8, found func(i int)) {
	i := 0
	for ; i+8 <= len(a); i += 8 {
		for differ := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); differ != 0; {
			k := bits.TrailingZeros64(differ) / 8
			found(i + k)
			differ &^= 0xff << (8 * k)
		}
	}
	for ; i < len(a); i++ {
		if a[i] != b[i] {
			found(i)
		}
	}
}

// forEachChunk has the threads work through all nodes, a chunk at a time.
func (e *Engine) forEachChunk(ctx context.Context, work func(thread int, from, to uint32) error) error {
	nodes := len(e.previous)
	do := func(_ context.Context, thread int, job int64) (struct{}, error) {
		return struct{}{}, work(thread, uint32(int(job)*e.chunk), uint32(min(nodes, int(job+1)*e.chunk)))
	}
	jobs := int64((nodes-1)/e.chunk + 1)
	if e.process.Threads > 1 && nodes >= 2*maxChunk {
		return parallel.Ordered(ctx, e.process.Threads, jobs, do, func(int64, struct{}) error { return nil })
	}
	for job := range jobs {
		if err := ctx.Err(); err != nil {
			return err
		}
		if _, err := do(ctx, 0, job); err != nil {
			return err
		}
	}
	return nil
}

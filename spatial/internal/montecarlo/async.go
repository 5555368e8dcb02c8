package montecarlo

import "context"

// asyncStep makes as many updates as there are nodes, numbered from first.
func (e *Engine) asyncStep(ctx context.Context, first uint64) error {
	copy(e.previous, e.world.Strategy)
	nodes := uint64(len(e.previous))
	for done := uint64(0); done < nodes; done += uint64(e.chunk) {
		updates := min(uint64(e.chunk), nodes-done)
		err := ctx.Err()
		if err == nil {
			err = e.asyncUpdates(first+done, updates)
		}
		if err != nil {
			e.load(e.previous)
			return err
		}
	}
	if e.grid != nil {
		e.readGrid()
	}
	return nil
}

// asyncUpdates makes some updates: on a fast path between mutations, if there is one.
func (e *Engine) asyncUpdates(first, updates uint64) error {
	if e.grid != nil {
		e.gridAsync(first, updates)
		return nil
	}
	fast := e.fast()
	for done := uint64(0); done < updates; done++ {
		if fast {
			ordinary := e.beforeMutation(first+done, updates-done)
			if e.process.Rule.pairwise() {
				e.pairsAsync(first+done, ordinary)
			} else {
				e.neighboursAsync(first+done, ordinary)
			}
			done += ordinary
			if done == updates {
				break
			}
		}
		if err := e.update(first + done); err != nil {
			return err
		}
	}
	return nil
}

// update is one async update, as it is defined.
func (e *Engine) update(number uint64) error {
	if e.process.Rule.Kind == BirthDeath {
		e.reproduce(number)
		return nil
	}
	i, t := e.random.updates.at(number).pick(len(e.previous))
	s, err := e.next(uint32(i), number, t, &e.stream)
	if err == nil {
		e.set(uint32(i), s)
	}
	return err
}

// reproduce is one update of birth-death.
func (e *Engine) reproduce(number uint64) {
	w, draws := &e.world, e.random.stream(number)
	parent := e.parents.parent(w, &draws)
	s, mutated := e.mutant(number)
	if !mutated {
		if w.codes != nil && w.book.agrees(w.codes[parent]) {
			return
		}
		s = w.Strategy[parent]
	}
	if around := w.Net.Around(parent); around.Len() > 0 {
		e.set(around.At(draws.IntN(around.Len())), s)
	}
}

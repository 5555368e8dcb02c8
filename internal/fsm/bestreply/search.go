package bestreply

import (
	"context"
	"slices"
)

const (
	// searchStates is the most that the search tries, and the bits in its marks.
	searchStates = 8
	searchSteps  = 30_000_000
)

// A search looks for an optimal machine of at most so many states, by playing
// all of its matches at once and backtracking over each entry that they need.
type search struct {
	*solution
	*draft
	ctx   context.Context
	limit int
	// todo lists the situations that can arise, and marks holds a bit for each.
	todo  []situation
	marks []uint8
	steps int
}

// A situation is a round with the states of both machines.
type situation struct{ round, opponent, own int32 }

// search returns a machine with the fewest states. If it gives up, it returns
// nil and a number of states that an optimal machine has at least.
func (s *solution) search(ctx context.Context, states, steps int) (*draft, int) {
	f := &search{solution: s, ctx: ctx, marks: make([]uint8, s.horizon*s.states), steps: steps + 4*len(s.optimal)}
	for f.limit = 1; f.limit <= states; f.limit++ {
		f.draft = s.newDraft()
		f.reach(situation{0, int32(s.start), f.addState()})
		if f.extend(0) {
			return f.draft, f.limit
		}
		f.forget(0)
		if f.steps <= 0 {
			break
		}
	}
	return nil, f.limit
}

func (f *search) mark(x situation) (*uint8, uint8) {
	return &f.marks[int(x.round)*f.solution.states+int(x.opponent)], 1 << x.own
}

func (f *search) reach(x situation) {
	if marks, bit := f.mark(x); *marks&bit == 0 {
		*marks = *marks | bit
		f.todo = append(f.todo, x)
	}
}

// forget drops the situations from the nth on.
func (f *search) forget(n int) {
	for _, x := range f.todo[n:] {
		marks, bit := f.mark(x)
		*marks &^= bit
	}
	f.todo = f.todo[:n]
}

// extend reports whether the draft can be completed, given that it is optimal in the situations before the ith.
func (f *search) extend(i int) bool {
	for ; i < len(f.todo); i++ {
		f.steps--
		if f.steps <= 0 || f.steps%4096 == 0 && f.ctx.Err() != nil {
			f.steps = 0
			return false
		}
		x := f.todo[i]
		for ownType, weight := range f.ofType {
			if weight.Sign() == 0 {
				continue
			}
			cell, best := int(x.own)*f.draft.types+ownType, f.best(int(x.round), int(x.opponent), ownType)
			action := int(f.draft.actions[cell])
			if action == open {
				return f.tryActions(i, cell, best)
			}
			if !slices.Contains(best, action) {
				return false
			}
			if int(x.round) == f.horizon-1 {
				continue
			}
			settled := f.each(int(x.opponent), ownType, action, func(b branch) bool {
				cell = int(x.own)*f.width + int(b.observation)
				if f.next[cell] != open {
					f.reach(situation{x.round + 1, b.next, f.next[cell]})
				}
				return f.next[cell] != open
			})
			if !settled {
				return f.tryStates(i, cell)
			}
		}
	}
	return true
}

func (f *search) tryActions(i, cell int, actions []int) bool {
	known := len(f.todo)
	for _, action := range actions {
		f.draft.actions[cell] = int32(action)
		if f.extend(i) {
			return true
		}
		f.forget(known)
	}
	f.draft.actions[cell] = open
	return false
}

// tryStates tries each state in use, and one new one, since all new ones are alike.
func (f *search) tryStates(i, cell int) bool {
	known, used := len(f.todo), f.draft.states()
	for state := range min(used+1, f.limit) {
		if state == used {
			f.addState()
		}
		f.next[cell] = int32(state)
		if f.extend(i) {
			return true
		}
		f.forget(known)
	}
	f.next[cell] = open
	f.draft.actions, f.next = f.draft.actions[:used*f.draft.types], f.next[:used*f.width]
	return false
}

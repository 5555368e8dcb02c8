package fsm

import (
	"fmt"
	"slices"
)

// Minimize returns the smallest machine that plays as t does after every
// history of outcomes, including those that only noise can cause. States keep
// their order. Merged states take the name of the start if it is one of them,
// and else of the first. The result looks only at the parts that matter to it.
func (t *Table) Minimize() *Table {
	reached := t.Reachable()
	classes := t.refine(t.byChoices())
	// representative gives, for each class, the state that stands for it.
	representative := map[int32]int{classes[t.Start]: t.Start}
	number := make([]int32, len(t.States))
	var kept []int
	for state, class := range classes {
		if _, ok := representative[class]; !ok && reached[state] {
			representative[class] = state
		}
		if reached[state] && representative[class] == state {
			number[class] = int32(len(kept))
			kept = append(kept, state)
		}
	}
	small := &Table{Side: t.Side, Start: int(number[classes[t.Start]]), Sight: t.Sight}
	mixes := map[int32]int32{}
	for _, state := range kept {
		small.States = append(small.States, t.States[state])
		for _, choice := range t.choicesIn(state) {
			if _, copied := mixes[choice]; choice < 0 && !copied {
				mixes[choice] = ^int32(len(small.Mixes))
				small.Mixes = append(small.Mixes, t.Mixes[^choice])
			}
			if choice < 0 {
				choice = mixes[choice]
			}
			small.Choices = append(small.Choices, choice)
		}
		for _, next := range t.nextFrom(state) {
			small.Next = append(small.Next, number[classes[next]])
		}
	}
	small.Next, small.Sight = narrowSight(small.Next, small.Sight)
	return small
}

func (t *Table) choicesIn(state int) []int32 {
	return t.Choices[state*t.Sight.sizes[OwnType]:][:t.Sight.sizes[OwnType]]
}

func (t *Table) nextFrom(state int) []int32 { return t.Next[state*t.Sight.width:][:t.Sight.width] }

// byChoices groups the states that play alike.
func (t *Table) byChoices() (groups [][]int32) {
	index := map[string]int{}
	var key []byte
	for state := range t.States {
		key = key[:0]
		for _, choice := range t.choicesIn(state) {
			if choice >= 0 {
				key = fmt.Appendln(key, choice)
			} else {
				key = fmt.Appendln(key, t.Mixes[^choice].Probabilities)
			}
		}
		i, ok := index[string(key)]
		if !ok {
			i = len(groups)
			groups = append(groups, nil)
			index[string(key)] = i
		}
		groups[i] = append(groups[i], int32(state))
	}
	return groups
}

// refine splits groups until each observation leads all of a group to one
// group, by Hopcroft's algorithm. It returns each state's group.
func (t *Table) refine(groups [][]int32) []int32 {
	p := &stateBlocks{marked: make([]int32, len(t.States)), blockOf: make([]int32, len(t.States)), place: make([]int32, len(t.States))}
	var todo []int32
	for block, states := range groups {
		from := int32(len(p.order))
		for i, state := range states {
			p.blockOf[state], p.place[state] = int32(block), from+int32(i)
		}
		p.order, todo = append(p.order, states...), append(todo, int32(block))
		p.blocks = append(p.blocks, stateRange{from, int32(len(p.order))})
	}
	incoming := make([][]int32, len(t.States)) // indexes into Next
	for i, next := range t.Next {
		incoming[next] = append(incoming[next], int32(i))
	}
	width := int32(t.Sight.width)
	sources := make([][]int32, width) // by observation
	var observed []int32
	for len(todo) > 0 {
		splitter := p.states(p.blocks[todo[len(todo)-1]])
		todo, observed = todo[:len(todo)-1], observed[:0]
		for _, state := range splitter {
			for _, i := range incoming[state] {
				if len(sources[i%width]) == 0 {
					observed = append(observed, i%width)
				}
				sources[i%width] = append(sources[i%width], i/width)
			}
		}
		for _, o := range observed {
			todo, sources[o] = p.split(sources[o], todo), sources[o][:0]
		}
	}
	return p.blockOf
}

// stateBlocks is a partition that splits in time proportional to the states named.
type stateBlocks struct {
	order          []int32 // the states, each block's together
	blocks         []stateRange
	marked         []int32 // by block: how many at its front are being split off
	blockOf, place []int32 // by state
}

// A stateRange is a run of places in the order of the states.
type stateRange struct{ from, to int32 }

func (p *stateBlocks) states(r stateRange) []int32 { return p.order[r.from:r.to] }

// split parts these states from the rest of their blocks, and appends the new
// blocks to todo. The new one is always the smaller part, so that no state is
// in more than log n of them.
func (p *stateBlocks) split(states, todo []int32) []int32 {
	for _, state := range states {
		b := p.blockOf[state]
		from, to := p.place[state], p.blocks[b].from+p.marked[b]
		p.order[from], p.order[to] = p.order[to], state
		p.place[p.order[from]], p.place[state] = from, to
		p.marked[b]++
	}
	for _, state := range states {
		b := p.blockOf[state]
		whole, cut := p.blocks[b], p.blocks[b].from+p.marked[b]
		p.marked[b] = 0
		if cut == whole.from || cut == whole.to {
			continue
		}
		smaller, larger := stateRange{whole.from, cut}, stateRange{cut, whole.to}
		if cut-whole.from > whole.to-cut {
			smaller, larger = larger, smaller
		}
		fresh := int32(len(p.blocks))
		p.blocks[b] = larger
		p.blocks, todo = append(p.blocks, smaller), append(todo, fresh)
		for _, state := range p.states(smaller) {
			p.blockOf[state] = fresh
		}
	}
	return todo
}

// narrowSight rewrites rows of transitions for the sight that leaves out
// every part on which none of them depends.
func narrowSight(next []int32, wide Sight) ([]int32, Sight) {
	narrow := Sight{sizes: wide.sizes, width: 1}
	first := Pattern{} // the parts that are left out stay at their first value
	for part := Parts - 1; part >= 0; part-- {
		stride, size := wide.strides[part], wide.sizes[part]
		for i := 0; stride > 0 && i < len(next); i++ {
			if next[i] != next[i-i/stride%size*stride] {
				first[part], narrow.strides[part] = Any, narrow.width
				narrow.width *= size
				break
			}
		}
	}
	kept := make([]int32, 0, len(next)/wide.width*narrow.width)
	for row := range slices.Chunk(next, wide.width) {
		wide.Each(first, func(observation int) { kept = append(kept, row[observation]) })
	}
	return kept, narrow
}

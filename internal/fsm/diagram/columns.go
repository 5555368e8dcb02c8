package diagram

import (
	"cmp"
	"slices"
)

// A slot is one place in a column: a state, or an arrow's track.
type slot struct {
	column, index int
	// y is the middle of a state or the line of a track, and the slot reaches
	// this far above and below it.
	y, above, below float64
	width           float64
	// label is a track's text, or that of a state's arrow to itself.
	label []string
	state *State // nil for a track
	links [2][]*link
}

// The sides of a slot, and the ends of a link.
const (
	left = iota
	right
)

// A link is the stretch of an arrow between two neighbouring columns.
type link struct {
	ends [2]*slot
	// ports says how far below each end's y the link meets it.
	ports [2]float64
}

func (l *link) y(end int) float64 { return l.ends[end].y + l.ports[end] }

// A route is an arrow's links from left to right.
type route struct {
	arrow    Arrow
	links    []*link
	backward bool
}

// A layout says where each part of a graph goes.
type layout struct {
	graph   *Graph
	columns [][]*slot
	states  []*slot
	routes  []route
	// edges holds the x of each column's sides.
	edges         [][2]float64
	width, height float64
}

func newLayout(g *Graph) *layout {
	l := &layout{graph: g}
	l.fillColumns()
	l.reduceCrossings()
	l.measure()
	l.placeVertically()
	l.placeHorizontally()
	return l
}

// ranks puts each state as soon after the one that first leads to it as it can
// be without sharing a rank with a neighbour.
func ranks(g *Graph) []int {
	targets, neighbours := make([][]int, len(g.States)), make([][]int, len(g.States))
	for _, a := range g.Arrows {
		targets[a.From] = append(targets[a.From], a.To)
		neighbours[a.From], neighbours[a.To] = append(neighbours[a.From], a.To), append(neighbours[a.To], a.From)
	}
	rank := slices.Repeat([]int{-1}, len(g.States))
	settle := func(state, least int) {
		for slices.ContainsFunc(neighbours[state], func(n int) bool { return rank[n] == least }) {
			least++
		}
		rank[state] = least
	}
	for root := g.Start; root >= 0; root = slices.Index(rank, -1) {
		settle(root, 0)
		for todo := []int{root}; len(todo) > 0; todo = todo[1:] {
			for _, next := range targets[todo[0]] {
				if rank[next] < 0 {
					settle(next, rank[todo[0]]+1)
					todo = append(todo, next)
				}
			}
		}
	}
	return rank
}

func (l *layout) addSlot(column int) *slot {
	s := &slot{column: column, index: len(l.columns[column])}
	l.columns[column] = append(l.columns[column], s)
	return s
}

func (l *layout) fillColumns() {
	rank := ranks(l.graph)
	l.columns = make([][]*slot, 2*slices.Max(rank)+1)
	for i := range l.graph.States {
		l.states = append(l.states, l.addSlot(2*rank[i]))
		l.states[i].state = &l.graph.States[i]
	}
	for _, a := range l.graph.Arrows {
		first, last := l.states[a.From], l.states[a.To]
		if first == last {
			first.label = a.label()
			continue
		}
		// A label is easiest to follow next to the state that its arrow leaves.
		r, labelled := route{arrow: a, backward: first.column > last.column}, first.column+1
		if r.backward {
			first, last, labelled = last, first, first.column-1
		}
		for from := first; from != last; {
			to := last
			if from.column+1 < last.column {
				to = l.addSlot(from.column + 1)
			}
			if to.column == labelled {
				to.label = a.label()
			}
			k := &link{ends: [2]*slot{from, to}}
			from.links[right], to.links[left] = append(from.links[right], k), append(to.links[left], k)
			r.links = append(r.links, k)
			from = to
		}
		l.routes = append(l.routes, r)
	}
}

// reduceCrossings orders each column so that few arrows cross.
func (l *layout) reduceCrossings() {
	const passes = 24
	var best [][]*slot
	fewest := 0
	for pass := range passes {
		side := pass % 2
		for i := range l.columns {
			if side == right {
				i = len(l.columns) - 1 - i
			}
			sortByNeighbours(l.columns[i], side)
		}
		// Swapping on ties, now and then, leads out of a local optimum.
		for range 4 {
			for _, column := range l.columns {
				swapNeighbours(column, pass%4 >= 2)
			}
		}
		if n := l.crossings(); best == nil || n < fewest {
			best, fewest = nil, n
			for _, column := range l.columns {
				best = append(best, slices.Clone(column))
			}
		}
	}
	l.columns = best
	for _, column := range l.columns {
		renumber(column)
	}
}

func renumber(column []*slot) {
	for i, s := range column {
		s.index = i
	}
}

// sortByNeighbours sorts slots by the mean place of those that they link to on one side.
func sortByNeighbours(column []*slot, side int) {
	means := make([]float64, len(column))
	for i, s := range column {
		if len(s.links[side]) == 0 {
			means[i] = means[max(0, i-1)]
			continue
		}
		for _, k := range s.links[side] {
			means[i] += float64(k.ends[side].index)
		}
		means[i] /= float64(len(s.links[side]))
	}
	slices.SortStableFunc(column, func(a, b *slot) int { return cmp.Compare(means[a.index], means[b.index]) })
	renumber(column)
}

func swapNeighbours(column []*slot, onTies bool) {
	for i := 1; i < len(column); i++ {
		a, b := column[i-1], column[i]
		now, swapped := crossed(a, b, left)+crossed(a, b, right), crossed(b, a, left)+crossed(b, a, right)
		if swapped < now || onTies && now > 0 && swapped == now {
			column[i-1], column[i] = b, a
			a.index, b.index = i, i-1
		}
	}
}

// crossed counts the crossings among two slots' links on one side.
func crossed(upper, lower *slot, side int) (n int) {
	for _, a := range upper.links[side] {
		for _, b := range lower.links[side] {
			if a.ends[side].index > b.ends[side].index {
				n++
			}
		}
	}
	return n
}

func (l *layout) crossings() (n int) {
	for _, column := range l.columns {
		for i, upper := range column {
			for _, lower := range column[i+1:] {
				n += crossed(upper, lower, right)
			}
		}
	}
	return n
}

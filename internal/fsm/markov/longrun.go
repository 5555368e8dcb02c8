package markov

import (
	"container/heap"
	"context"
	"math"
	"slices"

	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
)

// LongRun returns the limit of the expected payoffs a round, by role. progress,
// if not nil, hears of each state that is dealt with.
//
// It removes states one by one, and passes each one's rewards, time and exits
// to those that lead to it. What remains is one state for each closed class,
// holding the reward and time of a cycle through it. So periodic chains and
// those with several possible fates need no special case.
func (m *Model) LongRun(ctx context.Context, row, column *fsm.Table, progress func(states int64)) (means [2]float64, err error) {
	c, err := m.explore(ctx, row, column, math.MaxInt)
	if err != nil {
		return means, err
	}
	g := newGraph(c)
	for g.Len() > 0 {
		if ctx.Err() != nil {
			return means, ctx.Err()
		}
		next := heap.Pop(g).(candidate)
		if cost := g.cost(next.state); cost > next.cost {
			heap.Push(g, candidate{next.state, cost})
			continue
		}
		g.remove(next.state)
		if g.size > maxEdges {
			return means, input.Errorf("the long run of these machines needs more than the limit of %d transitions; give a number of --rounds", maxEdges)
		}
		if progress != nil {
			progress(1)
		}
	}
	for _, e := range g.nodes[len(g.nodes)-1].out {
		end := g.nodes[e.to]
		means[0], means[1] = means[0]+float64(e.p*(end.reward[0]/end.time)), means[1]+float64(e.p*(end.reward[1]/end.time))
	}
	if g.underflow || math.IsNaN(means[0]+means[1]) {
		return means, input.Errorf("the long run of these machines turns on events too rare to compute; give a number of --rounds")
	}
	return means, nil
}

// A node is a state. Its edges to itself are left implicit, as what the others lack of 1.
type node struct {
	out []edge
	// in lists those that lead here, and some that have been removed.
	in           []int32
	predecessors int
	reward       [2]float64
	time         float64
}

// A graph is a chain, and last a node that leads to its start. It is also a
// heap of states to remove, cheapest first, which keeps the edges few.
type graph struct {
	nodes     []node
	queue     []candidate
	size      int
	scratch   []edge
	underflow bool
}

// A candidate is a state, with the cost of removing it when it was queued.
type candidate struct {
	state int32
	cost  int64
}

func (g *graph) Len() int           { return len(g.queue) }
func (g *graph) Less(i, j int) bool { return g.queue[i].cost < g.queue[j].cost }
func (g *graph) Swap(i, j int)      { g.queue[i], g.queue[j] = g.queue[j], g.queue[i] }
func (g *graph) Push(c any)         { g.queue = append(g.queue, c.(candidate)) }
func (g *graph) Pop() (c any) {
	c, g.queue = g.queue[len(g.queue)-1], g.queue[:len(g.queue)-1]
	return c
}

func newGraph(c *chain) *graph {
	g := &graph{nodes: make([]node, len(c.edges)+1), size: c.size}
	for i, edges := range append(c.edges, []edge{{0, 1}}) {
		g.nodes[i].out = slices.DeleteFunc(edges, func(e edge) bool { return int(e.to) == i })
		for _, e := range g.nodes[i].out {
			g.link(int32(i), e.to)
		}
	}
	for i, reward := range c.rewards {
		g.nodes[i].reward, g.nodes[i].time = reward, 1
		g.queue = append(g.queue, candidate{int32(i), g.cost(int32(i))})
	}
	heap.Init(g)
	return g
}

func (g *graph) link(from, to int32) {
	g.nodes[to].in = append(g.nodes[to].in, from)
	g.nodes[to].predecessors++
}

func (g *graph) cost(state int32) int64 {
	return int64(g.nodes[state].predecessors) * int64(len(g.nodes[state].out))
}

// remove takes a state out of the graph, unless there is no way out of it.
func (g *graph) remove(state int32) {
	gone, leaving := g.nodes[state], 0.0
	if len(gone.out) == 0 {
		return
	}
	for _, e := range gone.out {
		leaving += e.p
		g.nodes[e.to].predecessors--
	}
	g.underflow = g.underflow || leaving < 1e-290
	for _, from := range gone.in {
		n := &g.nodes[from]
		at, found := slices.BinarySearchFunc(n.out, state, func(e edge, to int32) int { return int(e.to - to) })
		if !found {
			continue
		}
		visits := n.out[at].p / leaving
		n.reward[0] += float64(visits * gone.reward[0])
		n.reward[1] += float64(visits * gone.reward[1])
		n.time += float64(visits * gone.time)
		g.size -= len(n.out)
		merged, old := g.scratch[:0], slices.Delete(n.out, at, at+1)
		for _, e := range gone.out {
			for len(old) > 0 && old[0].to < e.to {
				merged, old = append(merged, old[0]), old[1:]
			}
			switch p := float64(visits * e.p); {
			case e.to == from:
			case len(old) > 0 && old[0].to == e.to:
				merged, old = append(merged, edge{e.to, old[0].p + p}), old[1:]
			default:
				merged = append(merged, edge{e.to, p})
				g.link(from, e.to)
			}
		}
		g.scratch = append(merged, old...)
		n.out = append(n.out[:0], g.scratch...)
		g.size += len(n.out)
	}
	g.size -= len(gone.out)
	g.nodes[state] = node{}
}

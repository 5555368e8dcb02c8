package network

import (
	"context"
	"math/bits"
	"slices"

	"github.com/agon/agon/random"
)

// Ring joins each node to the degree/2 nearest on either side.
func Ring(nodes, degree int) []Edge {
	edges := make([]Edge, 0, nodes*degree/2)
	for reach := 1; reach <= degree/2; reach++ {
		for i := range nodes {
			edges = append(edges, Edge{uint32(i), uint32((i + reach) % nodes)})
		}
	}
	return edges
}

// SmallWorld follows Watts and Strogatz (1998): each edge of a ring, with the
// given probability, trades its far end for any node that is not yet a neighbour.
func SmallWorld(ctx context.Context, nodes, degree int, rewire float64, draws *random.Stream) ([]Edge, error) {
	edges := Ring(nodes, degree)
	set, err := newEdgeSet(ctx, edges)
	if err != nil {
		return nil, err
	}
	degrees := slices.Repeat([]int32{int32(degree)}, nodes)
	for k, e := range edges {
		if err := checkContext(ctx, k); err != nil {
			return nil, err
		}
		if draws.Float64() >= rewire || int(degrees[e[0]]) == nodes-1 {
			continue
		}
		moved := e
		for moved[0] == moved[1] || set.has(moved) {
			moved[1] = uint32(draws.IntN(nodes))
		}
		set.remove(e)
		set.add(moved)
		degrees[e[1]]--
		degrees[moved[1]]++
		edges[k] = moved
	}
	return edges, nil
}

// ScaleFree follows Barabási and Albert (1999). The first degree/2 + 1 nodes are
// all joined. Each later one joins degree/2 of those before it, chosen in proportion to their degrees.
func ScaleFree(ctx context.Context, nodes, degree int, draws *random.Stream) ([]Edge, error) {
	links := degree / 2
	edges := make([]Edge, 0, nodes*links)
	for i := range uint32(links + 1) {
		for j := range i {
			edges = append(edges, Edge{j, i})
		}
	}
	chosenBy := make([]uint32, nodes)
	for i, turn := uint32(links+1), 0; int(i) < nodes; i++ {
		for before := len(edges); len(edges) < before+links; turn++ {
			if err := checkContext(ctx, turn); err != nil {
				return nil, err
			}
			end := draws.IntN(2 * before)
			if j := edges[end/2][end%2]; chosenBy[j] != i {
				chosenBy[j] = i
				edges = append(edges, Edge{j, i})
			}
		}
	}
	return edges, nil
}

// Regular gives every node the same degree. It pairs the ends of edges at
// random, and repairs each loop or repeat by trading ends with another edge.
func Regular(ctx context.Context, nodes, degree int, draws *random.Stream) ([]Edge, error) {
	if 2*degree >= nodes { // too dense to repair: draw the edges that are missing
		missing, err := Regular(ctx, nodes, nodes-1-degree, draws)
		if err != nil {
			return nil, err
		}
		return complement(ctx, nodes, missing)
	}
	edges := make([]Edge, nodes*degree/2)
	for {
		for end := range 2 * len(edges) {
			if err := checkContext(ctx, end); err != nil {
				return nil, err
			}
			other := draws.IntN(end + 1)
			edges[end/2][end%2] = edges[other/2][other%2]
			edges[other/2][other%2] = uint32(end / degree)
		}
		if mended, err := repair(ctx, edges, draws); mended || err != nil {
			return edges, err
		}
	}
}

// repair removes loops and repeats. It reports false if it gets stuck, as it can in a graph of a few nodes.
func repair(ctx context.Context, edges []Edge, draws *random.Stream) (bool, error) {
	const maxTries = 1000
	set := emptyEdgeSet(len(edges))
	fits := func(e Edge) bool { return e[0] != e[1] && !set.has(e) }
	good := 0 // the edges before this one are in the set
	for k, e := range edges {
		if err := checkContext(ctx, k); err != nil {
			return false, err
		}
		if fits(e) {
			set.add(e)
			edges[k], edges[good] = edges[good], e
			good++
		}
	}
	for tries := 0; good < len(edges); tries++ {
		if err := ctx.Err(); err != nil || good == 0 || tries == maxTries {
			return false, err
		}
		end := draws.IntN(2 * good)
		bad, other := edges[good], edges[end/2]
		a, b := Edge{bad[0], other[end%2]}, Edge{bad[1], other[1-end%2]}
		if fits(a) && fits(b) && a.key() != b.key() {
			set.remove(other)
			set.add(a)
			set.add(b)
			edges[end/2], edges[good] = a, b
			good, tries = good+1, 0
		}
	}
	return true, nil
}

func complement(ctx context.Context, nodes int, missing []Edge) ([]Edge, error) {
	set, err := newEdgeSet(ctx, missing)
	if err != nil {
		return nil, err
	}
	edges := make([]Edge, 0, nodes*(nodes-1)/2-len(missing))
	for i := range uint32(nodes) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for j := range i {
			if e := (Edge{j, i}); !set.has(e) {
				edges = append(edges, e)
			}
		}
	}
	return edges, nil
}

// key is the same for both directions, and is 0 only for a loop.
func (e Edge) key() uint64 { return uint64(min(e[0], e[1]))<<32 | uint64(max(e[0], e[1])) }

// An edgeSet is a hash table with linear probing, in half the memory of a map.
type edgeSet []uint64

func emptyEdgeSet(room int) edgeSet { return make(edgeSet, room+room/2+2) }

func newEdgeSet(ctx context.Context, edges []Edge) (edgeSet, error) {
	set := emptyEdgeSet(len(edges))
	for k, e := range edges {
		if err := checkContext(ctx, k); err != nil {
			return nil, err
		}
		set.add(e)
	}
	return set, nil
}

// slot returns where the key is, or where it would go.
func (s edgeSet) slot(key uint64) int {
	hi, lo := bits.Mul64(key, 0x9e3779b97f4a7c15)
	home, _ := bits.Mul64((hi^lo)*0xbf58476d1ce4e5b9, uint64(len(s)))
	i := int(home)
	for s[i] != 0 && s[i] != key {
		i = s.after(i)
	}
	return i
}

func (s edgeSet) after(i int) int {
	i++
	if i < len(s) {
		return i
	}
	return 0
}

func (s edgeSet) has(e Edge) bool { return s[s.slot(e.key())] != 0 }
func (s edgeSet) add(e Edge)      { s[s.slot(e.key())] = e.key() }

func (s edgeSet) remove(e Edge) {
	i := s.slot(e.key())
	s[i] = 0
	for i = s.after(i); s[i] != 0; i = s.after(i) { // the keys that had to pass it
		key := s[i]
		s[i] = 0
		s[s.slot(key)] = key
	}
}

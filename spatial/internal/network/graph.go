package network

import (
	"context"
	"slices"
)

// An Edge joins two nodes.
type Edge [2]uint32

// heedEvery is how many turns of a loop pass between looks at the context.
const heedEvery = 1 << 16

func heed(ctx context.Context, turn int) error {
	if turn%heedEvery != 0 {
		return nil
	}
	return ctx.Err()
}

// Graph returns the network with these edges, less loops and repeats. Each
// node's neighbours are in rising order, so the order of the edges does not matter.
func Graph(ctx context.Context, nodes int, edges []Edge) (*Network, error) {
	first := make([]uint32, nodes+1)
	for k, e := range edges {
		if err := heed(ctx, k); err != nil {
			return nil, err
		}
		if e[0] != e[1] {
			first[e[0]]++
			first[e[1]]++
		}
	}
	for i := range nodes {
		first[i+1] += first[i]
	}
	to := make([]uint32, first[nodes])
	for k, e := range slices.Backward(edges) {
		if err := heed(ctx, k); err != nil {
			return nil, err
		}
		if a, b := e[0], e[1]; a != b {
			first[a]--
			first[b]--
			to[first[a]], to[first[b]] = b, a
		}
	}
	kept, occurs := 0, make([]bool, nodes)
	for i := range nodes {
		if err := heed(ctx, i); err != nil {
			return nil, err
		}
		around := to[first[i]:first[i+1]]
		slices.Sort(around)
		degree := copy(to[kept:], slices.Compact(around))
		first[i], occurs[degree] = uint32(kept), true
		kept += degree
	}
	first[nodes] = uint32(kept)
	n := &Network{Nodes: nodes, First: first, To: to[:kept]}
	for degree, found := range occurs {
		if found {
			n.Degrees = append(n.Degrees, degree)
		}
	}
	return n, nil
}

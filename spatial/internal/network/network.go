// Package network says who neighbours whom, on lattices and in graphs.
package network

import (
	"context"
	"iter"
	"math"
	"slices"
)

// listedCells is the size up to which a lattice lists its neighbours as a graph
// does. In a small one, too many cells are on a side for branches to be predicted.
const listedCells = 1 << 10

// A Shift leads from a cell to one of its neighbours.
type Shift struct{ X, Y int }

// A Network is a lattice or a graph, and never changes. Its nodes are numbered
// from 0, in reading order on a lattice. Being neighbours is mutual. On a torus
// with a side of 1 or 2, a cell may have itself, or another twice, as a neighbour.
type Network struct {
	Nodes   int
	Degrees []int // those that occur, in rising order

	// The neighbours of node i are To[First[i]:First[i+1]]. Both are nil for a large lattice.
	First, To []uint32

	// The rest describes a lattice.
	Width  int
	Shifts []Shift
	steps  [16][]uint32 // what leads to a cell's neighbours, by the sides that it is on

	// A cell's number times perColumn is its column as a fraction of 2^64, which saves a division.
	perColumn, firstColumn, lastColumn, lastRow uint64
}

// The sides of a lattice.
const (
	left = 1 << iota
	right
	top
	bottom
)

// Lattice returns the network in which each cell's neighbours lie at the shifts, of at most one cell each way.
func Lattice(width, height int, shifts []Shift, wrap bool) *Network {
	n := &Network{Nodes: width * height, Width: width, Shifts: shifts, perColumn: math.MaxUint64/uint64(width) + 1}
	n.firstColumn, n.lastColumn, n.lastRow = n.perColumn-1, uint64(width-1)*n.perColumn, uint64((height-1)*width)
	for _, y := range []int{0, height / 2, height - 1} {
		for _, x := range []int{0, width / 2, width - 1} {
			var steps []uint32
			for _, s := range shifts {
				if u, v := (x+s.X+width)%width, (y+s.Y+height)%height; wrap || u == x+s.X && v == y+s.Y {
					steps = append(steps, uint32((v-y)*width+u-x))
				}
			}
			n.steps[n.sides(uint32(y*width+x))] = steps
			n.Degrees = append(n.Degrees, len(steps))
		}
	}
	slices.Sort(n.Degrees)
	n.Degrees = slices.Compact(n.Degrees)
	if n.Nodes <= listedCells {
		first, to := make([]uint32, n.Nodes+1), make([]uint32, 0, n.Nodes*len(shifts))
		for i := range uint32(n.Nodes) {
			to = slices.AppendSeq(to, n.Around(i).All())
			first[i+1] = uint32(len(to))
		}
		n.First, n.To = first, to
	}
	return n
}

// sides returns those that a cell of a lattice is on.
func (n *Network) sides(i uint32) (sides uint) {
	column := uint64(i) * n.perColumn
	if column <= n.firstColumn {
		sides = left
	}
	if column >= n.lastColumn {
		sides |= right
	}
	if int(i) < n.Width {
		sides |= top
	}
	if uint64(i) >= n.lastRow {
		sides |= bottom
	}
	return sides
}

// OnSide reports whether a cell of a lattice is in its first or last row or column.
func (n *Network) OnSide(i uint32) bool { return n.sides(i) != 0 }

// InnerSteps returns what leads to the neighbours of a cell on no side, or nil
// unless the network is a large lattice that has such cells.
func (n *Network) InnerSteps() []uint32 {
	if n.First != nil {
		return nil
	}
	return n.steps[0]
}

// MaxDegree returns the most neighbours that a node has.
func (n *Network) MaxDegree() int { return n.Degrees[len(n.Degrees)-1] }

// Regular reports whether all nodes have the same degree.
func (n *Network) Regular() bool { return len(n.Degrees) == 1 }

// Degree returns the number of a node's neighbours.
func (n *Network) Degree(i uint32) int { return n.Around(i).Len() }

// Around returns a node's neighbours. It is only just short enough to be inlined.
func (n *Network) Around(i uint32) Nodes {
	if n.First != nil {
		return Nodes{0, n.To[n.First[i]:n.First[i+1]]}
	}
	return Nodes{i, n.steps[n.sides(i)]}
}

// Nodes is a list of nodes, as steps from an origin, so that cells can share one.
type Nodes struct {
	origin uint32
	steps  []uint32
}

// Len returns the number of nodes.
func (n Nodes) Len() int { return len(n.steps) }

// At returns one of the nodes.
func (n Nodes) At(d int) uint32 { return n.origin + n.steps[d] }

// All yields the nodes in order.
func (n Nodes) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for _, step := range n.steps {
			if !yield(n.origin + step) {
				return
			}
		}
	}
}

// An Edge joins two nodes.
type Edge [2]uint32

// checkContext returns the context's error on one turn of a loop in 65536, and nil on the others.
func checkContext(ctx context.Context, turn int) error {
	if turn%(1<<16) != 0 {
		return nil
	}
	return ctx.Err()
}

// Graph returns the network with these edges, less loops and repeats. Each
// node's neighbours are in rising order, so the order of the edges does not matter.
func Graph(ctx context.Context, nodes int, edges []Edge) (*Network, error) {
	first := make([]uint32, nodes+1)
	for k, e := range edges {
		if err := checkContext(ctx, k); err != nil {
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
		if err := checkContext(ctx, k); err != nil {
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
		if err := checkContext(ctx, i); err != nil {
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

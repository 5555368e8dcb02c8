// Package network says who neighbours whom, on lattices and in graphs.
package network

import (
	"math"
	"slices"
)

// listedCells is the size up to which a lattice lists its neighbours as a graph
// does. In a small one, too many cells are at an edge for arithmetic to pay.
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

	// The rest describes a lattice. A graph has no Shifts.
	Width, Height int
	Wrap          bool
	Shifts        []Shift
	Offsets       [8]uint32 // what each shift adds to the number of an inner cell

	perColumn, innerColumns, innerRows uint64 // for Inner
}

// Room is where [Network.Around] may put its answer.
type Room [8]uint32

// Lattice returns the network in which each cell's neighbours lie at the shifts, of at most one cell each way.
func Lattice(width, height int, shifts []Shift, wrap bool) *Network {
	n := &Network{Nodes: width * height, Width: width, Height: height, Wrap: wrap, Shifts: shifts}
	for d, s := range shifts {
		n.Offsets[d] = uint32(s.Y*width + s.X)
	}
	if width > 2 && height > 2 {
		n.perColumn = math.MaxUint64/uint64(width) + 1
		n.innerColumns, n.innerRows = uint64(width-2)*n.perColumn, uint64((height-2)*width)
	}
	var room Room
	for _, y := range []int{0, height / 2, height - 1} {
		for _, x := range []int{0, width / 2, width - 1} {
			n.Degrees = append(n.Degrees, len(n.shifted(uint32(y*width+x), &room)))
		}
	}
	slices.Sort(n.Degrees)
	n.Degrees = slices.Compact(n.Degrees)
	if n.Nodes <= listedCells {
		first, to := make([]uint32, n.Nodes+1), make([]uint32, 0, n.Nodes*len(shifts))
		for i := range uint32(n.Nodes) {
			to = append(to, n.shifted(i, &room)...)
			first[i+1] = uint32(len(to))
		}
		n.First, n.To = first, to
	}
	return n
}

// MaxDegree returns the most neighbours that a node has.
func (n *Network) MaxDegree() int { return n.Degrees[len(n.Degrees)-1] }

// Regular reports whether all nodes have the same degree.
func (n *Network) Regular() bool { return len(n.Degrees) == 1 }

// Inner reports whether i is a cell of a lattice that touches no edge. Its
// product with perColumn is its column as a fraction of 2^64, which saves a division.
func (n *Network) Inner(i uint32) bool {
	return (uint64(i)-1)*n.perColumn < n.innerColumns && uint64(i)-uint64(n.Width) < n.innerRows
}

// Around returns a node's neighbours, which the caller must not change.
func (n *Network) Around(i uint32, room *Room) []uint32 {
	if n.First != nil {
		return n.To[n.First[i]:n.First[i+1]]
	}
	return n.shifted(i, room)
}

func (n *Network) shifted(i uint32, room *Room) []uint32 {
	if n.Inner(i) {
		o := &n.Offsets
		room[0], room[1], room[2], room[3] = i+o[0], i+o[1], i+o[2], i+o[3]
		room[4], room[5], room[6], room[7] = i+o[4], i+o[5], i+o[6], i+o[7]
		return room[:len(n.Shifts)]
	}
	around := room[:0]
	column, row := int(i%uint32(n.Width)), int(i/uint32(n.Width))
	for _, s := range n.Shifts {
		x, outX := wrapped(column+s.X, n.Width)
		y, outY := wrapped(row+s.Y, n.Height)
		if n.Wrap || !outX && !outY {
			around = append(around, uint32(y*n.Width+x))
		}
	}
	return around
}

func wrapped(x, size int) (_ int, outside bool) {
	switch x {
	case -1:
		return size - 1, true
	case size:
		return 0, true
	}
	return x, false
}

// Degree returns the number of a node's neighbours.
func (n *Network) Degree(i uint32) int {
	switch {
	case n.First != nil:
		return int(n.First[i+1] - n.First[i])
	case n.Wrap || n.Inner(i):
		return len(n.Shifts)
	}
	var room Room
	return len(n.shifted(i, &room))
}

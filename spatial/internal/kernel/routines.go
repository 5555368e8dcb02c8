package kernel

import (
	"unsafe"

	"github.com/agon/agon/spatial/internal/shape"
)

//go:generate go run ../gen

// Routines is the inner loops for one instruction set. portable.go and cross.go
// say what each does; the assembly is generated to do the same to wider vectors.
type Routines struct {
	shape        shape.Shape
	moore, cross blockRoutines
	grade        func(planes, cells []uint64, stride int, grades []grade)
	keep         func(b *brick)
	store        func(b *brick, to []uint64, stride int)
	mask         func(words []uint64, n, step int, mask *vector)
	move         func(m *move, to, from, other []uint64, n, step int)
}

// A blockRoutines value holds the routines that depend on the shape of a block.
type blockRoutines struct {
	count      func(b *brick)
	countUsual func(b *brick) // may leave out the planes that are not shape.Usual
	outright   func(b *brick, clauses []clause)
	guarded    func(b *brick, clauses []clause)
	ordered    func(b *brick, clauses []clause)
	settle     func(b *brick, clauses []clause) // outright, then store to next
}

// crossRoutines makes three routines do for all: a cross has so few planes and
// clauses that the short cuts gain little.
func crossRoutines(count func(*brick), guarded, ordered func(*brick, []clause), store func(*brick, []uint64, int)) blockRoutines {
	return blockRoutines{count, count, guarded, guarded, ordered, settleInTwoPasses(guarded, store)}
}

// A vector has one bit for each tile. Only the first Lanes words count.
type vector [8]uint64

// A brick is the unit of work: two columns of Depth cells in every tile, and one
// worker's scratch space. Offsets and strides are in words.
type brick struct {
	cells       []uint64 // the lattice being read
	next        []uint64 // the lattice being written
	at          int      // the brick's top left cell
	stride      int      // from one column of cells to the next
	scratch     []uint64 // laid out as shape.Shape says
	left, right int      // the planes of columns -1 and 0, and of columns 1 and 2
	gathered    bool     // whether settle may find winners from other clauses
	cooperators int      // stored so far, less those still in the tally
	_           [64]byte // keeps other workers off this cache line
}

// aligned returns n words that start on a cache line.
func aligned(n int) []uint64 {
	words := make([]uint64, n+8)
	skip := int(-uintptr(unsafe.Pointer(&words[0])) % 64 / 8)
	return words[skip : skip+n]
}

// settleInTwoPasses makes a settle routine where there are too few registers for a better one.
func settleInTwoPasses(outright func(*brick, []clause), store func(*brick, []uint64, int)) func(*brick, []clause) {
	return func(b *brick, clauses []clause) {
		outright(b, clauses)
		store(b, b.next[b.at:], b.stride)
	}
}

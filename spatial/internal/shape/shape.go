// Package shape lays out the scratch space of the bit-sliced kernel, for the
// kernel and for the generator of its assembly.
package shape

import "math/bits"

// A Shape gives the size of the brick that a kernel works on. Depth is as great
// as lets the scratch space stay in a first-level cache of 32 KiB.
type Shape struct {
	Lanes int // 64-bit words in a vector
	Depth int // rows in a brick
}

// PortableDepth is a constant so that the compiler can drop bounds checks.
const PortableDepth = 32

// Portable is the shape of the kernel in Go.
func Portable() Shape { return Shape{Lanes: 1, Depth: PortableDepth} }

// AVX2 is the shape of the 256-bit kernel.
func AVX2() Shape { return Shape{Lanes: 4, Depth: 16} }

// AVX512 is the shape of the 512-bit kernel.
func AVX512() Shape { return Shape{Lanes: 8, Depth: 8} }

// Planes is the number of counted planes in a column. Plane n, from 1, marks the
// cells with at least n cooperators in their block.
const Planes = 9

// Graded returns the number of the graded plane i, from 0. Planes are kept in
// banks, each with Planes for one column and then as many for the next. The
// first bank is counted, and the rest are graded from it.
func Graded(i int) int { return 1 + (1+i/Planes)*2*Planes + i%Planes }

// Banks returns the number of banks when that many planes are graded.
func Banks(graded int) int { return 1 + (graded+Planes-1)/Planes }

// Usual reports whether a plane is among the six that serve 9/5 < b < 2, the
// chaotic range in which the model is mostly run. Storing planes is the dearest
// part of counting, so the vector kernels can leave the others out.
func Usual(plane int) bool { return plane != 1 && plane != 7 && plane != 9 }

// Spills is the number of vectors that the assembly may put aside.
const Spills = 8

// Plane returns the words in a plane: a brick's column and a cell at each end.
func (s Shape) Plane() int { return (s.Depth + 2) * s.Lanes }

// Column returns the words that a column has in a bank.
func (s Shape) Column() int { return Planes * s.Plane() }

// Bank returns the words in a bank.
func (s Shape) Bank() int { return 2 * s.Column() }

// Digits returns the number of vectors in the tally, which counts each tile's
// cooperators in binary. A brick carries at most one into the top digit.
func (s Shape) Digits() int { return bits.Len(uint(2 * s.Depth)) }

// Won is where the brick's new cooperators gather, column by column. It and
// the methods below are offsets into the scratch space, in words.
func (s Shape) Won() int { return 0 }

// Tally is the lowest digit of the tally.
func (s Shape) Tally() int { return s.Won() + 2*s.Depth*s.Lanes }

// Spill is room for vectors that do not fit in registers.
func (s Shape) Spill() int { return s.Tally() + s.Digits()*s.Lanes }

// Ring is the planes of four columns: the banks of two, then those of the other two.
func (s Shape) Ring() int { return s.Spill() + Spills*s.Lanes }

// Size is the end.
func (s Shape) Size(banks int) int { return s.Ring() + 2*banks*s.Bank() }

// Package kernel steps a lattice under the rule of Nowak and May, for any 2 x 2
// game, in two ways that give the same result: literal loops, and a bit-sliced
// kernel that docs/contributors/kernels.md explains.
//
// Throughout, a set bit is a cooperator, and a cell's block is the cell and its
// neighbours.
package kernel

import (
	"context"
	"math/big"

	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/bitmap"
)

// Ties says who is copied when a block's best cells disagree. Its values are those of spatial.Ties.
type Ties int

const (
	First Ties = iota
	Stay
	Random
)

// A Rule is everything but the start that decides a run.
type Rule struct {
	// Payoffs is indexed by a cell's own strategy and then by the other's, with 0
	// for cooperating. It is read only while an engine is being made.
	Payoffs    [2][2]*big.Rat
	VonNeumann bool // four neighbours instead of eight
	NoSelf     bool // a cell does not play itself, though it may still be the best in its block
	Wrap       bool
	Ties       Ties
	Draws      random.Stream // one draw for each cell of each step, used or not
}

// An Engine holds two lattices: the current one, and the one before it, which
// the next step overwrites.
type Engine interface {
	// Step works out the given step, counted from 0, and returns its number of
	// cooperators. If it fails, the current lattice is untouched and the
	// previous one is spoiled.
	Step(ctx context.Context, step int64) (int64, error)
	// Stop ends any goroutines that Step started.
	Stop()
	Current() Cells
	Previous() Cells
	// Changes counts the cells that the latest step changed. It means nothing
	// before the first step, or after one that failed.
	Changes() int64
}

// Cells reads one of an engine's lattices.
type Cells interface {
	At(x, y int) bool
	Clone() *bitmap.Bitmap
}

// blockSize counts the cells of a block that is so many across and down.
func (r *Rule) blockSize(across, down int) int {
	if r.VonNeumann {
		return across + down - 1
	}
	return across * down
}

// drawCooperator settles a random tie at one of a lattice's cells, numbered in
// reading order. The draw depends only on the step and the cell, so the order
// of work is free.
func (r *Rule) drawCooperator(step int64, cells, cell, cooperators, defectors int) bool {
	draws := r.Draws
	draws.Skip(uint64(step)*uint64(cells) + uint64(cell))
	return draws.IntN(cooperators+defectors) < cooperators
}

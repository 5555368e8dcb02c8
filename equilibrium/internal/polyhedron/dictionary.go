// Package polyhedron walks the vertices of a polyhedron given by linear
// equations in non-negative variables, in exact arithmetic.
package polyhedron

import (
	"context"
	"math/big"

	"github.com/agon/agon/equilibrium/internal/integer"
)

// none stands for no variable, row or column.
const none = -1

// A Dictionary gives the basic variables, one a row, in terms of the nonbasic
// ones, one a column. Setting the nonbasic variables to zero gives its point.
// Column 0 holds the constants and row 0 the objective of [Search].
//
// Methods that take a context fail only with its error, and then leave the
// dictionary unusable.
type Dictionary struct {
	// Matrix holds the coefficients. Callers fill it in after [Dictionary.Reset].
	Matrix integer.Matrix

	basic, nonbasic []int // by row and by column
	place           []int // by variable: its row, minus its column, or 0 if it is absent
	perturbed       []int // shared among copies
}

// Reset gives d the listed variables, numbered below count, in rows and
// columns from 1. Those in neither list are zero throughout. The coefficients
// are zero, with room for magnitudes up to 2^size.
func (d *Dictionary) Reset(count int, basic, nonbasic []int, size int) {
	d.Matrix.Reset(1+len(basic), 1+len(nonbasic), size)
	d.basic = append(append(d.basic[:0], none), basic...)
	d.nonbasic = append(append(d.nonbasic[:0], none), nonbasic...)
	d.place = append(d.place[:0], make([]int, count)...)
	for i, v := range basic {
		d.place[v] = 1 + i
	}
	for j, v := range nonbasic {
		d.place[v] = -1 - j
	}
	d.perturbed = nil
}

func (d *Dictionary) copy(source *Dictionary) {
	d.Matrix.Copy(&source.Matrix)
	d.basic = append(d.basic[:0], source.basic...)
	d.nonbasic = append(d.nonbasic[:0], source.nonbasic...)
	d.place = append(d.place[:0], source.place...)
	d.perturbed = source.perturbed
}

// Row returns the row of a basic variable.
func (d *Dictionary) Row(v int) int { return d.place[v] }

// Column returns the column of a nonbasic variable.
func (d *Dictionary) Column(v int) int { return -d.place[v] }

// Positive reports whether a variable is above zero at the dictionary's point.
func (d *Dictionary) Positive(v int) bool {
	return d.place[v] > 0 && d.Matrix.Sign(d.place[v], 0) > 0
}

// Value returns a variable's value at the dictionary's point.
func (d *Dictionary) Value(v int) *big.Rat {
	if !d.Positive(v) {
		return new(big.Rat)
	}
	return d.Matrix.Rat(d.place[v], 0)
}

func (d *Dictionary) pivot(ctx context.Context, r, s int) error {
	d.basic[r], d.nonbasic[s] = d.nonbasic[s], d.basic[r]
	d.place[d.basic[r]], d.place[d.nonbasic[s]] = r, -s
	return d.Matrix.Pivot(ctx, r, s)
}

// perturb starts the lexicographic rule at a feasible dictionary: the variable
// now in row i may fall to -ε^i, for a vanishingly small ε. No ratio test then
// ends in a tie, so no path of pivots can cycle.
func (d *Dictionary) perturb() { d.perturbed = append([]int(nil), d.basic[1:]...) }

// ratioTest returns the row that first falls to zero as column s rises.
func (d *Dictionary) ratioTest(s int) int {
	first := none
	for i := 1; i < len(d.basic); i++ {
		if d.Matrix.Sign(i, s) < 0 && (first == none || d.fallsBefore(i, first, s)) {
			first = i
		}
	}
	return first
}

func (d *Dictionary) fallsBefore(i, k, s int) bool {
	if order := d.Matrix.Cross(i, 0, k, s); order != 0 {
		return order > 0
	}
	for _, v := range d.perturbed {
		switch place := d.place[v]; {
		case place == i || place == k:
			return place == k
		case place < 0:
			if order := d.Matrix.Cross(i, -place, k, s); order != 0 {
				return order < 0
			}
		}
	}
	panic("polyhedron: a tie in a dictionary that was not perturbed")
}

// Restrict cuts d down to the face on which the given basic variables are
// zero, and reports whether that face has any point. If so, d is left at one
// of its vertices. It need not be feasible to begin with.
func (d *Dictionary) Restrict(ctx context.Context, zero []int) (bool, error) {
	for _, v := range zero {
		if ok, err := d.eliminate(ctx, v); !ok || err != nil {
			return false, err
		}
	}
	// The dual simplex method with no objective. Taking the least variable at
	// both choices is Bland's rule, which cannot cycle.
	for {
		r := least(d.basic, func(i int) bool { return d.Matrix.Sign(i, 0) < 0 })
		if r == none {
			return true, nil
		}
		s := least(d.nonbasic, func(j int) bool { return d.Matrix.Sign(r, j) > 0 })
		if s == none {
			return false, nil
		}
		if err := d.pivot(ctx, r, s); err != nil {
			return false, err
		}
	}
}

// eliminate removes a basic variable by making it zero, and reports false if
// it finds that impossible.
func (d *Dictionary) eliminate(ctx context.Context, v int) (bool, error) {
	r := d.place[v]
	constant := d.Matrix.Sign(r, 0)
	s := least(d.nonbasic, func(j int) bool {
		sign := d.Matrix.Sign(r, j)
		return sign != 0 && sign != constant
	})
	switch {
	case s != none:
		if err := d.pivot(ctx, r, s); err != nil {
			return false, err
		}
		d.Matrix.DropColumn(s)
		d.nonbasic = d.drop(d.nonbasic, s, -s)
	case constant == 0:
		d.Matrix.DropRow(r)
		d.basic = d.drop(d.basic, r, r)
	default:
		return false, nil
	}
	return true, nil
}

// drop removes variables[k], whose place the last takes.
func (d *Dictionary) drop(variables []int, k, place int) []int {
	last := len(variables) - 1
	d.place[variables[last]] = place
	d.place[variables[k]] = 0
	variables[k] = variables[last]
	return variables[:last]
}

// least returns the row or column, among those that qualify, with the least variable.
func least(variables []int, qualifies func(int) bool) int {
	best := none
	for k := 1; k < len(variables); k++ {
		if (best == none || variables[k] < variables[best]) && qualifies(k) {
			best = k
		}
	}
	return best
}

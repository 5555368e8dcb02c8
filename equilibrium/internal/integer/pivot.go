package integer

import (
	"context"
	"math/big"
	"slices"
)

// cancelWords is the length of row from which a pivot looks for cancellation at every row.
const cancelWords = 256

// Pivot exchanges the variables of row r and column s, where each row gives
// its variable as a sum over the columns' variables. The entry p at which they
// meet must not be zero. With d the denominator, |p| becomes the denominator and
//
//	m[r][s] = sign(p) d
//	m[r][j] = -sign(p) m[r][j]
//	m[i][s] = sign(p) m[i][s]
//	m[i][j] = sign(p) (m[i][j] p - m[i][s] m[r][j]) / d
//
// The division leaves no remainder, since every entry is a minor of the first
// matrix. So it is done by multiplying by the inverse of d's odd part, in
// arithmetic that wraps around, and shifting out d's factors of two: the
// products may overflow so long as the quotient, before that shift, does not.
//
// The only error is the context's, after which m is of no use.
func (m *Matrix) Pivot(ctx context.Context, r, s int) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// A numerator is at most 2^(2 size + 1), and d at least 2^(d.size - 1).
	// Two more bits hold the sign and that bound itself.
	twos := m.denominator().trailingZeros()
	m.setWidth(wordsFor(2*m.size + 2 - m.denominator().size() + twos + 2))

	w := m.width
	m.scratch = resized(m.scratch[:0], 4*w)
	clear(m.scratch)
	inverse, sum := number(m.scratch[:w]), number(m.scratch[w:2*w])
	keep, add := number(m.scratch[2*w:3*w]), number(m.scratch[3*w:])
	add.setShifted(m.denominator(), twos)
	inverse.setInverse(add, sum)

	negative := m.Sign(r, s) < 0
	m.solveRow(r, s, negative)
	keep.addProduct(m.denominator(), inverse)
	pivotRow := m.row(r)
	size := max(m.denominator().size(), rowSize(pivotRow, w))
	sameDenominator := m.at(r, s).sameMagnitude(m.denominator(), sum)

	for i := range m.rows {
		if i == r {
			continue
		}
		if len(pivotRow) >= cancelWords && ctx.Err() != nil {
			return ctx.Err()
		}
		row, entry := m.row(i), m.at(i, s)
		if sameDenominator && entry.sign() == 0 {
			size = max(size, m.size)
			continue
		}
		// With its own entry cleared, column s follows the same rule as the rest.
		if w == 1 {
			add[0], entry[0] = entry[0]*inverse[0], 0
		} else {
			clear(add)
			add.addProduct(entry, inverse)
			clear(entry)
		}
		size = max(size, combine(row, pivotRow, keep, add, sum, twos))
	}
	m.size = size
	return nil
}

// solveRow gives row r and the denominator their values after the pivot.
func (m *Matrix) solveRow(r, s int, negative bool) {
	d, p := m.denominator(), m.at(r, s)
	for k := range d {
		d[k], p[k] = p[k], d[k]
	}
	if negative {
		d.negate()
		p.negate()
		return
	}
	for j := range m.columns {
		if j != s {
			m.at(r, j).negate()
		}
	}
}

// sameMagnitude reports whether |x| is y, and overwrites spare.
func (x number) sameMagnitude(y, spare number) bool {
	copy(spare, x)
	if spare.sign() < 0 {
		spare.negate()
	}
	return slices.Equal(spare, y)
}

func rowSize(row []uint64, width int) int {
	size := 0
	for ; len(row) > 0; row = row[width:] {
		size = max(size, number(row[:width]).size())
	}
	return size
}

// Invert returns the inverse of a square matrix that has one, as whole numbers
// over a positive denominator. The only error is the context's.
func Invert(ctx context.Context, entries [][]*big.Int) (inverse [][]*big.Int, denominator *big.Int, err error) {
	n, size := len(entries), 0
	for _, x := range slices.Concat(entries...) {
		size = max(size, x.BitLen())
	}
	var m Matrix
	m.Reset(n, n, size)
	rows := make([]int, n) // the row exchanged with each column, and then those still unused
	for i, row := range entries {
		rows[i] = i
		for j, x := range row {
			m.Set(i, j, x)
		}
	}
	for j := range n {
		k := j + slices.IndexFunc(rows[j:], func(i int) bool { return m.Sign(i, j) != 0 })
		rows[j], rows[k] = rows[k], rows[j]
		if err := m.Pivot(ctx, rows[j], j); err != nil {
			return nil, nil, err
		}
	}
	inverse = make([][]*big.Int, n)
	for i := range inverse {
		inverse[i] = make([]*big.Int, n)
		for j, row := range rows {
			inverse[i][row] = m.Int(rows[i], j)
		}
	}
	return inverse, m.Denominator(), nil
}

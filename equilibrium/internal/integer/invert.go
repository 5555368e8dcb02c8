package integer

import (
	"context"
	"math/big"
	"slices"
)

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
			inverse[i][row] = m.at(rows[i], j).big()
		}
	}
	return inverse, m.denominator().big(), nil
}

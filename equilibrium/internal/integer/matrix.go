// Package integer provides a matrix of integers of any size, for integer pivoting.
//
// All entries have the same number of machine words and lie in one slice, so
// a pivot allocates nothing. Before each pivot the matrix bounds the size of
// the results and widens or narrows to suit, so nothing overflows. The tests
// hold it equal to a matrix of [big.Int].
package integer

import (
	"math/big"
	"math/bits"
	"slices"
)

// A Matrix holds integers over one positive denominator. The zero value is
// ready for [Matrix.Reset] or [Matrix.Copy].
type Matrix struct {
	rows, columns int
	width         int      // words an entry
	size          int      // no entry, nor the denominator, exceeds 2^size in magnitude
	words         []uint64 // the denominator, then the entries by row
	scratch       []uint64
}

// Reset makes m a matrix of zeros over 1, with room for entries up to 2^size in magnitude.
func (m *Matrix) Reset(rows, columns, size int) {
	m.rows, m.columns, m.size = rows, columns, max(size, 1)
	m.width = wordsFor(m.size + 2)
	m.words = resized(m.words[:0], (1+rows*columns)*m.width)
	clear(m.words)
	m.words[0] = 1
}

// Copy makes m equal to source, reusing its own memory.
func (m *Matrix) Copy(source *Matrix) {
	m.rows, m.columns, m.width, m.size = source.rows, source.columns, source.width, source.size
	m.words = append(m.words[:0], source.words...)
}

// Size returns a number n such that no entry exceeds 2^n in magnitude.
func (m *Matrix) Size() int { return m.size }

// Words returns how many machine words the entries take up.
func (m *Matrix) Words() int { return len(m.words) }

func (m *Matrix) denominator() number { return m.words[:m.width] }

func (m *Matrix) at(i, j int) number {
	start := (1 + i*m.columns + j) * m.width
	return m.words[start : start+m.width]
}

func (m *Matrix) row(i int) []uint64 {
	start := (1 + i*m.columns) * m.width
	return m.words[start : start+m.columns*m.width]
}

// Set sets an entry to x, which must be within [Matrix.Size].
func (m *Matrix) Set(i, j int, x *big.Int) { m.at(i, j).setBig(x) }

// SetUnit sets an entry to the denominator, or its negative if sign is negative.
func (m *Matrix) SetUnit(i, j, sign int) {
	copy(m.at(i, j), m.denominator())
	if sign < 0 {
		m.at(i, j).negate()
	}
}

// AddDifference adds source[a][column] - source[b][column] to an entry. Both
// matrices must have been reset to the same size, and the sum be within it.
func (m *Matrix) AddDifference(i, j int, source *Matrix, a, b, column int) {
	z, x, y := m.at(i, j), source.at(a, column), source.at(b, column)
	var carry, borrow, difference uint64
	for k := range z {
		difference, borrow = bits.Sub64(x[k], y[k], borrow)
		z[k], carry = bits.Add64(z[k], difference, carry)
	}
}

// Rat returns an entry divided by the denominator.
func (m *Matrix) Rat(i, j int) *big.Rat { return new(big.Rat).SetFrac(m.Int(i, j), m.Denominator()) }

// Int returns a copy of an entry.
func (m *Matrix) Int(i, j int) *big.Int { return m.at(i, j).big() }

// Denominator returns a copy of the denominator.
func (m *Matrix) Denominator() *big.Int { return m.denominator().big() }

// Sign returns the sign of an entry.
func (m *Matrix) Sign(i, j int) int { return m.at(i, j).sign() }

// Cross returns the sign of m[i][j]*m[k][l] - m[i][l]*m[k][j].
func (m *Matrix) Cross(i, j, k, l int) int {
	if m.width == 1 {
		first, second := m.words[1+i*m.columns:], m.words[1+k*m.columns:]
		return compareWordProducts(first[j], second[l], first[l], second[j])
	}
	return compareProducts(m.at(i, j), m.at(k, l), m.at(i, l), m.at(k, j))
}

// AppendRow adds a last row, with entries of any size. After a pivot, it must
// be what some row of whole numbers in the first matrix would have become.
func (m *Matrix) AppendRow(entries []big.Int) {
	for j := range entries {
		m.size = max(m.size, entries[j].BitLen())
	}
	m.setWidth(max(m.width, wordsFor(m.size+2)))
	m.rows++
	m.words = resized(m.words, (1+m.rows*m.columns)*m.width)
	for j := range entries {
		m.Set(m.rows-1, j, &entries[j])
	}
}

// DropRow removes a row. The last takes its place.
func (m *Matrix) DropRow(i int) {
	m.rows--
	copy(m.row(i), m.row(m.rows))
	m.words = m.words[:(1+m.rows*m.columns)*m.width]
}

// DropColumn removes a column. The last takes its place.
func (m *Matrix) DropColumn(j int) {
	end := m.width
	for i := range m.rows {
		copy(m.at(i, j), m.at(i, m.columns-1))
		end += copy(m.words[end:], m.row(i)[:(m.columns-1)*m.width])
	}
	m.columns--
	m.words = m.words[:end]
}

// setWidth changes the words an entry, in place.
func (m *Matrix) setWidth(width int) {
	count, old := 1+m.rows*m.columns, m.width
	switch {
	case width < old:
		for e := range count {
			for k := range width {
				m.words[e*width+k] = m.words[e*old+k]
			}
		}
		m.words = m.words[:count*width]
	case width > old:
		m.words = resized(m.words, count*width)
		for e := count - 1; e >= 0; e-- {
			extension := signWord(m.words[e*old+old-1])
			for k := width - 1; k >= old; k-- {
				m.words[e*width+k] = extension
			}
			for k := old - 1; k >= 0; k-- {
				m.words[e*width+k] = m.words[e*old+k]
			}
		}
	}
	m.width = width
}

func wordsFor(bits int) int { return (bits + 63) / 64 }

func resized(words []uint64, n int) []uint64 {
	return slices.Grow(words, max(0, n-len(words)))[:n]
}

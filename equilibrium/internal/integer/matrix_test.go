package integer

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"
)

// plain is the twin of Matrix, in big.Int.
type plain struct {
	entries     [][]*big.Int
	denominator *big.Int
}

func (p *plain) cross(i, j, k, l int) *big.Int {
	z := new(big.Int).Mul(p.entries[i][j], p.entries[k][l])
	return z.Sub(z, new(big.Int).Mul(p.entries[i][l], p.entries[k][j]))
}

func (p *plain) pivot(r, s int) {
	next := make([][]*big.Int, len(p.entries))
	for i, row := range p.entries {
		for j, x := range row {
			z := new(big.Int)
			switch {
			case i == r && j == s:
				z.Set(p.denominator)
			case i == r:
				z.Neg(x)
			case j == s:
				z.Set(x)
			default:
				z.Quo(p.cross(i, j, r, s), p.denominator)
			}
			if p.entries[r][s].Sign() < 0 {
				z.Neg(z)
			}
			next[i] = append(next[i], z)
		}
	}
	p.entries, p.denominator = next, new(big.Int).Abs(p.entries[r][s])
}

// draw returns a number up to 2^size in magnitude, often one at which carries,
// shifts or bounds could go wrong.
func draw(r *rand.Rand, size int) *big.Int {
	x := big.NewInt(1)
	switch r.IntN(8) {
	case 0:
		x.SetInt64(r.Int64N(2))
	case 1:
		x.Lsh(x, uint(r.IntN(size+1)))
	case 2, 3:
		x.Sub(x.Lsh(x, uint(size)), big.NewInt(r.Int64N(2)))
	default:
		x.SetInt64(0)
		for bit := range size {
			x.SetBit(x, bit, r.UintN(2))
		}
	}
	if r.IntN(2) == 0 {
		x.Neg(x)
	}
	return x
}

func drawTwins(r *rand.Rand, rows, columns, size int) (*Matrix, *plain) {
	m, p := new(Matrix), &plain{make([][]*big.Int, rows), big.NewInt(1)}
	m.Reset(rows, columns, size)
	for i := range rows {
		for j := range columns {
			p.entries[i] = append(p.entries[i], draw(r, size))
			m.Set(i, j, p.entries[i][j])
		}
	}
	return m, p
}

func checkTwins(t *testing.T, r *rand.Rand, m *Matrix, p *plain) {
	t.Helper()
	if got := m.denominator().big(); got.Cmp(p.denominator) != 0 {
		t.Fatalf("the denominator is %v, want %v", got, p.denominator)
	}
	limit := new(big.Int).Lsh(big.NewInt(1), uint(m.Size()))
	for i, row := range p.entries {
		for j, want := range row {
			if got := m.at(i, j).big(); got.Cmp(want) != 0 || m.Sign(i, j) != want.Sign() || got.CmpAbs(limit) > 0 {
				t.Fatalf("entry %d, %d is %v, want %v within %v", i, j, got, want, limit)
			}
			k, l := r.IntN(len(p.entries)), r.IntN(len(row))
			if got, want := m.Cross(i, j, k, l), p.cross(i, j, k, l).Sign(); got != want {
				t.Fatalf("Cross(%d, %d, %d, %d) is %d, want %d", i, j, k, l, got, want)
			}
		}
	}
}

func TestMatrixMatchesItsPlainTwin(t *testing.T) {
	for seed := range uint64(1000) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			m, p := drawTwins(r, 2+r.IntN(4), 2+r.IntN(4), 1+r.IntN([]int{8, 34, 70, 200}[seed%4]))
			for range 16 {
				i, j := r.IntN(m.rows), r.IntN(m.columns)
				switch choice := r.IntN(20); {
				case choice == 0 && m.rows > 1:
					m.DropRow(i)
					p.entries[i] = p.entries[m.rows]
					p.entries = p.entries[:m.rows]
				case choice == 1 && m.columns > 1:
					m.DropColumn(j)
					for k, row := range p.entries {
						row[j] = row[m.columns]
						p.entries[k] = row[:m.columns]
					}
				case m.Sign(i, j) != 0:
					if err := m.Pivot(t.Context(), i, j); err != nil {
						t.Fatal(err)
					}
					p.pivot(i, j)
				}
				checkTwins(t, r, m, p)
			}
		})
	}
}

func BenchmarkPivot(b *testing.B) {
	for _, size := range []int{8, 40, 100, 400} {
		b.Run(fmt.Sprintf("15x15/%d bits", size), func(b *testing.B) {
			m, _ := drawTwins(rand.New(rand.NewPCG(1, 0)), 15, 15, size)
			m.Set(0, 0, big.NewInt(101))
			for b.Loop() {
				if err := m.Pivot(b.Context(), 0, 0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

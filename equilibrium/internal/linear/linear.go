// Package linear solves linear programs exactly.
package linear

import (
	"context"
	"errors"
	"math/big"
	"math/rand/v2"

	"github.com/agon/agon/equilibrium/internal/integer"
)

// A Term is a multiple of a variable.
type Term struct {
	Variable    int
	Coefficient *big.Int
}

// A Constraint says that its constant plus its terms is at least zero.
type Constraint struct {
	Constant *big.Int // nil for 0
	Terms    []Term
}

// SumToOne returns the constraints that make count variables, from first on, sum to 1.
func SumToOne(first, count int) []Constraint {
	plus, minus := big.NewInt(1), big.NewInt(-1)
	both := []Constraint{{Constant: minus}, {Constant: plus}}
	for v := first; v < first+count; v++ {
		both[0].Terms = append(both[0].Terms, Term{v, plus})
		both[1].Terms = append(both[1].Terms, Term{v, minus})
	}
	return both
}

// The rows of a dictionary that hold costs, and the first that does not.
const (
	costRow = iota
	tieRow
	firstRow
)

// Minimize returns non-negative variables of least cost that meet the
// constraints, always the same ones. No cost may be negative.
//
// It is the dual simplex method from the origin. Few constraints matter in the
// end, so the dictionary has rows only for the program's own variables, and
// that of a constraint's slack is worked out when it is to leave the basis.
func Minimize(ctx context.Context, b *Budget, costs []*big.Int, constraints []Constraint) ([]*big.Rat, error) {
	d := newDictionary(costs, constraints)
	for stalled := false; ; {
		if err := b.Spend(ctx, int64(d.terms/8+len(constraints)+len(costs))); err != nil {
			return nil, err
		}
		// A cycle would stall throughout, and so follow Bland's rule, which has none.
		v := d.violated(stalled)
		if v < 0 {
			return d.point(), nil
		}
		if v >= len(costs) {
			if err := b.Spend(ctx, int64(len(costs)*d.addSlack(v))); err != nil {
				return nil, err
			}
		}
		r := d.place[v]
		s := d.entering(r)
		if s == 0 {
			return nil, errors.New("linear: the program is infeasible")
		}
		stalled = d.matrix.Sign(costRow, s) == 0 && d.matrix.Sign(tieRow, s) == 0
		if err := b.Pivot(ctx, &d.matrix, r, s); err != nil {
			return nil, err
		}
		d.exchange(r, s)
	}
}

// A dictionary gives basic variables in terms of nonbasic ones, with constants
// in column 0. The slacks are numbered after the program's own variables.
type dictionary struct {
	matrix          integer.Matrix
	constraints     []Constraint
	lengths         []big.Int // the sum of the squares of each constraint's coefficients
	own, terms      int
	basic, nonbasic []int // by row and by column
	place           []int // by variable: its row, minus its column, or 0 for a basic slack
	slack           []big.Int
}

func newDictionary(costs []*big.Int, constraints []Constraint) *dictionary {
	n := len(costs)
	d := &dictionary{
		constraints: constraints, lengths: make([]big.Int, len(constraints)), own: n,
		basic: make([]int, firstRow), nonbasic: make([]int, 1+n), place: make([]int, n+len(constraints)), slack: make([]big.Int, 1+n),
	}
	// Games are full of equal costs, among which the method would wander. A
	// second, arbitrary cost decides between them.
	arbitrary := rand.NewPCG(1, 1)
	rows := [firstRow][]big.Int{make([]big.Int, 1+n), make([]big.Int, 1+n)}
	for v, cost := range costs {
		d.nonbasic[1+v], d.place[v] = v, -1-v
		rows[costRow][1+v].Set(cost)
		rows[tieRow][1+v].SetUint64(1 + arbitrary.Uint64()>>48)
	}
	d.matrix.Reset(0, 1+n, 1)
	d.matrix.AppendRow(rows[costRow])
	d.matrix.AppendRow(rows[tieRow])
	var z big.Int
	for i, c := range constraints {
		d.terms += len(c.Terms)
		for _, t := range c.Terms {
			d.lengths[i].Add(&d.lengths[i], z.Mul(t.Coefficient, t.Coefficient))
		}
	}
	return d
}

// violated returns a variable that is negative, or -1 if none is. It picks the
// lowest-numbered one if least is set, and else the one whose boundary is furthest from the point.
func (d *dictionary) violated(least bool) int {
	worst, one := -1, big.NewInt(1)
	var square, worstSquare, worstLength, x, y, sum big.Int
	consider := func(v int, value, length *big.Int) {
		if value.Sign() >= 0 || least && worst >= 0 {
			return
		}
		square.Mul(value, value)
		if worst < 0 || x.Mul(&square, &worstLength).Cmp(y.Mul(&worstSquare, length)) > 0 {
			worst = v
			worstSquare.Set(&square)
			worstLength.Set(length)
		}
	}
	values, unit := make([]*big.Int, d.own), d.matrix.Denominator()
	for v := range values {
		if d.place[v] > 0 {
			values[v] = d.matrix.Int(d.place[v], 0)
			consider(v, values[v], one)
		}
	}
	for i, c := range d.constraints {
		sum.SetInt64(0)
		if c.Constant != nil {
			sum.Mul(c.Constant, unit)
		}
		for _, t := range c.Terms {
			if value := values[t.Variable]; value != nil {
				sum.Add(&sum, x.Mul(value, t.Coefficient))
			}
		}
		consider(d.own+i, &sum, &d.lengths[i])
	}
	return worst
}

// addSlack gives a basic slack its row, and returns how many rows that summed.
func (d *dictionary) addSlack(v int) (summed int) {
	c, row, unit := d.constraints[v-d.own], d.slack, d.matrix.Denominator()
	for j := range row {
		row[j].SetInt64(0)
	}
	if c.Constant != nil {
		row[0].Mul(c.Constant, unit)
	}
	var z big.Int
	for _, t := range c.Terms {
		place := d.place[t.Variable]
		if place < 0 {
			row[-place].Add(&row[-place], z.Mul(t.Coefficient, unit))
			continue
		}
		summed++
		for j := range row {
			row[j].Add(&row[j], z.Mul(t.Coefficient, d.matrix.Int(place, j)))
		}
	}
	d.matrix.AppendRow(row)
	d.place[v] = len(d.basic)
	d.basic = append(d.basic, v)
	return summed
}

// entering returns the column that raises row r most cheaply, or 0 if none does.
func (d *dictionary) entering(r int) int {
	best := 0
	for j := 1; j < len(d.nonbasic); j++ {
		if d.matrix.Sign(r, j) > 0 && (best == 0 || d.cheaper(r, j, best)) {
			best = j
		}
	}
	return best
}

func (d *dictionary) cheaper(r, j, k int) bool {
	for costs := range firstRow {
		if order := d.matrix.Cross(costs, j, r, k); order != 0 {
			return order < 0
		}
	}
	return d.nonbasic[j] < d.nonbasic[k]
}

// exchange records a pivot, and forgets the row if it is now a slack's.
func (d *dictionary) exchange(r, s int) {
	entered := d.nonbasic[s]
	d.basic[r], d.nonbasic[s] = entered, d.basic[r]
	d.place[entered], d.place[d.nonbasic[s]] = r, -s
	if entered >= d.own {
		last := len(d.basic) - 1
		d.matrix.DropRow(r)
		d.basic[r] = d.basic[last]
		d.place[d.basic[r]] = r
		d.place[entered], d.basic = 0, d.basic[:last]
	}
}

func (d *dictionary) point() []*big.Rat {
	point := make([]*big.Rat, d.own)
	for v := range point {
		if d.place[v] > 0 {
			point[v] = d.matrix.Rat(d.place[v], 0)
		} else {
			point[v] = new(big.Rat)
		}
	}
	return point
}

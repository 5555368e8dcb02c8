package polyhedron

import "context"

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

package kernel

import (
	"math/big"
	"slices"

	"github.com/agon/agon/spatial/internal/shape"
)

// A clause is one way for a cell to become a cooperator. Its fields are numbers
// of cooperators in a block, from 1 to 9: the clause holds where some
// cooperator in the cell's block has at least c and no defector has veto or
// more. No defector has 9, so a veto of 9 is none.
//
// A defector with at least d is a rival: the clause then holds only if such a
// cooperator comes before every rival. Where ties play no part, d equals veto.
type clause struct{ c, d, veto int }

// clauses is a list, divided by the routine that serves each.
type clauses struct{ outright, ordered []clause }

func (list *clauses) add(k clause) {
	// The outright routine takes any cell with c for a cooperator, which is safe
	// only if a defector with c would veto.
	if k.d == k.veto && k.veto <= k.c {
		list.outright = append(list.outright, k)
	} else {
		list.ordered = append(list.ordered, k)
	}
}

// A plan is a rule as clauses. It is all that the kernel needs to know of b.
type plan struct {
	win  clauses  // the cell cooperates
	stay clauses  // the cell cooperates if it already does
	draw []clause // the cell draws among cooperators with c and defectors with d
}

func newPlan(rule *Rule, cells int) plan {
	var p plan
	covered := 0 // the veto of the last clause, which asked less of cooperators
	for c := 1; c <= 9; c++ {
		d, tie := matching(rule.B, c)
		switch {
		case tie && rule.Ties == First:
			p.win.add(clause{c, d, d + 1})
			continue
		case tie && rule.Ties == Stay:
			p.stay.add(clause{c, d + 1, d + 1})
		case tie:
			p.draw = append(p.draw, clause{c, d, d + 1})
		}
		// A veto of 1 passes only a block with no defector, and the cell in the
		// middle of that has more than one cooperator.
		needless := c == 1 && d == 1 && cells > 1
		if d > covered && !needless {
			p.win.add(clause{c, d, d})
			covered = d
		}
	}
	return p
}

// usual reports whether the plan reads only the usual planes.
func (p *plan) usual() bool {
	all := slices.Concat(p.win.outright, p.win.ordered, p.stay.outright, p.stay.ordered, p.draw)
	return !slices.ContainsFunc(all, func(k clause) bool {
		return !shape.Usual(k.c) || !shape.Usual(k.d) || !shape.Usual(k.veto)
	})
}

// matching returns the fewest cooperators with which a defector earns at least
// c, or 9 if it cannot, and whether it then earns exactly c.
func matching(b *big.Rat, c int) (d int, tie bool) {
	var earns big.Rat
	for d = 1; d <= 8; d++ {
		earns.Mul(b, big.NewRat(int64(d), 1))
		if order := earns.Cmp(big.NewRat(int64(c), 1)); order >= 0 {
			return d, order == 0
		}
	}
	return 9, false
}

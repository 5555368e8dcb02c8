package kernel

import (
	"slices"

	"github.com/agon/agon/spatial/internal/shape"
)

// A plan is a rule as clauses that name planes. It is all that the kernel needs
// to know of the payoffs.
type plan struct {
	win, stay clauseSet
	draw      []clause
	plain     bool // whether it has outright wins and nothing else

	tables []*rankTable // of the cells that it may meet
	graded []threshold  // the planes that it needs besides the counted ones
}

// A clauseSet is a list of clauses, divided by the routine that serves each.
type clauseSet struct{ outright, guarded, ordered []clause }

// A threshold is the ranks that a cooperator and a defector need to be in a graded plane.
type threshold struct{ cooperator, defector int }

func newPlan(tables []*rankTable, ties Ties) *plan {
	p := &plan{tables: tables}
	all := ruleAsClauses(tables, ties)
	for _, r := range all {
		k, list := p.planes(r.clause), &p.win
		if r.effect == stays {
			list = &p.stay
		}
		switch {
		case r.effect == draws:
			p.draw = append(p.draw, k)
		case r.d != r.veto:
			list.ordered = append(list.ordered, k)
		// The outright routine takes any cell in plane c for a cooperator, which is
		// safe only if a defector there would veto.
		case k.veto <= k.c:
			list.outright = append(list.outright, k)
		default:
			list.guarded = append(list.guarded, k)
		}
	}
	p.plain = len(p.win.outright) == len(all)
	return p
}

// planes turns a clause's ranks into planes: counted ones where they serve.
func (p *plan) planes(ranks clause) clause {
	c, d := counted(p.tables, cooperate, ranks.c, false), counted(p.tables, defect, ranks.d, false)
	if c == 0 || d == 0 {
		c = p.grade(threshold{ranks.c, ranks.d})
		d = c
	}
	if ranks.veto == ranks.d {
		return clause{c, d, d}
	}
	if veto := counted(p.tables, defect, ranks.veto, false); veto != 0 {
		return clause{c, d, veto}
	}
	// Only defectors are read from a veto's plane, so a higher clause's may serve.
	if i := slices.IndexFunc(p.graded, func(q threshold) bool { return q.defector == ranks.veto }); i >= 0 {
		return clause{c, d, shape.Graded(i)}
	}
	return clause{c, d, p.grade(threshold{unreached, ranks.veto})}
}

func (p *plan) grade(q threshold) (plane int) {
	if !slices.Contains(p.graded, q) {
		p.graded = append(p.graded, q)
	}
	return shape.Graded(slices.Index(p.graded, q))
}

// counted returns a plane that marks, of the cells with one strategy, just those
// that reach the rank, or just the others if it is to be flipped. It returns 0 if
// no plane does so for every rank table.
func counted(tables []*rankTable, strategy, rank int, flipped bool) int {
planes:
	for plane := 1; plane <= shape.Planes; plane++ {
		for _, l := range tables {
			for n, has := range l.of[strategy] {
				if has != 0 && (int(has) >= rank) != (n >= plane != flipped) {
					continue planes
				}
			}
		}
		return plane
	}
	return 0
}

// usual reports whether the plan reads only the usual planes.
func (p *plan) usual() bool {
	all := slices.Concat(p.win.outright, p.win.guarded, p.win.ordered, p.stay.outright, p.stay.guarded, p.stay.ordered, p.draw)
	return len(p.graded) == 0 && !slices.ContainsFunc(all, func(k clause) bool {
		return !shape.Usual(k.c) || !shape.Usual(k.d) || !shape.Usual(k.veto)
	})
}

package kernel

import "slices"

// A clause is one way for a cell to become a cooperator. It holds where some
// cooperator in the cell's block reaches c and no defector reaches veto.
//
// A defector that reaches d is a rival: the clause then holds only if such a
// cooperator comes before every rival. Where ties play no part, d equals veto.
//
// The fields are ranks at first. A plan turns them into planes.
type clause struct{ c, d, veto int }

// An effect is what follows where a clause holds.
type effect int

const (
	wins  effect = iota // the cell cooperates
	stays               // the cell cooperates if it already does
	draws               // the cell draws among the cooperators with c and the defectors with d
)

// An effectClause is a clause with its effect.
type effectClause struct {
	clause
	effect effect
}

// unreached is a rank above every payoff's.
const unreached = 256

// ruleAsClauses states the rule as clauses, highest first, for blocks that hold only
// cells with the given rank tables.
func ruleAsClauses(tables []*rankTable, ties Ties) []effectClause {
	var cooperators, defectors []int
	surrounded, touched := unreached, unreached // the least that a cooperator among cooperators has, and a defector beside one
	for _, l := range tables {
		for n := range l.size {
			cooperators = append(cooperators, int(l.of[cooperate][n+1]))
			defectors = append(defectors, int(l.of[defect][n]))
			if n > 0 {
				touched = min(touched, int(l.of[defect][n]))
			}
		}
		surrounded = min(surrounded, int(l.of[cooperate][l.size]))
	}
	slices.Sort(cooperators)
	slices.Sort(defectors)
	defectors = append(defectors, unreached)
	matching := func(rank int) int { // the lowest defector that reaches it
		i, _ := slices.BinarySearch(defectors, rank)
		return defectors[i]
	}

	var all []effectClause
	covered := 0 // the veto of the last plain clause, which asked less of cooperators
	for _, c := range slices.Compact(cooperators) {
		d, above := matching(c), matching(c+1)
		switch {
		case d == c && ties == First:
			all = append(all, effectClause{clause{c, d, above}, wins})
			continue
		case d == c && ties == Stay:
			all = append(all, effectClause{clause{c, above, above}, stays})
		case d == c:
			all = append(all, effectClause{clause{c, d, above}, draws})
		}
		if d > covered {
			all = append(all, effectClause{clause{c, d, d}, wins})
			covered = d
		}
	}

	// A block with both strategies has a defector beside a cooperator. A clause that
	// every such defector vetoes passes only blocks of cooperators, and one is enough.
	var needed []effectClause
	passed := false
	for _, r := range slices.Backward(all) {
		if !passed || r.veto > touched {
			needed = append(needed, r)
			passed = passed || r.effect != draws && r.c <= surrounded
		}
	}
	return needed
}

package kernel

import (
	"math/big"
	"slices"

	"github.com/agon/agon/internal/num"
)

// The strategies, as they index a rule's payoffs.
const (
	cooperate = iota
	defect
)

// A rankTable gives the payoffs in blocks of one size, by the number of cooperators
// in the block. Each is a rank from 1, which compares as the exact number would,
// or 0 where there can be no such cell.
type rankTable struct {
	size int
	of   [2][10]uint8 // by strategy
}

// ranks holds a table for each size of block. Only a fixed edge makes sizes differ.
type ranks [10]rankTable

// tables returns the tables of the given sizes, each once.
func (r *ranks) tables(sizes ...int) (some []*rankTable) {
	for size := range r {
		if slices.Contains(sizes, size) {
			some = append(some, &r[size])
		}
	}
	return some
}

// rank orders the payoffs in blocks of the given sizes.
func (r *Rule) rank(sizes ...int) *ranks {
	type entry struct {
		earns *big.Int
		rank  *uint8
	}
	var all ranks
	for size := range all {
		all[size].size = size
	}
	var entries []entry
	// Whole numbers are much quicker to compare than fractions.
	whole := num.Whole(slices.Concat(r.Payoffs[cooperate][:], r.Payoffs[defect][:]))
	for own := range 2 {
		for _, l := range all.tables(sizes...) {
			for n := 1 - own; n <= l.size-own; n++ {
				met := [2]int64{int64(n), int64(l.size - n)}
				if r.NoSelf {
					met[own]--
				}
				earns, rest := big.NewInt(met[0]), big.NewInt(met[1])
				earns.Add(earns.Mul(earns, whole[2*own]), rest.Mul(rest, whole[2*own+1]))
				entries = append(entries, entry{earns, &l.of[own][n]})
			}
		}
	}
	slices.SortFunc(entries, func(a, b entry) int { return a.earns.Cmp(b.earns) })
	var rank uint8
	for i, e := range entries {
		if i == 0 || e.earns.Cmp(entries[i-1].earns) != 0 {
			rank++
		}
		*e.rank = rank
	}
	return &all
}

// CanTie reports whether a cooperator and a defector might earn the same.
func (r *Rule) CanTie() bool {
	sizes := []int{1, 2, 3, 4, 5, 6, 7, 8, 9}[:r.blockSize(3, 3)]
	if r.Wrap {
		sizes = sizes[len(sizes)-1:]
	}
	var cooperators, defectors []uint8
	for _, l := range r.rank(sizes...) {
		cooperators = append(cooperators, l.of[cooperate][:]...)
		defectors = append(defectors, l.of[defect][:]...)
	}
	return slices.ContainsFunc(cooperators, func(rank uint8) bool { return rank != 0 && slices.Contains(defectors, rank) })
}

package kernel

import (
	"math/big"
	"slices"
)

// The strategies, as they index a rule's payoffs.
const (
	cooperate = iota
	defect
)

// A ladder gives the payoffs in blocks of one size, by the number of cooperators
// in the block. Each is a rank from 1, which compares as the exact number would,
// or 0 where there can be no such cell.
type ladder struct {
	size                 int
	cooperator, defector [10]uint8
}

func (l *ladder) of(strategy int) *[10]uint8 {
	if strategy == cooperate {
		return &l.cooperator
	}
	return &l.defector
}

// ranks holds a ladder for each size of block. Only a fixed edge makes sizes differ.
type ranks [10]ladder

// ladders returns the ladders of the given sizes, each once.
func (r *ranks) ladders(sizes ...int) (some []*ladder) {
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
	for own, payoffs := range r.wholePayoffs() {
		for _, l := range all.ladders(sizes...) {
			for n := 1 - own; n <= l.size-own; n++ {
				met := [2]int64{int64(n), int64(l.size - n)}
				if r.NoSelf {
					met[own]--
				}
				earns, rest := big.NewInt(met[0]), big.NewInt(met[1])
				earns.Add(earns.Mul(earns, payoffs[0]), rest.Mul(rest, payoffs[1]))
				entries = append(entries, entry{earns, &l.of(own)[n]})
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

// wholePayoffs scales the payoffs to integers, which are much quicker to compare.
func (r *Rule) wholePayoffs() (whole [2][2]*big.Int) {
	for i := range 4 {
		n := new(big.Int).Set(r.Payoffs[i/2][i%2].Num())
		for j := range 4 {
			if j != i {
				n.Mul(n, r.Payoffs[j/2][j%2].Denom())
			}
		}
		whole[i/2][i%2] = n
	}
	return whole
}

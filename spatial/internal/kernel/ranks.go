package kernel

import (
	"math/big"
	"slices"
)

// A ladder gives the payoffs in blocks of one size, by the number of cooperators
// in the block. Each is a rank from 1, which compares as the exact number would,
// or 0 where there can be no such cell.
type ladder struct{ cooperator, defector [10]uint8 }

// ranks holds a ladder for each size of block. Only a fixed edge makes sizes differ.
type ranks [10]ladder

// rank orders the payoffs in blocks of the given sizes.
func (r *Rule) rank(sizes []int) *ranks {
	type entry struct {
		earns *big.Int
		rank  *uint8
	}
	var all ranks
	var entries []entry
	for own, payoffs := range r.wholePayoffs() {
		for _, size := range sizes {
			rungs := [2]*[10]uint8{&all[size].cooperator, &all[size].defector}[own]
			for n := 1 - own; n <= size-own; n++ {
				met := [2]int64{int64(n), int64(size - n)}
				if r.NoSelf {
					met[own]--
				}
				earns, rest := big.NewInt(met[0]), big.NewInt(met[1])
				earns.Add(earns.Mul(earns, payoffs[0]), rest.Mul(rest, payoffs[1]))
				entries = append(entries, entry{earns, &rungs[n]})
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
	payoffs := r.Payoffs
	if r.B != nil {
		payoffs = [2][2]*big.Rat{{big.NewRat(1, 1), new(big.Rat)}, {r.B, new(big.Rat)}}
	}
	for i := range 4 {
		n := new(big.Int).Set(payoffs[i/2][i%2].Num())
		for j := range 4 {
			if j != i {
				n.Mul(n, payoffs[j/2][j%2].Denom())
			}
		}
		whole[i/2][i%2] = n
	}
	return whole
}

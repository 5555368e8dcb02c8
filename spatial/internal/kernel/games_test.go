package kernel

import (
	"math/big"
	"slices"

	"pgregory.net/rapid"

	"github.com/agon/agon/random"
)

func classic(b *big.Rat) [2][2]*big.Rat {
	return [2][2]*big.Rat{{big.NewRat(1, 1), new(big.Rat)}, {b, new(big.Rat)}}
}

// game returns the payoffs R, S, T and P, in hundredths.
func game(r, s, t, p int64) [2][2]*big.Rat {
	return [2][2]*big.Rat{{big.NewRat(r, 100), big.NewRat(s, 100)}, {big.NewRat(t, 100), big.NewRat(p, 100)}}
}

// variants returns rules that between them use every routine, and the rim.
func variants() []Rule {
	return []Rule{
		{Payoffs: game(100, 60, 140, 0), NoSelf: true},
		{Payoffs: game(100, -100, 200, 100), VonNeumann: true, Ties: Random},
		{Payoffs: game(-100, 100, 0, 200), Ties: Stay},
		{Payoffs: game(100, 200, 300, 0), VonNeumann: true, NoSelf: true},
		{Payoffs: game(100, 50, 150, 0), Wrap: true},
		{Payoffs: game(-300, -100, -200, -100), NoSelf: true, Ties: Random},
	}
}

// around returns the numbers in order, with one between each two and one beyond each end.
func around(numbers []*big.Rat) []*big.Rat {
	slices.SortFunc(numbers, (*big.Rat).Cmp)
	numbers = slices.CompactFunc(numbers, func(a, b *big.Rat) bool { return a.Cmp(b) == 0 })
	far := new(big.Rat).SetFloat64(1e60)
	all := []*big.Rat{new(big.Rat).Sub(numbers[0], far), numbers[0]}
	for i, next := range numbers[1:] {
		sum := new(big.Rat).Add(numbers[i], next)
		all = append(all, sum.Mul(sum, big.NewRat(1, 2)), next)
	}
	return append(all, far.Add(far, all[len(all)-1]))
}

// ratios returns p/q for each q from 1 to its limit, and each p of either sign up to its own.
func ratios(p, q int) (all []*big.Rat) {
	for i := range (2*p + 1) * q {
		all = append(all, big.NewRat(int64(i/q-p), int64(i%q+1)))
	}
	return all
}

// temptations returns a b for each ordering of the classic model's payoffs.
func temptations() []*big.Rat { return around(ratios(9, 8)) }

// orderings returns a game for each way to order the payoffs in a whole block of
// that size, or a sample of about one in every so many.
//
// Up to scale and shift, a defector among n cooperators earns nT, where T is 1, 0
// or -1, and a cooperator earns base + n slope. The order changes only where those
// meet, and the bases at which they meet change order only at certain slopes.
func orderings(size, every int) (games [][2][2]*big.Rat) {
	times := func(n int, r *big.Rat) *big.Rat { return new(big.Rat).Mul(big.NewRat(int64(n), 1), r) }
	seen, tried := map[rankTable]bool{}, 0
	for t := -1; t <= 1; t++ {
		for _, slope := range around(ratios(t*t*(size-1), size-1)) {
			var meetings []*big.Rat
			for i := range size * size {
				base := times(-1-i/size, slope)
				meetings = append(meetings, base.Add(base, big.NewRat(int64(i%size*t), 1)))
			}
			for _, base := range around(meetings) {
				tried++
				if tried%every != 0 {
					continue
				}
				s := new(big.Rat).Quo(base, big.NewRat(int64(size), 1))
				rule := Rule{Payoffs: [2][2]*big.Rat{{new(big.Rat).Add(s, slope), s}, {big.NewRat(int64(t), 1), new(big.Rat)}}}
				if l := rule.rank(size)[size]; !seen[l] {
					seen[l], games = true, append(games, rule.Payoffs)
				}
			}
		}
	}
	return games
}

// drawRule draws the classic model with one of the temptations, or any rule.
// Payoffs from a narrow range tie often.
func drawRule(t *rapid.T, temptations []*big.Rat) Rule {
	// rapid favours small numbers, and a stream spreads the payoffs out.
	stream := random.NewSeed(rapid.Uint64().Draw(t, "draws")).Stream()
	rule := Rule{Wrap: rapid.Bool().Draw(t, "wrap"), Ties: Ties(rapid.IntRange(0, 2).Draw(t, "ties")), Draws: *stream}
	limit := []int{0, 1, 2, 5, 100}[stream.IntN(5)]
	if limit == 0 {
		rule.Payoffs = classic(temptations[stream.IntN(len(temptations))])
		return rule
	}
	for i := range 4 {
		rule.Payoffs[i/2][i%2] = big.NewRat(int64(stream.IntN(2*limit+1)-limit), int64(1+stream.IntN(min(limit, 3))))
	}
	rule.VonNeumann, rule.NoSelf = rapid.Bool().Draw(t, "von Neumann"), rapid.Bool().Draw(t, "no self")
	return rule
}

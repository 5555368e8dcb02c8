package evolve

import (
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

// startingShares holds proportions by population and then by agent, or nil for equal ones.
type startingShares [][]*big.Rat

func parseStartingShares(text string) (s startingShares, _ error) {
	for list := range strings.SplitSeq(text, ";") {
		var weights []*big.Rat
		for number := range strings.SplitSeq(list, ",") {
			weight, err := num.Parse(number)
			if err != nil {
				return nil, input.Errorf("%v; give one for each agent in order, as in 8,1,1", err)
			} else if weight.Sign() < 0 {
				return nil, input.Errorf("the share %s is negative; write 0 or more", num.String(weight))
			}
			weights = append(weights, weight)
		}
		if !slices.ContainsFunc(weights, func(w *big.Rat) bool { return w.Sign() > 0 }) {
			return nil, input.Errorf("%s leaves a population empty; give some agent a share above 0", input.Quote(list))
		}
		s = append(s, weights)
	}
	return s, nil
}

func (s startingShares) String() string {
	lists := make([]string, len(s))
	for i, weights := range s {
		lists[i] = num.List(weights)
	}
	return strings.Join(lists, ";")
}

func (s startingShares) check(g *game.Game, populations [][]strategy) error {
	switch {
	case s == nil || len(s) == len(populations):
	case len(populations) == 1:
		return setting.Errorf("start", "%s is symmetric, and so has one population; give one list, with no semicolon", g.Name())
	default:
		return setting.Errorf("start", `%s is not symmetric, and so has two populations; give the row's list and the column's, as in "3,1;1,1"`, g.Name())
	}
	for i, weights := range s {
		if len(weights) != len(populations[i]) {
			var names []string
			for _, s := range populations[i] {
				names = append(names, s.name)
			}
			return setting.Errorf("start", "%s for %s; give one each for %s", report.Count(len(weights), "share"), report.Count(len(names), "agent"), input.List(names, "and"))
		}
	}
	return nil
}

// of returns one population's shares, which sum to 1.
func (s startingShares) of(population, agents int) []*big.Rat {
	if s == nil {
		return slices.Repeat([]*big.Rat{big.NewRat(1, int64(agents))}, agents)
	}
	shares, total := make([]*big.Rat, agents), new(big.Rat)
	for _, weight := range s[population] {
		total.Add(total, weight)
	}
	for i, weight := range s[population] {
		shares[i] = new(big.Rat).Quo(weight, total)
	}
	return shares
}

func (s startingShares) shares(populations [][]strategy) (shares []float64) {
	for i, strategies := range populations {
		for _, share := range s.of(i, len(strategies)) {
			shares = append(shares, num.Float(share))
		}
	}
	return shares
}

// counts rounds the shares to individuals by largest remainder, with ties to the earlier agent.
func (s startingShares) counts(populations [][]strategy, size int) (all []int, _ error) {
	for p, strategies := range populations {
		shares, left := s.of(p, len(strategies)), size
		counts, order, remainders := make([]int, len(strategies)), make([]int, len(strategies)), make([]big.Rat, len(strategies))
		for i, share := range shares {
			whole, rest := new(big.Int).QuoRem(new(big.Int).Mul(share.Num(), big.NewInt(int64(size))), share.Denom(), new(big.Int))
			remainders[i].SetFrac(rest, share.Denom())
			counts[i], order[i] = int(whole.Int64()), i
			left -= counts[i]
		}
		slices.SortStableFunc(order, func(a, b int) int { return remainders[b].Cmp(&remainders[a]) })
		for _, i := range order[:left] {
			counts[i]++
		}
		for i, n := range counts {
			if n == 0 && shares[i].Sign() > 0 {
				return nil, setting.Errorf("size", "%d is too few to give %s even one individual; raise it, or change --start", size, strategies[i].name)
			}
		}
		all = append(all, counts...)
	}
	return all, nil
}

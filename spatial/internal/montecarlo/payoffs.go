package montecarlo

import (
	"math/big"
	"slices"

	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/spatial/internal/network"
)

// A Game is how the nodes of a network earn.
type Game struct {
	Strategies int
	Matrix     []*big.Rat // by own strategy, then the other's; nil for public goods
	Synergy    *big.Rat   // the multiplier of a public good, to which strategy 0 gives
	Self       bool       // a node plays itself, or is in its own group
	Average    bool
}

// Games returns how many games, or groups, a node of that degree has.
func (g *Game) Games(degree int) int {
	if g.Self {
		return degree + 1
	}
	return degree
}

// Range returns the least and the most that one game pays. A public good's depends on the degree of its head.
func (g *Game) Range(degree int) (least, most *big.Rat) {
	payoffs := g.Matrix
	if payoffs == nil {
		one, share := big.NewRat(1, 1), new(big.Rat).Quo(g.Synergy, big.NewRat(int64(degree+1), 1))
		payoffs = []*big.Rat{new(big.Rat), new(big.Rat).Sub(g.Synergy, one), new(big.Rat).Sub(g.Synergy, share), new(big.Rat).Sub(share, one)}
	}
	return slices.MinFunc(payoffs, (*big.Rat).Cmp), slices.MaxFunc(payoffs, (*big.Rat).Cmp)
}

// Payoffs is a game on a network. Every payoff is a sum of its values, each
// taken a whole number of times. It never changes.
type Payoffs struct {
	Game
	Net *network.Network

	// values is the matrix; or, for public goods, a member's share of one gift
	// in a group of each size that occurs, and last the cost of a gift.
	values []*big.Rat
	share  []int32 // which value, by the degree of the group's head

	// whole holds the values times scale. Sums of these are exact and quick, and
	// do not depend on their order. If no scale that fits makes the values
	// whole they are rounded, and a sum may be off by as much as slack.
	whole      []int64
	scale      float64
	slack      int64
	firstEqual []int32 // of each value, where there is slack

	spread      float64 // the range of one game's payoffs
	bottom, top float64 // bounds on what a node can earn
}

// NewPayoffs returns the game on the network.
func NewPayoffs(g Game, net *network.Network) *Payoffs {
	p := &Payoffs{Game: g, Net: net, values: g.Matrix}
	games := int64(max(1, g.Games(net.MaxDegree())))
	least, most := g.Range(net.MaxDegree())
	p.spread, p.bottom, p.top = num.Float(new(big.Rat).Sub(most, least)), num.Float(least), num.Float(most)
	if !g.Average {
		fewest := float64(g.Games(net.Degrees[0]))
		p.bottom = min(p.bottom*float64(games), p.bottom*fewest)
		p.top = max(p.top*float64(games), p.top*fewest)
	}
	largest, terms := new(big.Rat).Add(new(big.Rat).Abs(least), new(big.Rat).Abs(most)), games
	if g.Matrix == nil {
		p.share = make([]int32, net.MaxDegree()+1)
		for _, degree := range net.Degrees {
			p.share[degree] = int32(len(p.values))
			p.values = append(p.values, new(big.Rat).Quo(g.Synergy, big.NewRat(int64(degree+1), 1)))
		}
		p.values = append(p.values, big.NewRat(-1, 1))
		largest.Add(g.Synergy, big.NewRat(1, 1))
		terms = games * (games + 1)
		if net.First != nil {
			terms = min(terms, int64(len(net.To)+net.Nodes)+games)
		}
	}
	p.makeWhole(largest.Mul(largest, big.NewRat(games, 1)), terms)
	return p
}

// makeWhole picks the scale for sums of at most so many terms and of at most that size.
func (p *Payoffs) makeWhole(largest *big.Rat, terms int64) {
	room := 60 - (largest.Num().BitLen() - largest.Denom().BitLen() + 1) // the bits that the scale may have
	scale := big.NewRat(1, 1)
	for _, value := range p.values {
		num.LCM(scale.Num(), value.Denom())
		if scale.Num().BitLen() > room {
			scale.SetFrac(new(big.Int).Lsh(big.NewInt(1), uint(max(room, 0))), new(big.Int).Lsh(big.NewInt(1), uint(max(-room, 0))))
			p.slack, p.firstEqual = terms, firstEqual(p.values)
			break
		}
	}
	p.scale = num.Float(scale)
	var above, below big.Int
	for _, value := range p.values {
		above.Mul(value.Num(), scale.Num())
		below.Mul(value.Denom(), scale.Denom())
		p.whole = append(p.whole, above.Quo(&above, &below).Int64())
	}
}

func firstEqual(values []*big.Rat) []int32 {
	first, seen := make([]int32, len(values)), map[string]int32{}
	for i, value := range values {
		key := value.Num().Text(16) + "/" + value.Denom().Text(16)
		if _, ok := seen[key]; !ok {
			seen[key] = int32(i)
		}
		first[i] = seen[key]
	}
	return first
}

// divisor returns what a node's sum is divided by.
func (p *Payoffs) divisor(i uint32) int {
	if !p.Average {
		return 1
	}
	return p.averagingDivisor(i)
}

//go:noinline
func (p *Payoffs) averagingDivisor(i uint32) int { return p.divisorAt(p.Net.Degree(i)) }

func (p *Payoffs) divisorAt(degree int) int {
	if !p.Average {
		return 1
	}
	return max(1, p.Games(degree))
}

// terms calls add for the values that a node earns, with how many times. It is the definition of both games.
func (p *Payoffs) terms(at func(uint32) uint8, i uint32, add func(value, times int)) {
	own, around := int(at(i)), p.Net.Around(i)
	if p.Matrix != nil {
		if p.Self {
			add(own*p.Strategies+own, 1)
		}
		for j := range around.All() {
			add(own*p.Strategies+int(at(j)), 1)
		}
		return
	}
	group := func(head uint32) {
		members := p.Net.Around(head)
		givers := 1 - int(at(head))
		for j := range members.All() {
			givers += 1 - int(at(j))
		}
		add(int(p.share[members.Len()]), givers)
		add(len(p.values)-1, 1-own)
	}
	group(i)
	for head := range around.All() {
		group(head)
	}
}

// Exact returns a node's payoff, where at gives each node's strategy.
func (p *Payoffs) Exact(at func(uint32) uint8, i uint32) *big.Rat {
	times := map[int]int64{}
	p.terms(at, i, func(value, n int) { times[value] += int64(n) })
	sum := new(big.Rat)
	for value, n := range times {
		sum.Add(sum, p.part(value, n, p.divisor(i)))
	}
	return sum
}

func (p *Payoffs) part(value int, times int64, divisor int) *big.Rat {
	part := big.NewRat(times, int64(divisor))
	return part.Mul(part, p.values[value])
}

// countTerms adds a node's terms to a tally. For a matrix it saves two calls for each neighbour.
func (p *Payoffs) countTerms(strategies *network.Strategies, i uint32, times []int64) {
	own := int(strategies.At(i))
	if p.Matrix == nil {
		p.terms(strategies.At, i, func(value, n int) { times[value] += int64(n) })
		return
	}
	row := times[own*p.Strategies:]
	if p.Self {
		row[own]++
	}
	for j := range p.Net.Around(i).All() {
		row[strategies.At(j)]++
	}
}

// Mean returns the mean payoff of all nodes.
func (p *Payoffs) Mean(strategies *network.Strategies) *big.Rat {
	if p.Matrix == nil && (!p.Average || p.Net.Regular()) { // each gift adds r - 1 to the whole
		gifts := int64(0)
		for i := range uint32(p.Net.Nodes) {
			gifts += int64(1-strategies.At(i)) * int64(p.Net.Degree(i)+1)
		}
		gain := new(big.Rat).Sub(p.Synergy, big.NewRat(1, 1))
		return gain.Mul(gain, big.NewRat(gifts, int64(p.Net.Nodes)*int64(p.divisor(0))))
	}
	byDivisor := map[int][]int64{}
	var times []int64
	for i, last := 0, 0; i < p.Net.Nodes; i++ {
		if divisor := p.divisor(uint32(i)); divisor != last {
			times, last = byDivisor[divisor], divisor
			if times == nil {
				times = make([]int64, len(p.values))
				byDivisor[divisor] = times
			}
		}
		p.countTerms(strategies, uint32(i), times)
	}
	sum := new(big.Rat)
	for divisor, times := range byDivisor {
		for value, n := range times {
			if n != 0 {
				sum.Add(sum, p.part(value, n, divisor))
			}
		}
	}
	return sum.Quo(sum, big.NewRat(int64(p.Net.Nodes), 1))
}

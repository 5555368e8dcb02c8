package montecarlo

import (
	"math/big"
	"slices"
)

// A codebook serves games of two strategies where degrees are small. A node's
// payoff then follows from one byte, its code: its strategy, plus twice its
// neighbours of strategy 1, plus a base for its degree. Every rule becomes a table of codes.
type codebook struct {
	base    []uint8 // by degree
	sum     [256]int64
	rank    [256]uint8 // compares as the exact payoff does
	weight  [256]int64
	uniform [256]uint8 // the strategy of all the neighbours, or mixed
	// adoption is the chance that one code copies another under a pairwise rule. It is 0 if their strategies agree.
	adoption *[256][256]chance
}

const (
	mixed = 2
	// onSide is added to the codes of cells on the sides of a large lattice, for the sake of a [grid].
	onSide = 128
)

// newCodebook returns nil if the codes do not fit in a byte.
func newCodebook(p *Payoffs, r *Rule) *codebook {
	codes := 0
	for _, degree := range p.Net.Degrees {
		codes += 2 * (degree + 1)
	}
	if p.Matrix == nil || p.Strategies != 2 || codes > 256 {
		return nil
	}
	b, f := &codebook{base: make([]uint8, p.Net.MaxDegree()+1)}, r.fitness(p)
	var earners []earner
	var payoffs []*big.Rat
	for _, degree := range p.Net.Degrees {
		b.base[degree] = uint8(len(earners))
		for k := range 2 * (degree + 1) {
			code, own, ones := len(earners), k%2, k/2
			against := [2]int64{int64(degree - ones), int64(ones)}
			if p.Self {
				against[own]++
			}
			divisor, payoff := p.divisorAt(degree), new(big.Rat)
			for other, times := range against {
				b.sum[code] += times * p.whole[2*own+other]
				payoff.Add(payoff, p.part(2*own+other, times, divisor))
			}
			earners = append(earners, earner{p.rounded(b.sum[code], divisor), degree})
			payoffs = append(payoffs, payoff)
			b.weight[code] = f.weight(earners[code].payoff)
			switch {
			case degree == 0:
				b.uniform[code] = uint8(own)
			case ones%degree == 0:
				b.uniform[code] = uint8(ones / degree)
			default:
				b.uniform[code] = mixed
			}
		}
	}
	sorted := slices.SortedFunc(slices.Values(payoffs), (*big.Rat).Cmp)
	for code, payoff := range payoffs {
		rank, _ := slices.BinarySearchFunc(sorted, payoff, (*big.Rat).Cmp)
		b.rank[code] = uint8(rank)
	}
	if r.pairwise() {
		b.adoption = new([256][256]chance)
		for mine := range codes {
			for theirs := 1 - mine%2; theirs < codes; theirs += 2 {
				if r.ordinal() {
					b.adoption[mine][theirs] = byOrder(int(b.rank[theirs]) - int(b.rank[mine]))
				} else {
					b.adoption[mine][theirs] = r.byGain(p, earners[mine], earners[theirs])
				}
			}
		}
	}
	if p.Net.InnerSteps() != nil {
		b.repeatForSides(codes)
	}
	return b
}

func (b *codebook) repeatForSides(codes int) {
	copy(b.sum[onSide:], b.sum[:codes])
	copy(b.rank[onSide:], b.rank[:codes])
	copy(b.weight[onSide:], b.weight[:codes])
	copy(b.uniform[onSide:], b.uniform[:codes])
	for code := 0; code < codes && b.adoption != nil; code++ {
		copy(b.adoption[code][onSide:], b.adoption[code][:codes])
		b.adoption[onSide+code] = b.adoption[code]
	}
}

package equilibrium

import (
	"math/big"
	"slices"
)

// A vector is a point or a direction of a tracing, in whole numbers. It holds
// only while the keys stay the same.
type vector struct {
	tracing *tracing
	// unit is what stands for 1 in a point, and 0 in a direction.
	unit, belief big.Int
	weights      []term // beyond what the belief gives to the keys
	bonuses      []term // added to what moves are worth

	// The worth of the last key asked for, since an agent's moves come together.
	lastKey   int
	lastWorth *big.Int
	product   big.Int
}

// A term is an amount for one move.
type term struct {
	move   int
	amount *big.Int
}

func (t *tracing) newVector() *vector { return &vector{tracing: t} }

// origin returns the point with no belief and no weights.
func (t *tracing) origin() *vector {
	p := t.newVector()
	p.unit.SetInt64(1)
	return p
}

// moreBelief returns the direction of more belief, with every agent keeping to its key.
func (t *tracing) moreBelief() *vector {
	p := t.newVector()
	p.belief.SetInt64(1)
	return p
}

// shift returns the direction that takes weight to a move from its key.
func (t *tracing) shift(move int) *vector {
	return &vector{tracing: t, weights: []term{{move, big.NewInt(1)}, {t.key(move), big.NewInt(-1)}}}
}

func (t *tracing) extraWeight(move int) *vector {
	return &vector{tracing: t, weights: []term{{move, big.NewInt(1)}}}
}

// bonus returns the direction in which a move alone is worth more.
func (t *tracing) bonus(move int) *vector {
	return &vector{tracing: t, bonuses: []term{{move, big.NewInt(1)}}}
}

// add adds a multiple of another vector.
func (p *vector) add(q *vector, times *big.Int) {
	if times.Sign() == 0 {
		return
	}
	p.addProduct(&p.unit, &q.unit, times)
	p.addProduct(&p.belief, &q.belief, times)
	p.weights, p.bonuses = p.addTerms(p.weights, q.weights, times), p.addTerms(p.bonuses, q.bonuses, times)
	p.lastWorth = nil
}

func (p *vector) addTerms(sum, terms []term, times *big.Int) []term {
	for _, t := range terms {
		k := slices.IndexFunc(sum, func(s term) bool { return s.move == t.move })
		if k < 0 {
			k = len(sum)
			sum = append(sum, term{t.move, new(big.Int)})
		}
		p.addProduct(sum[k].amount, t.amount, times)
	}
	return sum
}

// addProduct adds x*y to z.
func (p *vector) addProduct(z, x, y *big.Int) {
	if x.Sign() != 0 {
		z.Add(z, p.product.Mul(x, y))
	}
}

// value returns a new copy of a weight, a regret or the doubt.
func (p *vector) value(v variable) *big.Int {
	if v.kind == doubt {
		return new(big.Int).Sub(&p.unit, &p.belief)
	}
	a := p.tracing.agents[p.tracing.moves[v.move].agent]
	if v.kind == weight {
		z := new(big.Int)
		if v.move == a.key {
			z.Mul(&p.belief, big.NewInt(int64(a.actions)))
		}
		return addTermOf(z, p.weights, v.move)
	}
	if p.lastWorth == nil || p.lastKey != a.key {
		p.lastKey, p.lastWorth = a.key, p.worth(a.key)
	}
	z := p.worth(v.move)
	return z.Sub(p.lastWorth, z)
}

// worth returns what a move pays against the weights and what remains of the prior.
func (p *vector) worth(move int) *big.Int {
	m, z := &p.tracing.moves[move], new(big.Int)
	p.addProduct(z, &p.unit, &m.prior)
	p.addProduct(z, &p.belief, &m.slope)
	for _, t := range p.weights {
		if payoff := m.payoff(t.move); payoff != nil {
			p.addProduct(z, payoff, t.amount)
		}
	}
	return addTermOf(z, p.bonuses, move)
}

func addTermOf(z *big.Int, terms []term, move int) *big.Int {
	for _, t := range terms {
		if t.move == move {
			z.Add(z, t.amount)
		}
	}
	return z
}

package equilibrium

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/agon/agon/equilibrium/internal/integer"
	"github.com/agon/agon/equilibrium/internal/polyhedron"
)

// A response is the best-response polyhedron of one player, the mixer. Its
// variables are the probability of each of the mixer's moves, and then the
// regret of each of the replier's: how far it falls short of a ceiling on what
// its type can get. In equilibrium no move has both probability and regret.
type response struct {
	mixer, replier *seat
	payoffs        integer.Matrix // the replier's
}

func newResponse(mixer, replier *seat) *response {
	p := &response{mixer: mixer, replier: replier}
	// A coefficient sums at most two differences, or one for each of the mixer's types.
	p.payoffs.Reset(replier.moves(), mixer.moves(), replier.size()+1+bits.Len(uint(len(mixer.types))))
	for i, row := range replier.payoffs {
		for j := range row {
			p.payoffs.Set(i, j, &row[j])
		}
	}
	return p
}

// regret returns the variable of one of the replier's moves.
func (p *response) regret(move int) int { return p.mixer.moves() + move }

// A basisChoice says which variables are basic in a dictionary of a response.
// One is reused for every face, so that its slices are allocated once.
type basisChoice struct {
	// base has a move for each of the mixer's types, which takes the
	// probability that the others leave.
	base []int
	// reference has a move for each of the replier's types, from whose regret
	// the others' are measured.
	reference       []int
	basic, nonbasic []int
	zero            []int
}

// vertex returns a dictionary of the whole polyhedron, at the vertex where
// each of the mixer's types plays its first action.
func (p *response) vertex() *polyhedron.Dictionary {
	var l basisChoice
	for move := range p.mixer.moves() {
		if move%p.mixer.actions == 0 {
			l.base = append(l.base, move)
		} else {
			l.nonbasic = append(l.nonbasic, move)
		}
	}
	for first := 0; first < p.replier.moves(); first += p.replier.actions {
		best := first + argmax(p.replier.actions, (*big.Int).Cmp, func(a int) *big.Int {
			sum := new(big.Int)
			for _, move := range l.base {
				sum.Add(sum, &p.replier.payoffs[first+a][move])
			}
			return sum
		})
		l.reference = append(l.reference, best)
		l.nonbasic = append(l.nonbasic, p.regret(best))
	}
	d := new(polyhedron.Dictionary)
	p.fill(d, &l)
	return d
}

// face sets d to a vertex of the face where the mixer makes only the allowed
// moves and the wanted ones have no regret, and reports whether there is one.
// Both lists ascend, and have a move of every type.
func (p *response) face(ctx context.Context, d *polyhedron.Dictionary, l *basisChoice, allowed, wanted []int) (bool, error) {
	l.base, l.reference, l.nonbasic, l.zero = l.base[:0], l.reference[:0], l.nonbasic[:0], l.zero[:0]
	for _, move := range allowed {
		if move >= len(l.base)*p.mixer.actions {
			l.base = append(l.base, move)
		} else {
			l.nonbasic = append(l.nonbasic, move)
		}
	}
	for _, move := range wanted {
		if move >= len(l.reference)*p.replier.actions {
			l.reference = append(l.reference, move)
		} else {
			l.zero = append(l.zero, p.regret(move))
		}
	}
	p.fill(d, l)
	return d.Restrict(ctx, l.zero)
}

// fill makes d the dictionary with the chosen base, reference and nonbasic variables.
func (p *response) fill(d *polyhedron.Dictionary, l *basisChoice) {
	l.basic = append(l.basic[:0], l.base...)
	for t, reference := range l.reference {
		for move := t * p.replier.actions; move < (t+1)*p.replier.actions; move++ {
			if move != reference {
				l.basic = append(l.basic, p.regret(move))
			}
		}
	}
	d.Reset(p.mixer.moves()+p.replier.moves(), l.basic, l.nonbasic, p.payoffs.Size())
	m := &d.Matrix
	for _, base := range l.base {
		m.SetUnit(d.Row(base), 0, 1)
	}
	for _, v := range l.nonbasic {
		if v < p.mixer.moves() {
			m.SetUnit(d.Row(l.base[v/p.mixer.actions]), d.Column(v), -1)
		}
	}
	for _, regret := range l.basic[len(l.base):] {
		i, move := d.Row(regret), regret-p.mixer.moves()
		reference := l.reference[move/p.replier.actions]
		for _, base := range l.base {
			m.AddDifference(i, 0, &p.payoffs, reference, move, base)
		}
		for _, v := range l.nonbasic {
			switch j := d.Column(v); {
			case v < p.mixer.moves():
				m.AddDifference(i, j, &p.payoffs, reference, move, v)
				m.AddDifference(i, j, &p.payoffs, move, reference, l.base[v/p.mixer.actions])
			case v == p.regret(reference):
				m.SetUnit(i, j, 1)
			}
		}
	}
}

// key identifies a vertex, whatever its basis, by which variables are positive.
func (p *response) key(d *polyhedron.Dictionary) string {
	variables := p.mixer.moves() + p.replier.moves()
	key := make([]byte, (variables+7)/8)
	for v := range variables {
		if d.Positive(v) {
			key[v/8] |= 1 << (v % 8)
		}
	}
	return string(key)
}

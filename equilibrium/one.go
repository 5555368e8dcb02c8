package equilibrium

import (
	"context"
	"math/big"
	"math/bits"

	"github.com/agon/agon/equilibrium/internal/polyhedron"
	"github.com/agon/agon/game"
)

// One returns an equilibrium of a game, always the same one. If the game is
// symmetric then so is the equilibrium: both roles have the same strategy.
//
// It follows the linear tracing procedure from the uniform prior, by Lemke's
// algorithm. Each player starts with a best reply to an opponent who picks at
// random, and keeps to best replies as belief shifts from that prior to what
// the opponent is really doing. Ties at the start go to the earlier action.
//
// The only error is the context's.
func One(ctx context.Context, g *game.Game) (Equilibrium, error) {
	f, err := newAgentForm(ctx, g)
	if err != nil {
		return Equilibrium{}, err
	}
	t := newTracing(f)
	d, err := t.start(ctx)
	if err != nil {
		return Equilibrium{}, err
	}
	// The path cannot run off to infinity, as the probabilities are bounded,
	// nor return to its start, where the perturbed best replies are unique.
	for entering := t.belief(); d.Positive(t.doubt()); {
		left, err := d.Enter(ctx, entering)
		if err != nil {
			return Equilibrium{}, err
		}
		entering = (left + t.moves) % (2 * t.moves)
	}
	return f.equilibrium(ctx, func(role game.Role, move int) *big.Rat {
		p := d.Value(t.first[role] + move)
		return p.Quo(p, big.NewRat(int64(f.seats[role].actions), 1))
	})
}

// A tracing is the linear complementarity problem of the tracing procedure.
// Its variables are a weight for each move, a regret for each move, the belief
// that the opponent is really playing, and the doubt, which is 1 minus that.
// A type's weights sum to the belief times its number of actions, so that the
// prior gives each move a weight of exactly the doubt.
type tracing struct {
	*agentForm
	// roles has only the row in a symmetric game, where it plays itself.
	roles []game.Role
	first [2]int // the variable of each role's first move
	moves int
}

func newTracing(f *agentForm) *tracing {
	t := &tracing{agentForm: f, roles: []game.Role{game.Row}, moves: f.seats[game.Row].moves()}
	if !f.game.Symmetric() {
		t.roles = append(t.roles, game.Column)
		t.first[game.Column] = t.moves
		t.moves += f.seats[game.Column].moves()
	}
	return t
}

func (t *tracing) regret(v int) int { return t.moves + v }
func (t *tracing) belief() int      { return 2 * t.moves }
func (t *tracing) doubt() int       { return 2*t.moves + 1 }

// start returns the dictionary with no belief, in which each type's first best
// reply to the prior is ready to take its weight.
func (t *tracing) start(ctx context.Context) (*polyhedron.Dictionary, error) {
	prior, best := make([]big.Int, t.moves), make([]int, t.moves) // by move
	var regrets, weights, nonbasic []int
	size := 0
	for _, role := range t.roles {
		s, first := &t.seats[role], t.first[role]
		// The belief's coefficient sums two differences for each of the opponent's moves.
		size = max(size, s.size()+2+bits.Len(uint(t.moves)))
		for move, row := range s.payoffs {
			for j := range row {
				prior[first+move].Add(&prior[first+move], &row[j])
			}
		}
		for from := first; from < first+s.moves(); from += s.actions {
			b := from + argmax(s.actions, (*big.Int).Cmp, func(a int) *big.Int { return &prior[from+a] })
			for v := from; v < from+s.actions; v++ {
				if best[v] = b; v == b {
					weights, nonbasic = append(weights, v), append(nonbasic, t.regret(v))
				} else {
					regrets, nonbasic = append(regrets, t.regret(v)), append(nonbasic, v)
				}
			}
		}
	}
	// With the regrets first, their perturbation outweighs that of the weights.
	basic := append(append(regrets, weights...), t.doubt())
	d := new(polyhedron.Dictionary)
	d.Reset(t.doubt()+1, basic, append(nonbasic, t.belief()), size)
	d.Perturb()

	m, belief := &d.Matrix, d.Column(t.belief())
	m.SetUnit(d.Row(t.doubt()), 0, 1)
	m.SetUnit(d.Row(t.doubt()), belief, -1)
	for _, role := range t.roles {
		s := &t.seats[role]
		for v := t.first[role]; v < t.first[role]+s.moves(); v++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if v == best[v] {
				m.Set(d.Row(v), belief, big.NewInt(int64(s.actions)))
				continue
			}
			m.SetUnit(d.Row(best[v]), d.Column(v), -1)
			t.fillRegret(d, role, v, best, new(big.Int).Sub(&prior[best[v]], &prior[v]))
		}
	}
	return d, nil
}

// fillRegret writes the row of a move's regret, given its regret against the prior.
func (t *tracing) fillRegret(d *polyhedron.Dictionary, role game.Role, v int, best []int, prior *big.Int) {
	m, i := &d.Matrix, d.Row(t.regret(v))
	payoffs, first := t.seats[role].payoffs, t.first[role]
	other, otherFirst := &t.seats[role.Other()], t.first[role.Other()]
	loss := func(z *big.Int, against int) *big.Int {
		return z.Sub(&payoffs[best[v]-first][against-otherFirst], &payoffs[v-first][against-otherFirst])
	}
	m.Set(i, 0, prior)
	m.SetUnit(i, d.Column(t.regret(best[v])), 1)
	var sum, base, z big.Int
	for from := otherFirst; from < otherFirst+other.moves(); from += other.actions {
		sum.Add(&sum, loss(&base, best[from]))
		for u := from; u < from+other.actions; u++ {
			if u != best[u] {
				m.Set(i, d.Column(u), z.Sub(loss(&z, u), &base))
			}
		}
	}
	sum.Mul(&sum, big.NewInt(int64(other.actions)))
	m.Set(i, d.Column(t.belief()), sum.Sub(&sum, prior))
}

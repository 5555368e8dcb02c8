package equilibrium

import (
	"context"
	"iter"
	"math/big"
	"slices"

	"github.com/agon/agon/equilibrium/internal/integer"
	"github.com/agon/agon/game"
)

// A tracing is a place on the path of the tracing procedure.
//
// Each move has a weight and a regret, of which one is zero. The belief rises
// from 0 to 1, and the doubt is the rest. A type's weights sum to the belief
// times its number of actions, and the prior adds the doubt to every weight.
//
// Few types mix at any one time, so a whole dictionary would be mostly waste.
// Instead each type has a key move, which takes the weight that its others
// leave, and only the equations for those others are solved.
type tracing struct {
	form *agentForm
	// first is where each role's moves begin. In a symmetric game there is one
	// population, which plays itself, and both are 0.
	first  [2]int
	moves  []tracedMove
	agents []agent
	mixed  []int    // the moves, other than keys, whose weight is basic
	next   variable // the one that enters; its partner has just left
}

// An agent is one type of one player.
type agent struct{ actions, key int }

// A tracedMove is one agent's action, with what it pays.
type tracedMove struct {
	agent int
	// payoffs is against the opponent's moves, which begin at opponent.
	payoffs  []big.Int
	opponent int
	// prior is what the move is worth against the prior, and slope what it
	// gains with belief if every agent keeps to its key.
	prior, slope big.Int
	weighted     bool // whether its weight is basic
}

// payoff returns what the move pays against another, or nil if that is a move of the same player.
func (m *tracedMove) payoff(against int) *big.Int {
	if j := against - m.opponent; j >= 0 && j < len(m.payoffs) {
		return &m.payoffs[j]
	}
	return nil
}

// A variable is the weight or regret of a move, the belief or the doubt.
type variable struct {
	kind variableKind
	move int
}

// A variableKind says which of those four a variable is.
type variableKind int

const (
	belief variableKind = iota
	doubt
	weight
	regret
)

// newTracing starts with no belief, and each agent's first best reply to the prior as its key.
func newTracing(f *agentForm) *tracing {
	t := &tracing{form: f, next: variable{kind: belief}}
	roles := game.Role(1)
	if !f.game.Symmetric() {
		t.first[game.Column] = f.seats[game.Row].moves()
		roles = 2
	}
	t.moves = make([]tracedMove, t.first[game.Column]+f.seats[game.Column].moves())
	for role := range roles {
		s := &f.seats[role]
		for k := range s.types {
			from := t.first[role] + k*s.actions
			for a := range s.actions {
				m := &t.moves[from+a]
				m.agent, m.payoffs, m.opponent = len(t.agents), s.payoffs[k*s.actions+a], t.first[role.Other()]
				for j := range m.payoffs {
					m.prior.Add(&m.prior, &m.payoffs[j])
				}
				m.slope.Neg(&m.prior)
			}
			key := from + argmax(s.actions, (*big.Int).Cmp, func(a int) *big.Int { return &t.moves[from+a].prior })
			t.agents = append(t.agents, agent{s.actions, key})
			t.moves[key].weighted = true
		}
	}
	for _, a := range t.agents {
		t.addToSlopes(a.key, a.actions)
	}
	return t
}

// addToSlopes adds a multiple of the payoffs against a move.
func (t *tracing) addToSlopes(move, times int) {
	factor, z, against := big.NewInt(int64(times)), new(big.Int), &t.moves[move]
	for v := range against.payoffs {
		m := &t.moves[against.opponent+v]
		m.slope.Add(&m.slope, z.Mul(m.payoff(move), factor))
	}
}

func (t *tracing) key(move int) int { return t.agents[t.moves[move].agent].key }

// hasRegret reports whether a move's regret is basic.
func (t *tracing) hasRegret(move int) bool {
	return !t.moves[move].weighted && (t.next.kind == belief || move != t.next.move)
}

// basic lists the basic variables that can leave, the doubt first.
func (t *tracing) basic() iter.Seq[variable] {
	return func(yield func(variable) bool) {
		more := yield(variable{kind: doubt})
		for move := 0; more && move < len(t.moves); move++ {
			switch {
			case t.moves[move].weighted:
				more = yield(variable{weight, move})
			case t.hasRegret(move):
				more = yield(variable{regret, move})
			}
		}
	}
}

// exchange makes the next variable basic in place of another, whose partner enters next.
func (t *tracing) exchange(leaving variable) {
	if t.next.kind == weight {
		t.mixed = append(t.mixed, t.next.move)
		t.moves[t.next.move].weighted = true
	}
	if leaving.kind == regret {
		t.next = variable{weight, leaving.move}
		return
	}
	t.next = variable{regret, leaving.move}
	t.moves[leaving.move].weighted = false
	unmixed := leaving.move
	if a := &t.agents[t.moves[leaving.move].agent]; a.key == leaving.move {
		unmixed = t.mixed[slices.IndexFunc(t.mixed, func(move int) bool { return t.key(move) == leaving.move })]
		t.addToSlopes(a.key, -a.actions)
		t.addToSlopes(unmixed, a.actions)
		a.key = unmixed
	}
	t.mixed = slices.DeleteFunc(t.mixed, func(move int) bool { return move == unmixed })
}

// entering returns the first effect of raising the next variable by 1.
func (t *tracing) entering() *vector {
	switch t.next.kind {
	case weight:
		return t.shift(t.next.move)
	case regret:
		// To tie with its key only after a bonus is to have that much regret.
		return t.bonus(t.next.move)
	}
	return t.moreBelief()
}

// A basis holds the solved equations at one place on the path: as many moves
// must tie with their keys as there are ways to adjust the weights and belief.
type basis struct {
	*tracing
	ties        []int
	adjustments []*vector
	inverse     [][]*big.Int // by adjustment and tie
	denominator *big.Int
}

func (t *tracing) invert(ctx context.Context) (*basis, error) {
	b := &basis{tracing: t}
	if t.next.kind != belief {
		b.ties = append(slices.Clone(t.mixed), t.next.move)
		for _, move := range t.mixed {
			b.adjustments = append(b.adjustments, t.shift(move))
		}
		b.adjustments = append(b.adjustments, t.moreBelief())
	}
	effects := make([][]*big.Int, len(b.ties))
	for i, move := range b.ties {
		for _, adjustment := range b.adjustments {
			effects[i] = append(effects[i], adjustment.value(variable{regret, move}))
		}
	}
	var err error
	b.inverse, b.denominator, err = integer.Invert(ctx, effects)
	return b, err
}

// restoreTies returns a vector with the adjustments that restore every tie, all
// multiplied by the denominator.
func (b *basis) restoreTies(p *vector) *vector {
	amounts, z := make([]big.Int, len(b.adjustments)), new(big.Int)
	for i, move := range b.ties {
		if gap := p.value(variable{regret, move}); gap.Sign() != 0 {
			for j := range amounts {
				amounts[j].Sub(&amounts[j], z.Mul(b.inverse[j][i], gap))
			}
		}
	}
	settled := b.newVector()
	settled.add(p, b.denominator)
	for j, adjustment := range b.adjustments {
		settled.add(adjustment, &amounts[j])
	}
	return settled
}

package equilibrium

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/num"
)

// An agentForm is a game in which each type that can occur chooses for itself.
// It grows with the sum of the types' actions, where the normal form grows
// with their product.
type agentForm struct {
	game  *game.Game
	seats [2]seat
}

// A seat is one role of an agent form. Its moves are its pairs of a type that
// can occur and an action, numbered from 0 by type and then action.
type seat struct {
	types   []int // those of positive probability
	actions int
	// payoffs is indexed by the seat's move and then the opponent's. Each is weighted by the
	// probability of the opponent's type, and each type's rows are scaled to whole numbers.
	payoffs [][]big.Int
}

func (s *seat) moves() int { return len(s.types) * s.actions }

// dimension returns the number of probabilities that a strategy can vary freely.
func (s *seat) dimension() int { return len(s.types) * (s.actions - 1) }

// size returns the bit length of the largest payoff.
func (s *seat) size() int {
	size := 0
	for _, row := range s.payoffs {
		for j := range row {
			size = max(size, row[j].BitLen())
		}
	}
	return size
}

// withTypes returns an agent form whose seats have no payoffs yet.
func withTypes(g *game.Game) *agentForm {
	f := &agentForm{game: g}
	for role := range game.Role(2) {
		s := &f.seats[role]
		s.actions = g.NumActions(role)
		for t := range g.NumTypes(role) {
			if g.TypeProbability(role, t).Sign() > 0 {
				s.types = append(s.types, t)
			}
		}
	}
	return f
}

func newAgentForm(ctx context.Context, g *game.Game) (*agentForm, error) {
	f := withTypes(g)
	for role := range game.Role(2) {
		if role == game.Column && g.Symmetric() {
			f.seats[role] = f.seats[game.Row]
			break
		}
		s, weights := &f.seats[role], f.weights(role.Other())
		for _, t := range s.types {
			rows, err := f.wholePayoffs(ctx, role, t, weights)
			if err != nil {
				return nil, err
			}
			s.payoffs = append(s.payoffs, rows...)
		}
	}
	return f, nil
}

// weights returns whole numbers in the ratio of the probabilities of a seat's types.
func (f *agentForm) weights(role game.Role) []*big.Int {
	var probabilities []*big.Rat
	for _, t := range f.seats[role].types {
		probabilities = append(probabilities, f.game.TypeProbability(role, t))
	}
	return num.Whole(probabilities)
}

// wholePayoffs returns one type's rows of payoffs. Best replies do not change
// when a column is shifted or the whole is scaled, so it uses both to keep the
// numbers small.
func (f *agentForm) wholePayoffs(ctx context.Context, role game.Role, t int, weights []*big.Int) ([][]big.Int, error) {
	other, unit := &f.seats[role.Other()], f.game.Denominator()
	rows := make([][]big.Int, f.seats[role].actions)
	first, divisor := make([]big.Int, other.moves()), new(big.Int)
	for a := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		rows[a] = make([]big.Int, other.moves())
		for j := range rows[a] {
			k := j / other.actions
			payoff := f.payoff(role, t, a, other.types[k], j%other.actions)
			p := rows[a][j].Mul(payoff.Num(), unit)
			if !payoff.IsInt() {
				p.Quo(p, payoff.Denom())
			}
			if a == 0 {
				first[j].Set(p)
			}
			p.Mul(p.Sub(p, &first[j]), weights[k])
			if divisor.BitLen() != 1 {
				divisor.GCD(nil, nil, divisor, p)
			}
		}
	}
	if divisor.BitLen() > 1 {
		for _, row := range rows {
			for j := range row {
				row[j].Quo(&row[j], divisor)
			}
		}
	}
	return rows, nil
}

func (f *agentForm) payoff(role game.Role, myType, myAction, otherType, otherAction int) *big.Rat {
	play := game.Play{Action: myAction, OpponentAction: otherAction, Type: myType, OpponentType: otherType}
	return f.game.Payoff(role, play.Outcome(role))
}

// equilibrium completes an equilibrium from a function that returns a new
// copy of the probability of each move.
func (f *agentForm) equilibrium(ctx context.Context, probability func(role game.Role, move int) *big.Rat) (Equilibrium, error) {
	var e Equilibrium
	for role := range game.Role(2) {
		s := &f.seats[role]
		e.Strategies[role] = make([][]*big.Rat, f.game.NumTypes(role))
		for move := range s.moves() {
			mix := &e.Strategies[role][s.types[move/s.actions]]
			*mix = append(*mix, probability(role, move))
		}
	}
	for role := range game.Role(2) {
		e.Payoffs[role] = new(big.Rat)
		against := f.movesMade(role.Other(), e.Strategies[role.Other()])
		for t, mix := range e.Strategies[role] {
			if err := ctx.Err(); err != nil {
				return Equilibrium{}, err
			}
			if mix == nil {
				e.Strategies[role][t] = f.firstBestReply(role, t, against)
				continue
			}
			// Every action in use pays the same.
			p := f.expected(role, t, slices.IndexFunc(mix, func(p *big.Rat) bool { return p.Sign() > 0 }), against)
			e.Payoffs[role].Add(e.Payoffs[role], p.Mul(p, f.game.TypeProbability(role, t)))
		}
	}
	return e, nil
}

// A moveProbability is how likely a player is to have a type and play an action.
type moveProbability struct {
	typ, action int
	probability *big.Rat
}

// movesMade lists the moves that a strategy makes.
func (f *agentForm) movesMade(role game.Role, strategy [][]*big.Rat) []moveProbability {
	var chances []moveProbability
	for _, t := range f.seats[role].types {
		weight := f.game.TypeProbability(role, t)
		for a, p := range strategy[t] {
			if p.Sign() > 0 {
				chances = append(chances, moveProbability{t, a, new(big.Rat).Mul(p, weight)})
			}
		}
	}
	return chances
}

// expected returns what an action pays a type against the opponent's moves.
func (f *agentForm) expected(role game.Role, t, action int, against []moveProbability) *big.Rat {
	sum := new(big.Rat)
	for _, c := range against {
		if p := f.payoff(role, t, action, c.typ, c.action); p.Sign() != 0 {
			sum.Add(sum, p.Mul(p, c.probability))
		}
	}
	return sum
}

func (f *agentForm) firstBestReply(role game.Role, t int, against []moveProbability) []*big.Rat {
	actions := f.seats[role].actions
	return pure(actions, argmax(actions, (*big.Rat).Cmp, func(a int) *big.Rat { return f.expected(role, t, a, against) }))
}

// pure returns the mix that always plays one action.
func pure(actions, action int) []*big.Rat {
	mix := make([]*big.Rat, actions)
	for a := range mix {
		mix[a] = new(big.Rat)
	}
	mix[action].SetInt64(1)
	return mix
}

// argmax returns the first of 0 to n-1 with the greatest value.
func argmax[T any](n int, compare func(T, T) int, value func(int) T) int {
	best, most := 0, value(0)
	for i := 1; i < n; i++ {
		if v := value(i); compare(v, most) > 0 {
			best, most = i, v
		}
	}
	return best
}

package bargain

import (
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// maxTypePairs bounds the work of a round, and what there is to learn.
const maxTypePairs = 4

// A policy holds an action for each of a player's types.
type policy []int

// A stance is a player's two ways to play.
type stance struct {
	// claim is the policy that pays most if the other player makes the best of it.
	claim policy
	// concession is the best reply to the other player's claim.
	concession policy
}

// yielded reports whether an action departs from the claim, as the concession does.
func (s stance) yielded(ownType, action int) bool {
	return action != s.claim[ownType] && action == s.concession[ownType]
}

// Terms are what is at stake on one side of a game. They are immutable.
type Terms struct {
	mine, theirs stance
	draws        []draw
}

// A draw is one way in which a round's types can fall.
type draw struct {
	ownType, opponentType int
	probability           float64
	// payoffs is by own action and then the opponent's, scaled to lie from 0 to 1.
	payoffs [2][2]float64
}

// NewTerms reads the terms from the payoffs. It returns an input error unless
// the game is a small one with something to bargain over.
func NewTerms(side game.Side) (*Terms, error) {
	g, me := side.Game(), side.Role()
	if side.NumActions() != 2 || side.NumOpponentActions() != 2 {
		return nil, input.Errorf("it needs two actions a side, as in bos")
	}
	if pairs := side.NumTypes() * side.NumOpponentTypes(); pairs > maxTypePairs {
		return nil, input.Errorf("it handles up to %d combinations of types, and %s has %d", maxTypePairs, g.Name(), pairs)
	}
	var stances [2]stance
	for _, r := range []game.Role{game.Row, game.Column} {
		stances[r].claim, stances[r.Other()].concession = bestClaim(g, r)
	}
	for _, r := range []game.Role{game.Row, game.Column} {
		own, other := stances[r], stances[r.Other()]
		winning := expected(g, r, own.claim, other.concession)
		yielding := expected(g, r, own.concession, other.claim)
		clashing := expected(g, r, own.claim, other.claim)
		if winning.Cmp(yielding) <= 0 || yielding.Cmp(clashing) <= 0 {
			return nil, input.Errorf("it needs a game like bos, where each player prefers having their way to giving way, and giving way to a clash")
		}
	}
	return &Terms{stances[me], stances[me.Other()], drawsOf(side)}, nil
}

// bestClaim returns a role's best commitment, and the other's best reply to it.
func bestClaim(g *game.Game, r game.Role) (claim, reply policy) {
	replyTo := func(p policy) policy {
		return bestPolicy(g, r.Other(), func(q policy) *big.Rat { return expected(g, r.Other(), q, p) })
	}
	claim = bestPolicy(g, r, func(p policy) *big.Rat { return expected(g, r, p, replyTo(p)) })
	return claim, replyTo(claim)
}

// bestPolicy returns the first of a role's policies that has the highest value.
func bestPolicy(g *game.Game, r game.Role, value func(policy) *big.Rat) (best policy) {
	var top *big.Rat
	for actions := range 1 << g.NumTypes(r) {
		p := make(policy, g.NumTypes(r))
		for t := range p {
			p[t] = actions >> t & 1
		}
		if v := value(p); top == nil || v.Cmp(top) > 0 {
			best, top = p, v
		}
	}
	return best
}

// expected returns what a role earns in a round with one policy against another.
func expected(g *game.Game, r game.Role, own, other policy) *big.Rat {
	sum := new(big.Rat)
	for t, action := range own {
		for u, reply := range other {
			p := game.Play{Action: action, OpponentAction: reply, Type: t, OpponentType: u}
			term := new(big.Rat).Mul(g.TypeProbability(r, t), g.TypeProbability(r.Other(), u))
			sum.Add(sum, term.Mul(term, g.Payoff(r, p.Outcome(r))))
		}
	}
	return sum
}

// drawsOf lists the draws by own type, then the opponent's. It scales payoffs
// exactly, so that their unit changes no move.
func drawsOf(side game.Side) []draw {
	g := side.Game()
	payoffs := make([]*big.Rat, g.NumOutcomes())
	for i := range payoffs {
		payoffs[i] = g.Payoff(side.Role(), g.Outcome(i))
	}
	least, most := slices.MinFunc(payoffs, (*big.Rat).Cmp), slices.MaxFunc(payoffs, (*big.Rat).Cmp)
	span := new(big.Rat).Sub(most, least)
	draws := make([]draw, side.NumTypes()*side.NumOpponentTypes())
	for i, payoff := range payoffs {
		p := g.Outcome(i).Play(side.Role())
		d := &draws[p.Type*side.NumOpponentTypes()+p.OpponentType]
		d.ownType, d.opponentType = p.Type, p.OpponentType
		d.probability = num.Float(new(big.Rat).Mul(side.TypeProbability(p.Type), side.OpponentTypeProbability(p.OpponentType)))
		above := new(big.Rat).Sub(payoff, least)
		d.payoffs[p.Action][p.OpponentAction] = num.Float(above.Quo(above, span))
	}
	return draws
}

package game

import "math/big"

// A Side is a game as one of its players sees it. Actions and types are
// indexes, and a player without types has the one type 0.
type Side struct {
	game *Game
	role Role
}

// A Play is an [Outcome] as one player sees it.
type Play struct {
	Action, OpponentAction int
	Type, OpponentType     int
}

// Side returns the game as a role sees it. Both roles see a symmetric game
// from the row's side, so that neither can use its seat to break the symmetry.
func (g *Game) Side(r Role) Side {
	if g.symmetric {
		r = Row
	}
	return Side{g, r}
}

// Play returns the outcome as the player in a role sees it.
func (o Outcome) Play(r Role) Play {
	return Play{o.Actions[r], o.Actions[r.Other()], o.Types[r], o.Types[r.Other()]}
}

// Outcome is the inverse of [Outcome.Play].
func (p Play) Outcome(r Role) Outcome {
	o := Outcome{[2]int{p.Action, p.OpponentAction}, [2]int{p.Type, p.OpponentType}}
	if r == Column {
		return o.swapped()
	}
	return o
}

// Game returns the whole game.
func (s Side) Game() *Game { return s.game }

// Role returns the role that the player is shown.
func (s Side) Role() Role { return s.role }

// Me returns the names of the player's own actions and types.
func (s Side) Me() Player { return s.game.Player(s.role) }

// Opponent returns the names of the opponent's actions and types.
func (s Side) Opponent() Player { return s.game.Player(s.role.Other()) }

// NumActions returns the number of the player's actions.
func (s Side) NumActions() int { return s.game.NumActions(s.role) }

// NumOpponentActions returns the number of the opponent's actions.
func (s Side) NumOpponentActions() int { return s.game.NumActions(s.role.Other()) }

// NumTypes returns the number of the player's types, at least 1.
func (s Side) NumTypes() int { return s.game.NumTypes(s.role) }

// NumOpponentTypes returns the number of the opponent's types, at least 1.
func (s Side) NumOpponentTypes() int { return s.game.NumTypes(s.role.Other()) }

// TypeProbability returns how likely the player is to be of type t in a round.
func (s Side) TypeProbability(t int) *big.Rat { return s.game.TypeProbability(s.role, t) }

// OpponentTypeProbability returns how likely the opponent is to be of type t in a round.
func (s Side) OpponentTypeProbability(t int) *big.Rat {
	return s.game.TypeProbability(s.role.Other(), t)
}

// Payoff returns what a play pays the player, to the nearest float64.
func (s Side) Payoff(p Play) float64 { return s.game.floats[s.game.Index(p.Outcome(s.role))][s.role] }

// OpponentPayoff returns what a play pays the opponent, to the nearest float64.
func (s Side) OpponentPayoff(p Play) float64 {
	return s.game.floats[s.game.Index(p.Outcome(s.role))][s.role.Other()]
}

// ExactPayoff returns what a play pays the player.
func (s Side) ExactPayoff(p Play) *big.Rat { return s.game.Payoff(s.role, p.Outcome(s.role)) }

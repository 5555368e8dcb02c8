package spatial

import (
	"math/big"

	"github.com/agon/agon/internal/input"
)

// MaxStrategies is the most strategies that a game may have.
const MaxStrategies = 256

// A Game says what cells earn. It never changes.
type Game struct {
	strategies int
	matrix     []*big.Rat // by own strategy, then the other's
	synergy    *big.Rat   // of the public goods game, which has no matrix
}

// NewGame returns the symmetric game in which strategy i earns payoffs[i][j]
// against j. With two strategies that is {{R, S}, {T, P}}.
func NewGame(payoffs [][]*big.Rat) (*Game, error) {
	g := &Game{strategies: len(payoffs)}
	if g.strategies < 2 || g.strategies > MaxStrategies {
		return nil, input.Errorf("a spatial game has 2 to %d strategies, not %d", MaxStrategies, g.strategies)
	}
	for i, row := range payoffs {
		if len(row) != g.strategies {
			return nil, input.Errorf("strategy %d has %d payoffs; give it one against each of the %d strategies", i, len(row), g.strategies)
		}
		for j, payoff := range row {
			if payoff == nil {
				return nil, input.Errorf("the payoff of strategy %d against %d is missing", i, j)
			}
			g.matrix = append(g.matrix, new(big.Rat).Set(payoff))
		}
	}
	return g, nil
}

// PublicGoods returns the game in which each cell heads a group of itself and
// its neighbours. A cooperator pays 1 into each of its groups, and each pot is
// multiplied by r and shared equally.
func PublicGoods(r *big.Rat) (*Game, error) {
	if r == nil || r.Sign() < 0 {
		return nil, input.Errorf("the public goods game needs a multiplier r of 0 or more, such as 4.5")
	}
	return &Game{strategies: 2, synergy: new(big.Rat).Set(r)}, nil
}

func weakDilemma(b *big.Rat) *Game {
	return &Game{strategies: 2, matrix: []*big.Rat{big.NewRat(1, 1), new(big.Rat), new(big.Rat).Set(b), new(big.Rat)}}
}

// Strategies returns the number of strategies.
func (g *Game) Strategies() int { return g.strategies }

// Payoff returns what one strategy earns against another, or nil in the public goods game.
func (g *Game) Payoff(own, other Strategy) *big.Rat {
	if g.matrix == nil {
		return nil
	}
	row := g.matrix[int(own)*g.strategies:][:g.strategies:g.strategies]
	return new(big.Rat).Set(row[other])
}

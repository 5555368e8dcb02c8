// Package game defines two-player games: actions, private types and exact payoffs.
//
// A [Game] is the view from outside, with a row and a column. A [Side] is the
// view from one seat, with a me and an opponent. Both are immutable, and safe
// to share among goroutines.
//
// [Load] and [Parse] read a game's file, and [New] makes one from a [Definition].
// What happens in a round is an [Outcome] of the game, and a [Play] of a side.
package game

import (
	"math/big"
	"slices"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
)

// Limits on a game's size.
const (
	maxActions  = 1000
	maxTypes    = 1000
	maxOutcomes = 1 << 20
	// maxUnitBits bounds the common denominator of the payoffs.
	maxUnitBits = 4096
)

// A Role is one of a game's two seats. It indexes every pair in this module.
type Role int

// The roles.
const (
	Row Role = iota
	Column
)

// Other returns the opposite role.
func (r Role) Other() Role { return 1 - r }

func (r Role) String() string {
	if r == Row {
		return "row"
	}
	return "column"
}

// A Player describes one seat of a game.
type Player struct {
	// Name is optional, as in "Alice".
	Name    string
	Actions []string
	// Types is empty for a player with no private information.
	Types []Type
}

// A Type is something that a player knows and its opponent does not. Each
// player's is drawn afresh every round, independently of the other's.
type Type struct {
	Name        string
	Probability *big.Rat
}

// An Outcome is what happened in one round, as indexes by role. A player
// without types has type 0.
type Outcome struct {
	Actions, Types [2]int
}

// A Definition is what [New] makes a game from.
type Definition struct {
	Name, Description string
	Row, Column       Player
	// Payoffs returns what an outcome pays each role. New calls it once for each.
	Payoffs func(Outcome) (row, column *big.Rat)
}

// A Game is a two-player game with any number of actions and types a side.
type Game struct {
	name, description string
	players           [2]Player
	payoffs           [][2]*big.Rat // by Index
	floats            [][2]float64
	unit              *big.Int
	symmetric         bool
}

// New checks a definition and returns its game.
func New(d Definition) (*Game, error) {
	g := &Game{name: d.Name, description: d.Description, unit: big.NewInt(1)}
	if err := input.CheckName(d.Name); err != nil {
		return nil, err
	}
	if err := checkPlayers(d.Row, d.Column); err != nil {
		return nil, err
	}
	if d.Payoffs == nil {
		return nil, input.Errorf("the game has no payoffs")
	}
	g.players = [2]Player{d.Row.clone(), d.Column.clone()}
	n := outcomes(d.Row, d.Column)
	g.payoffs, g.floats = make([][2]*big.Rat, n), make([][2]float64, n)
	for i := range n {
		row, column := d.Payoffs(g.Outcome(i))
		for role, p := range [2]*big.Rat{row, column} {
			if p == nil {
				return nil, input.Errorf("the outcome %v has no payoff", g.Outcome(i))
			}
			g.payoffs[i][role], g.floats[i][role] = new(big.Rat).Set(p), num.Float(p)
			if !p.IsInt() && num.LCM(g.unit, p.Denom()).BitLen() > maxUnitBits {
				return nil, input.Errorf("the payoffs' common denominator is past the limit of %d bits; write them as decimals", maxUnitBits)
			}
		}
	}
	g.symmetric = g.isSymmetric()
	return g, nil
}

func outcomes(row, column Player) int {
	return len(row.Actions) * len(column.Actions) * max(1, len(row.Types)) * max(1, len(column.Types))
}

func checkPlayers(row, column Player) error {
	for role, p := range [2]Player{row, column} {
		if err := p.check(); err != nil {
			return input.Errorf("%v: %v", Role(role), err)
		}
	}
	if n := outcomes(row, column); n > maxOutcomes {
		return input.Errorf("%d combinations of actions and types are past the limit of %d", n, maxOutcomes)
	}
	return nil
}

func (p Player) check() error {
	if p.Name != "" {
		if err := input.CheckName(p.Name); err != nil {
			return err
		}
	}
	if len(p.Actions) == 0 {
		return input.Errorf("there are no actions; list at least one")
	}
	if err := checkNames("action", p.Actions, maxActions); err != nil || len(p.Types) == 0 {
		return err
	}
	if err := checkNames("type", p.TypeNames(), maxTypes); err != nil {
		return err
	}
	var probabilities []*big.Rat
	for _, t := range p.Types {
		if t.Probability == nil || !num.IsProbability(t.Probability) {
			return input.Errorf("the type %s needs a probability from 0 to 1", input.Quote(t.Name))
		}
		probabilities = append(probabilities, t.Probability)
	}
	return num.CheckSum(probabilities)
}

func checkNames(what string, names []string, limit int) error {
	if len(names) > limit {
		return input.Errorf("%d %ss are past the limit of %d", len(names), what, limit)
	}
	seen := map[string]bool{}
	for _, name := range names {
		if err := input.CheckName(name); err != nil {
			return err
		}
		if seen[input.Fold(name)] {
			return input.Errorf("the %s %s is listed twice; give each its own name", what, input.Quote(name))
		}
		seen[input.Fold(name)] = true
	}
	return nil
}

func (p Player) clone() Player {
	p.Actions, p.Types = slices.Clone(p.Actions), slices.Clone(p.Types)
	for i, t := range p.Types {
		p.Types[i].Probability = new(big.Rat).Set(t.Probability)
	}
	return p
}

// TypeNames returns the names of the player's types, if it has any.
func (p Player) TypeNames() []string {
	var names []string
	for _, t := range p.Types {
		names = append(names, t.Name)
	}
	return names
}

func (g *Game) isSymmetric() bool {
	row, column := g.players[Row], g.players[Column]
	sameName := func(a, b string) bool { return input.Fold(a) == input.Fold(b) }
	sameType := func(a, b Type) bool { return sameName(a.Name, b.Name) && a.Probability.Cmp(b.Probability) == 0 }
	if !slices.EqualFunc(row.Actions, column.Actions, sameName) || !slices.EqualFunc(row.Types, column.Types, sameType) {
		return false
	}
	for i, p := range g.payoffs {
		if p[Row].Cmp(g.payoffs[g.Index(g.Outcome(i).swapped())][Column]) != 0 {
			return false
		}
	}
	return true
}

func (o Outcome) swapped() Outcome {
	return Outcome{[2]int{o.Actions[1], o.Actions[0]}, [2]int{o.Types[1], o.Types[0]}}
}

// Name returns the game's name.
func (g *Game) Name() string { return g.name }

// Description returns a line about the game, or "".
func (g *Game) Description() string { return g.description }

// Symmetric reports whether both roles have the same actions, types and payoffs.
func (g *Game) Symmetric() bool { return g.symmetric }

// Player returns a copy of a role's description.
func (g *Game) Player(r Role) Player { return g.players[r].clone() }

// NumActions returns the number of a role's actions.
func (g *Game) NumActions(r Role) int { return len(g.players[r].Actions) }

// NumTypes returns the number of a role's types: 1 if it has no private information.
func (g *Game) NumTypes(r Role) int { return max(1, len(g.players[r].Types)) }

// TypeProbability returns how likely a role is to be of type t.
func (g *Game) TypeProbability(r Role, t int) *big.Rat {
	if len(g.players[r].Types) == 0 {
		return big.NewRat(1, 1)
	}
	return new(big.Rat).Set(g.players[r].Types[t].Probability)
}

// NumOutcomes returns the number of combinations of actions and types.
func (g *Game) NumOutcomes() int { return len(g.payoffs) }

// Index numbers the outcomes from 0: by row's type, then column's type, then
// row's action, then column's action, the last changing fastest.
func (g *Game) Index(o Outcome) int {
	types := o.Types[Row]*g.NumTypes(Column) + o.Types[Column]
	return (types*g.NumActions(Row)+o.Actions[Row])*g.NumActions(Column) + o.Actions[Column]
}

// Outcome is the inverse of [Game.Index].
func (g *Game) Outcome(index int) Outcome {
	var o Outcome
	index, o.Actions[Column] = index/g.NumActions(Column), index%g.NumActions(Column)
	index, o.Actions[Row] = index/g.NumActions(Row), index%g.NumActions(Row)
	o.Types[Row], o.Types[Column] = index/g.NumTypes(Column), index%g.NumTypes(Column)
	return o
}

// Payoff returns what an outcome pays a role.
func (g *Game) Payoff(r Role, o Outcome) *big.Rat { return new(big.Rat).Set(g.payoffs[g.Index(o)][r]) }

// Denominator returns the least number that makes every payoff whole when multiplied by it.
func (g *Game) Denominator() *big.Int { return new(big.Int).Set(g.unit) }

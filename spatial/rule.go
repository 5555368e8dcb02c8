package spatial

import (
	"math/big"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial/internal/montecarlo"
)

// A Rule says how a cell takes its next strategy.
//
// A rule may also have a method Check() error, with which [Model.Check] lets it
// refuse its parameters, and may be an [Imitator].
type Rule interface {
	// Next returns the cell's next strategy. It must depend only on the cell and
	// the draws, and keep neither: several goroutines may call it at once, in any order.
	Next(c Cell, draws *random.Stream) Strategy
	// String returns the rule's name and parameters, as in "fermi:temperature=0.1".
	// It is how a checkpoint knows its rule.
	String() string
}

// An Imitator is a rule that promises to return only the strategy of the cell
// or of a neighbour. That lets a run stop working once one strategy is left.
type Imitator interface {
	Rule
	OnlyImitates()
}

// A Cell is a cell of a lattice, or a node of a graph, as a [Rule] sees it.
type Cell struct {
	world *montecarlo.World
	node  uint32
}

// Strategy returns what the cell plays now.
func (c Cell) Strategy() Strategy { return Strategy(c.world.Strategy[c.node]) }

// Strategies returns the number of strategies in the game.
func (c Cell) Strategies() int { return c.world.Strategies }

// Payoff returns what the cell earns now, rounded in the same way on every CPU.
func (c Cell) Payoff() float64 { return c.world.Payoff(c.node) }

// Compare returns -1, 0 or 1 as the cell earns less than another, exactly the same, or more.
func (c Cell) Compare(other Cell) int { return c.world.Compare(c.node, other.node) }

// Degree returns the number of the cell's neighbours, which may be 0. Self-play does not add to it.
func (c Cell) Degree() int { return c.world.Net.Degree(c.node) }

// Neighbor returns a neighbour, from 0 to Degree() - 1: in reading order on a
// lattice, and in the order of their numbers in a graph.
func (c Cell) Neighbor(i int) Cell {
	return Cell{c.world, c.world.Net.Around(c.node).At(i)}
}

// Best returns the classic rule: a cell copies whoever earns most among itself
// and its neighbours, and [Model.Ties] settles ties. All its values are equal.
func Best() Rule { return builtInRule{name: "best"} }

// Fermi returns the rule in which a cell copies one random neighbour with
// probability 1 / (1 + exp((mine - theirs) / temperature)). At temperature 0
// that is 1, 1/2 or 0.
func Fermi(temperature *big.Rat) Rule {
	r := builtInRule{name: "fermi", rule: montecarlo.Rule{Kind: montecarlo.Fermi}}
	if temperature != nil {
		r.parameter, r.rule.Temperature = new(big.Rat).Set(temperature), num.Float(temperature)
	}
	return r
}

// Proportional returns the rule in which a cell copies one random neighbour
// with probability (theirs - mine) / (n * the range of one game's payoffs), where
// n is the larger of their numbers of games, or 1 if payoffs are averaged.
func Proportional() Rule {
	return builtInRule{name: "proportional", rule: montecarlo.Rule{Kind: montecarlo.Proportional}}
}

// DeathBirth returns the rule in which a cell dies, and its neighbours compete
// for its place in proportion to their fitness, 1 - selection + selection * payoff.
func DeathBirth(selection *big.Rat) Rule {
	return fitnessRule("death-birth", montecarlo.DeathBirth, selection)
}

// BirthDeath returns the rule in which a parent is picked from all cells in
// proportion to its fitness, 1 - selection + selection * payoff, and its
// offspring replaces a random neighbour. It needs [UpdateAsync].
//
// Its Next gives the new strategy of a cell that is known to be the one replaced.
func BirthDeath(selection *big.Rat) Rule {
	return fitnessRule("birth-death", montecarlo.BirthDeath, selection)
}

func fitnessRule(name string, kind montecarlo.Kind, selection *big.Rat) Rule {
	r := builtInRule{name: name, rule: montecarlo.Rule{Kind: kind}}
	if selection != nil {
		r.parameter, r.rule.Selection = new(big.Rat).Set(selection), num.Float(selection)
	}
	return r
}

// A builtInRule is one of this package's rules, with its parameter.
type builtInRule struct {
	name      string
	parameter *big.Rat // the temperature or the strength of selection
	rule      montecarlo.Rule
}

func (r builtInRule) Next(c Cell, draws *random.Stream) Strategy {
	return Strategy(r.rule.Draw(c.world, c.node, draws))
}

func (builtInRule) OnlyImitates() {}

func (r builtInRule) String() string {
	switch {
	case r.parameter == nil:
		return r.name
	case r.usesFitness():
		return r.name + ":selection=" + num.String(r.parameter)
	}
	return r.name + ":temperature=" + num.String(r.parameter)
}

func (r builtInRule) usesFitness() bool {
	return r.rule.Kind == montecarlo.DeathBirth || r.rule.Kind == montecarlo.BirthDeath
}

func (r builtInRule) Check() error {
	switch {
	case r.rule.Kind == montecarlo.Fermi && (r.parameter == nil || r.parameter.Sign() < 0):
		return input.Errorf("the fermi rule needs a temperature of 0 or more, such as 0.1")
	case r.usesFitness() && (r.parameter == nil || !num.IsProbability(r.parameter)):
		return input.Errorf("the %s rule needs a strength of selection from 0 to 1, such as 0.01", r.name)
	}
	return nil
}

// Package fsm runs finite-state machines that have been compiled to tables.
//
// A [Table] plays through the general [repeated.Agent] interface like any other
// agent. In an [Arena], two tables make a [Pair], for which a [Runner] gives the same scores much faster.
package fsm

import (
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/repeated"
)

// A Table is a machine for one side of one game. It is immutable once built.
type Table struct {
	Side   game.Side
	States []string
	Start  int
	// Choices holds, for each state and then each own type, an action, or the
	// complement (^) of an index into Mixes.
	Choices []int32
	Mixes   []Mix
	// Next holds, for each state and then each observation, the state that follows.
	Next  []int32
	Sight Sight
	// Notes are things to tell the user, such as warnings.
	Notes []string
}

// A Mix is a mixed action.
type Mix struct {
	Probabilities []*big.Rat
	// Floats holds the nearest float64 to each.
	Floats []float64
	dist   *matchrand.Dist
}

// describe lists the actions that the mix can play, each with a separator and its probability.
func (m Mix) describe(actions []string, separator string) string {
	var parts []string
	for action, p := range m.Probabilities {
		if p.Sign() > 0 {
			parts = append(parts, actions[action]+separator+p.RatString())
		}
	}
	return strings.Join(parts, ", ")
}

// Choice returns the entry of Choices that plays actions with these probabilities.
func (t *Table) Choice(probabilities []*big.Rat) int32 {
	dist := matchrand.DistOf(probabilities)
	if dist.Certain() {
		return int32(dist.Pick(0))
	}
	floats := make([]float64, len(probabilities))
	for i, p := range probabilities {
		floats[i] = num.Float(p)
	}
	t.Mixes = append(t.Mixes, Mix{probabilities, floats, dist})
	return ^int32(len(t.Mixes) - 1)
}

// Stationary returns the one-state machine that plays each own type's probabilities.
func Stationary(side game.Side, byType [][]*big.Rat) *Table {
	t := &Table{Side: side, States: []string{""}, Next: []int32{0}, Sight: NewSight(side, [Parts]bool{})}
	for _, probabilities := range byType {
		t.Choices = append(t.Choices, t.Choice(probabilities))
	}
	return t
}

// DescribeChoices words what a state plays: once, or for each own type if they differ.
func (t *Table) DescribeChoices(state int) []string {
	me := t.Side.Me()
	var lines []string
	for _, choice := range t.choicesIn(state) {
		if choice >= 0 {
			lines = append(lines, me.Actions[choice])
		} else {
			lines = append(lines, t.Mixes[^choice].describe(me.Actions, " "))
		}
	}
	if len(slices.Compact(slices.Clone(lines))) == 1 {
		return lines[:1]
	}
	for i, ownType := range me.Types {
		lines[i] = "if " + ownType.Name + ": " + lines[i]
	}
	return lines
}

// Probability returns how likely a state is to choose an action for an own type. Callers must not write to it.
func (t *Table) Probability(state, ownType, action int) *big.Rat {
	switch choice := t.choicesIn(state)[ownType]; {
	case choice < 0:
		return t.Mixes[^choice].Probabilities[action]
	case int(choice) == action:
		return big.NewRat(1, 1)
	}
	return new(big.Rat)
}

// choose returns a state's action for an own type and a draw.
func (t *Table) choose(state, ownType int, draw uint64) int {
	choice := t.Choices[state*t.Sight.sizes[OwnType]+ownType]
	if choice < 0 {
		return t.Mixes[^choice].dist.Pick(draw)
	}
	return int(choice)
}

// After returns the state that follows a round.
func (t *Table) After(state int, p game.Play) int {
	return int(t.Next[state*t.Sight.width+t.Sight.Observe(p)])
}

// Reachable reports, for each state, whether any outcomes lead to it.
func (t *Table) Reachable() []bool {
	reached := make([]bool, len(t.States))
	reached[t.Start] = true
	for todo := []int{t.Start}; len(todo) > 0; todo = todo[1:] {
		for _, next := range t.nextFrom(todo[0]) {
			if !reached[next] {
				reached[next] = true
				todo = append(todo, int(next))
			}
		}
	}
	return reached
}

// NewAgent returns an agent that plays the table from its start.
func (t *Table) NewAgent() repeated.Agent { return &agent{t, t.Start} }

// TableOf returns the table that an agent plays, or nil if it is no machine.
func TableOf(a repeated.Agent) *Table {
	if a, ok := a.(*agent); ok {
		return a.table
	}
	return nil
}

// An agent plays a table in one match.
type agent struct {
	table *Table
	state int
}

// Act draws in every round, needed or not, so that a Runner knows each round's
// draw without knowing the states before it.
func (a *agent) Act(v *repeated.View) int {
	if last, ok := v.Last(); ok {
		a.state = a.table.After(a.state, last)
	}
	return a.table.choose(a.state, v.Type(), v.Random().Uint64())
}

func (a *agent) State() string { return a.table.States[a.state] }

// Mixed reports whether a machine's agent has just played a mixed action.
func Mixed(machine repeated.Agent, ownType int) bool {
	a := machine.(*agent)
	return a.table.Choices[a.state*a.table.Sight.sizes[OwnType]+ownType] < 0
}

// The parts of a round's outcome that a machine can look at.
const (
	OwnAction = iota
	OpponentAction
	OwnType
	OpponentType
	Parts
)

// A Sight numbers the observations that a machine can tell apart. Leaving out
// the parts that it never looks at keeps its table small in a large game.
type Sight struct {
	sizes   [Parts]int
	strides [Parts]int // 0 for a part that is left out
	width   int
}

// NewSight returns the sight of a machine that looks at these parts.
func NewSight(side game.Side, looks [Parts]bool) Sight {
	s := Sight{sizes: [Parts]int{side.NumActions(), side.NumOpponentActions(), side.NumTypes(), side.NumOpponentTypes()}, width: 1}
	for part := Parts - 1; part >= 0; part-- {
		if looks[part] {
			s.strides[part] = s.width
			s.width *= s.sizes[part]
		}
	}
	return s
}

// Width returns the number of observations.
func (s *Sight) Width() int { return s.width }

// Observe returns the number of what the machine sees of a play.
func (s *Sight) Observe(p game.Play) int {
	return p.Action*s.strides[OwnAction] + p.OpponentAction*s.strides[OpponentAction] +
		p.Type*s.strides[OwnType] + p.OpponentType*s.strides[OpponentType]
}

// A Pattern gives a value for each part of an outcome, or Any.
type Pattern [Parts]int

// Any matches every value.
const Any = -1

// Each calls f with each observation that matches a pattern.
func (s *Sight) Each(p Pattern, f func(observation int)) { s.each(p, 0, 0, f) }

func (s *Sight) each(p Pattern, part, observation int, f func(int)) {
	switch {
	case part == Parts:
		f(observation)
	case p[part] != Any || s.strides[part] == 0:
		s.each(p, part+1, observation+p[part]*s.strides[part], f)
	default:
		for value := range s.sizes[part] {
			s.each(p, part+1, observation+value*s.strides[part], f)
		}
	}
}

// Names returns, for each part, the names of its values.
func Names(side game.Side) [Parts][]string {
	me, opponent := side.Me(), side.Opponent()
	return [Parts][]string{me.Actions, opponent.Actions, me.TypeNames(), opponent.TypeNames()}
}

// Describe words an observation with the keys of a machine file. It returns ""
// for a machine that looks at nothing.
func (s *Sight) Describe(names [Parts][]string, observation int) string {
	p := Pattern{Any, Any, Any, Any}
	for part, stride := range s.strides {
		if stride > 0 {
			p[part] = observation / stride % s.sizes[part]
		}
	}
	return p.Words(names)
}

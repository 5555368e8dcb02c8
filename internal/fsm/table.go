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
			continue
		}
		var parts []string
		for action, p := range t.Mixes[^choice].Probabilities {
			if p.Sign() > 0 {
				parts = append(parts, me.Actions[action]+" "+p.RatString())
			}
		}
		lines = append(lines, strings.Join(parts, ", "))
	}
	if len(slices.Compact(slices.Clone(lines))) == 1 {
		return lines[:1]
	}
	for i, ownType := range me.Types {
		lines[i] = "if " + ownType.Name + ": " + lines[i]
	}
	return lines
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

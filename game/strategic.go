package game

import (
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/internal/input"
)

// maxPlanTerms bounds the payoffs that are summed to make a strategic form.
const maxPlanTerms = 1 << 20

// StrategicForm returns the game without types in which each player picks a
// plan, which is an action for each of its types, and gets the expected payoff.
// Plans are in order of their actions, the last type's changing fastest, and
// have names like "stubborn if good, compromise if bad". A game without types
// is its own strategic form.
//
// It fails if a player has over 1000 plans, or if the pairs of plans times the
// pairs of types are over 2^20.
func (g *Game) StrategicForm() (*Game, error) {
	if len(g.players[Row].Types)+len(g.players[Column].Types) == 0 {
		return g, nil
	}
	var plans [2][][]int
	for role := range Role(2) {
		plans[role] = g.plans(role)
		if plans[role] == nil {
			return nil, input.Errorf("the strategic form would give the %v player %d^%d plans, an action for each type, which is past the limit of %d",
				role, g.NumActions(role), g.NumTypes(role), maxActions)
		}
	}
	types := g.NumTypes(Row) * g.NumTypes(Column)
	if cells := len(plans[Row]) * len(plans[Column]); cells > maxPlanTerms/types {
		return nil, input.Errorf("the strategic form would have %d cells for %d pairs of types, whose product is past the limit of %d", cells, types, maxPlanTerms)
	}
	return New(Definition{
		Name: g.name, Description: g.description,
		Row: g.players[Row].withPlans(plans[Row]), Column: g.players[Column].withPlans(plans[Column]),
		Payoffs: func(o Outcome) (row, column *big.Rat) {
			return g.expected(plans[Row][o.Actions[Row]], plans[Column][o.Actions[Column]])
		},
	})
}

// plans lists each way to give a role's types an action, or returns nil if there are too many.
func (g *Game) plans(r Role) [][]int {
	plans := [][]int{nil}
	for range g.NumTypes(r) {
		if len(plans)*g.NumActions(r) > maxActions {
			return nil
		}
		var longer [][]int
		for _, plan := range plans {
			for a := range g.NumActions(r) {
				longer = append(longer, append(slices.Clip(plan), a))
			}
		}
		plans = longer
	}
	return plans
}

// withPlans returns the player whose actions are the plans.
func (p Player) withPlans(plans [][]int) Player {
	if len(p.Types) == 0 {
		return p
	}
	var labels []string
	for _, plan := range plans {
		var parts []string
		for t, a := range plan {
			parts = append(parts, p.Actions[a]+" if "+p.Types[t].Name)
		}
		labels = append(labels, asName(strings.Join(parts, ", ")))
	}
	return Player{Name: p.Name, Actions: distinctNames(labels)}
}

func (g *Game) expected(rowPlan, columnPlan []int) (row, column *big.Rat) {
	row, column = new(big.Rat), new(big.Rat)
	var chance, term big.Rat
	for s, a := range rowPlan {
		for t, b := range columnPlan {
			chance.Mul(g.TypeProbability(Row, s), g.TypeProbability(Column, t))
			cell := g.payoffs[g.Index(Outcome{[2]int{a, b}, [2]int{s, t}})]
			row.Add(row, term.Mul(&chance, cell[Row]))
			column.Add(column, term.Mul(&chance, cell[Column]))
		}
	}
	return row, column
}

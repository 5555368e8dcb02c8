package solve

import (
	"math/big"
	"slices"
	"strconv"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/report"
)

func fractionList(numbers ...*big.Rat) []string {
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		texts[i] = n.RatString()
	}
	return texts
}

func fractionTable(strategy [][]*big.Rat) [][]string {
	texts := make([][]string, len(strategy))
	for t, mix := range strategy {
		texts[t] = fractionList(mix...)
	}
	return texts
}

// typeName returns nil for a player without types.
func (r *solution) typeName(role game.Role, t int) *string {
	if len(r.players[role].Types) == 0 {
		return nil
	}
	return &r.players[role].Types[t].Name
}

// recommendations returns what each role expects of the correlated equilibrium, and a row for
// each outcome that it may recommend: the two actions, and their probability.
func (r *solution) recommendations() (outcomes [][]string, payoffs [2]*big.Rat) {
	g := r.strategic
	rows, columns := g.Player(game.Row).Actions, g.Player(game.Column).Actions
	payoffs = [2]*big.Rat{new(big.Rat), new(big.Rat)}
	for i, p := range r.correlated {
		if p.Sign() == 0 {
			continue
		}
		o := g.Outcome(i)
		outcomes = append(outcomes, []string{rows[o.Actions[game.Row]], columns[o.Actions[game.Column]], p.RatString()})
		for role, sum := range payoffs {
			sum.Add(sum, new(big.Rat).Mul(p, g.Payoff(game.Role(role), o)))
		}
	}
	return outcomes, payoffs
}

func (r *solution) JSON() report.Object {
	var isolated *bool
	if r.complete {
		isolated = &r.shape.isolated
	}
	o := report.Object{}.With("game", r.game.Name()).With("symmetric", r.game.Symmetric()).
		With("actions", [2][]string{r.players[game.Row].Actions, r.players[game.Column].Actions}).
		With("types", [2][]string{append([]string{}, r.players[game.Row].TypeNames()...), append([]string{}, r.players[game.Column].TypeNames()...)}).
		With("equilibria", report.ListOf(len(r.equilibria), r.equilibriumJSON)).
		With("complete", r.complete).With("degenerate", r.degenerate).With("isolated", isolated).With("convex_sets", r.shape.sets)
	unlessMissing := func(key string, value func() any) {
		if r.notComputed[key] != "" {
			o = o.With(key, nil)
		} else {
			o = o.With(key, value())
		}
	}
	unlessMissing("dominated", func() any { return report.ListOf(len(r.dominated), r.dominationJSON) })
	unlessMissing("minimax", func() any { return report.ListOf(len(r.minimax), r.guaranteeJSON) })
	o = o.With("pareto_optimal", report.ListOf(len(r.pareto), r.paretoJSON))
	unlessMissing("correlated", r.correlatedJSON)
	return o.With("not_computed", r.notComputed)
}

func (r *solution) equilibriumJSON(i int) report.Object {
	e := r.equilibria[i]
	var stable *bool
	if r.stable != nil {
		stable = &r.stable[i]
	}
	return report.Object{}.With("row", fractionTable(e.Strategies[game.Row])).With("column", fractionTable(e.Strategies[game.Column])).
		With("payoffs", fractionList(e.Payoffs[:]...)).With("stable", stable)
}

func (r *solution) dominationJSON(i int) report.Object {
	d := r.dominated[i]
	return report.Object{}.With("role", d.Role.String()).With("type", r.typeName(d.Role, d.Type)).
		With("action", r.players[d.Role].Actions[d.Action]).With("strict", d.Strict).With("by", fractionList(d.By...))
}

func (r *solution) guaranteeJSON(role int) report.Object {
	return report.Object{}.With("value", r.minimax[role].value.RatString()).With("strategy", fractionTable(r.minimax[role].strategy))
}

func (r *solution) paretoJSON(i int) any {
	var c struct {
		Types   [2]*string `json:"types"`
		Actions [2]string  `json:"actions"`
		Payoffs [2]string  `json:"payoffs"`
	}
	o := r.pareto[i]
	for role := range game.Role(2) {
		c.Types[role], c.Actions[role] = r.typeName(role, o.Types[role]), r.players[role].Actions[o.Actions[role]]
		c.Payoffs[role] = r.game.Payoff(role, o).RatString()
	}
	return c
}

func (r *solution) correlatedJSON() any {
	recommendations, payoffs := r.recommendations()
	var outcomes []report.Object
	for _, row := range recommendations {
		outcomes = append(outcomes, report.Object{}.With("actions", row[:2]).With("probability", row[2]))
	}
	total := new(big.Rat).Add(payoffs[0], payoffs[1])
	return report.Object{}.With("payoffs", fractionList(payoffs[:]...)).With("total", total.RatString()).With("outcomes", outcomes)
}

// CSV gives decimals beside the fractions, which spreadsheets take for dates.
func (r *solution) CSV() report.Table {
	return report.Table{
		Columns: slices.Concat(report.Numbers("equilibrium"), report.Words("role", "type", "action"),
			report.Numbers("probability", "payoff", "probability_decimal", "payoff_decimal"), report.Words("stable")),
		Rows: func(yield func([]string) bool) {
			for i, e := range r.equilibria {
				stable := ""
				if r.stable != nil {
					stable = strconv.FormatBool(r.stable[i])
				}
				for role := range game.Role(2) {
					actions, payoff := r.players[role].Actions, e.Payoffs[role]
					for move, p := range slices.Concat(e.Strategies[role]...) {
						if !yield([]string{
							report.Int(i + 1), role.String(), report.OrEmpty(r.typeName(role, move/len(actions))), actions[move%len(actions)],
							p.RatString(), payoff.RatString(), string(report.Number(p)), string(report.Number(payoff)), stable,
						}) {
							return
						}
					}
				}
			}
		},
	}
}

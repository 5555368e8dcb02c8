package solve

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

var _ report.Warner = (*solution)(nil)

func (r *solution) Text() []report.Table {
	blocks := []report.Table{report.Paragraph(strings.TrimSuffix(r.game.Name()+": "+r.game.Description(), ": ")), r.equilibriaText()}
	if lines := slices.Concat(r.shapeText(), r.stableText()); len(lines) > 0 {
		blocks = append(blocks, report.Paragraph(lines...))
	}
	unlessMissing := func(key, what string, table func() report.Table) report.Table {
		if reason := r.notComputed[key]; reason != "" {
			return report.Paragraph(what + ": not computed, since " + reason + ".")
		}
		return table()
	}
	return append(blocks,
		unlessMissing("dominated", "Dominated actions", r.dominatedText), unlessMissing("minimax", "Minimax values", r.minimaxText),
		r.paretoText(), unlessMissing("correlated", "The best correlated equilibrium", r.correlatedText))
}

// Warnings say what a reader of the list alone would miss.
func (r *solution) Warnings() (warnings []string) {
	if r.complete && !r.shape.isolated {
		warnings = append(warnings, "the game has infinitely many equilibria, and only the extreme ones are listed")
	}
	for _, key := range slices.Sorted(maps.Keys(r.notComputed)) {
		warnings = append(warnings, fmt.Sprintf("the part %q was not computed, since %s", key, r.notComputed[key]))
	}
	return warnings
}

func (r *solution) hasTypes() bool {
	return len(r.players[game.Row].Types)+len(r.players[game.Column].Types) > 0
}

func (r *solution) who(role game.Role) string {
	if name := r.players[role].Name; name != "" {
		return fmt.Sprintf("%s (%v)", name, role)
	}
	return role.String()
}

// ifType adds the condition under which something holds, for a player with types.
func (r *solution) ifType(text string, role game.Role, t int) string {
	if name := r.typeName(role, t); name != nil {
		return text + " if " + *name
	}
	return text
}

func (r *solution) mixText(role game.Role, mix []*big.Rat) string {
	var parts []string
	for a, p := range mix {
		switch action := r.players[role].Actions[a]; {
		case p.Sign() == 0:
		case p.IsInt():
			return action
		default:
			parts = append(parts, action+": "+p.RatString())
		}
	}
	return strings.Join(parts, ", ")
}

// withDecimal writes a fraction, and beside it something easier to compare.
func withDecimal(x *big.Rat) string {
	if x.IsInt() {
		return x.RatString()
	}
	if digits, ok := x.FloatPrec(); ok && digits <= 4 {
		return x.RatString() + " = " + x.FloatString(digits)
	}
	return fmt.Sprintf("%s ~ %.5g", x.RatString(), num.Float(x))
}

// strategyRows has a row for each type: the player, its payoff and what it plays.
func (r *solution) strategyRows(role game.Role, payoff *big.Rat, strategy [][]*big.Rat) (rows [][]string) {
	for t, mix := range strategy {
		plays := r.mixText(role, mix)
		if name := r.typeName(role, t); name != nil {
			plays = "if " + *name + ", " + plays
		}
		rows = append(rows, []string{"", "", plays})
	}
	rows[0][0], rows[0][1] = r.who(role), withDecimal(payoff)
	return rows
}

func (r *solution) equilibriaText() report.Table {
	kind := "Nash"
	if r.hasTypes() {
		kind = "Bayes-Nash"
	}
	title := fmt.Sprintf("%d %s equilibria", len(r.equilibria), kind)
	switch {
	case !r.complete:
		title = "One " + kind + " equilibrium, of perhaps many"
	case len(r.equilibria) == 1:
		title = "The only " + kind + " equilibrium"
	case !r.shape.isolated:
		title = fmt.Sprintf("%d extreme %s equilibria", len(r.equilibria), kind)
	}
	return report.Table{
		Title:   title + " (neither player gains by changing alone):",
		Columns: slices.Concat(report.Numbers("#"), report.Words("player", "expects", "plays")),
		Rows: func(yield func([]string) bool) {
			for i, e := range r.equilibria {
				number := report.Int(i + 1)
				for role := range game.Role(2) {
					for _, row := range r.strategyRows(role, e.Payoffs[role], e.Strategies[role]) {
						if !yield(append([]string{number}, row...)) {
							return
						}
						number = ""
					}
				}
			}
		},
	}
}

func equilibriumNumbers(indexes []int) (numbers []string) {
	for _, i := range indexes {
		numbers = append(numbers, report.Int(i+1))
	}
	return numbers
}

func (r *solution) shapeText() []string {
	switch degenerate := r.degenerate != nil && *r.degenerate; {
	case !r.complete && degenerate:
		return []string{"The game is degenerate."}
	case r.shape.isolated && degenerate:
		return []string{"The game is degenerate, but no convex combination of equilibria gives another: the list is complete."}
	case !r.complete || r.shape.isolated:
		return nil
	}
	lines := []string{"The game is degenerate, and has infinitely many equilibria."}
	if r.shape.sets == nil {
		return append(lines, "The others are convex combinations of those above, in sets too many to list.")
	}
	lines = append(lines, "The others are the convex combinations within each of these sets, where each player picks its own weights:")
	for _, set := range r.shape.sets {
		lines = append(lines, "  {"+strings.Join(equilibriumNumbers(set), ", ")+"}")
	}
	return lines
}

func (r *solution) stableText() []string {
	if !r.game.Symmetric() {
		return nil
	}
	if reason := r.notComputed["stable"]; reason != "" {
		return []string{"Evolutionary stability: not computed, since " + reason + "."}
	}
	var stable []int
	for i, is := range r.stable {
		if is {
			stable = append(stable, i)
		}
	}
	which := "equilibrium "
	if len(stable) > 1 {
		which = "equilibria "
	}
	which += input.List(equilibriumNumbers(stable), "and")
	if stable == nil {
		which = "none of the above"
	}
	return []string{"Evolutionarily stable (a population that plays it drives out any rare mutant): " + which + "."}
}

func (r *solution) dominatedText() report.Table {
	if len(r.dominated) == 0 {
		return report.Paragraph("No action is dominated, even weakly or by a mixed strategy.")
	}
	var rows [][]string
	for _, d := range r.dominated {
		how := "weakly"
		if d.Strict {
			how = "strictly"
		}
		rows = append(rows, []string{r.who(d.Role), r.ifType(r.players[d.Role].Actions[d.Action], d.Role, d.Type), how, r.mixText(d.Role, d.By)})
	}
	return report.Table{
		Title:   "Dominated actions (strictly: always worse; weakly: never better, and sometimes worse):",
		Columns: report.Words("player", "action", "dominated", "by"), Rows: report.Rows(rows...),
	}
}

func (r *solution) minimaxText() report.Table {
	var rows [][]string
	for role, m := range r.minimax {
		rows = append(rows, r.strategyRows(game.Role(role), m.value, m.strategy)...)
	}
	return report.Table{
		Title:   "Minimax values (what each can make sure of expecting, whatever the other does):",
		Columns: report.Words("player", "value", "by playing"), Rows: report.Rows(rows...),
	}
}

func (r *solution) paretoText() report.Table {
	title := "Pareto-optimal outcomes"
	if r.hasTypes() {
		title += ", type by type"
	}
	return report.Table{
		Title:   title + " (no other is better for one player and as good for the other):",
		Columns: report.Words(r.who(game.Row), r.who(game.Column), "payoffs"),
		Rows: func(yield func([]string) bool) {
			for _, o := range r.pareto {
				var actions, payoffs []string
				for role := range game.Role(2) {
					actions = append(actions, r.ifType(r.players[role].Actions[o.Actions[role]], role, o.Types[role]))
					payoffs = append(payoffs, r.game.Payoff(role, o).RatString())
				}
				if !yield(append(actions, strings.Join(payoffs, ", "))) {
					return
				}
			}
		},
	}
}

func (r *solution) correlatedText() report.Table {
	rows, payoffs := r.recommendations()
	how := "a mediator draws a line, and tells each only its own part"
	if r.hasTypes() {
		how = "a mediator who sees no types draws a line, and tells each only its own part"
	}
	return report.Table{
		Title: fmt.Sprintf("A correlated equilibrium with the highest total payoff, %s\n(%s).\nThe row expects %s, and the column %s:",
			withDecimal(new(big.Rat).Add(payoffs[0], payoffs[1])), how, withDecimal(payoffs[game.Row]), withDecimal(payoffs[game.Column])),
		Columns: report.Words(r.who(game.Row), r.who(game.Column), "probability"), Rows: report.Rows(rows...),
	}
}

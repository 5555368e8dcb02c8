package machines

import (
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

// A trainingReport is the report of a [Training].
type trainingReport struct {
	*Training
	searches        []*roleSearch
	generationsDone int
	interrupted     bool
	// results is empty after an interruption.
	results []trainingResult
}

func (r *trainingReport) winners() (tables []*fsm.Table) {
	for _, s := range r.searches {
		best, _ := s.Best()
		tables = append(tables, best.Minimize())
	}
	return tables
}

func (r *trainingReport) YAML() []byte {
	var names []string
	for _, s := range r.searches {
		for _, a := range s.opponents {
			if !slices.Contains(names, a.Name) {
				names = append(names, a.Name)
			}
		}
	}
	return fsm.File(fmt.Sprintf("Trained against %s over %s", input.List(names, "and"), r.Describe()), r.Game, r.winners()...)
}

// overall returns the winner's mean total and its opponents', with the first's
// interval. The opponents are independent, so their margins add in squares.
func (r *trainingReport) overall() (totals, ci [2]float64) {
	squares, n := 0.0, float64(len(r.results))
	for _, x := range r.results {
		margin := max(x.intervals[0][1]-x.totals[0], x.totals[0]-x.intervals[0][0])
		totals[0] += x.totals[0] / n
		totals[1] += x.totals[1] / n
		squares += float64(margin * margin)
	}
	return totals, [2]float64{totals[0] - math.Sqrt(squares)/n, totals[0] + math.Sqrt(squares)/n}
}

func (r *trainingReport) Text() []report.Table {
	g := r.searches[0].game
	decimals := repeatedfamily.DecimalsFor(g)
	lines := []string{fmt.Sprintf("%s: the best machine of up to %s after %s, %s", g.Name(), report.Count(r.States, "state"), report.Count(r.generationsDone, "generation"), r.Describe())}
	for i, s := range r.searches {
		_, fitness := s.Best()
		who := "It"
		if !g.Symmetric() {
			who = "As " + s.role.String() + " it"
		}
		lines = append(lines, fmt.Sprintf("%s has %s, was found in generation %d, and had a %s of %s a match in training.",
			who, report.Count(len(r.winners()[i].States), "state"), s.found, r.Objective, report.Fixed(fitness, decimals)))
	}
	if r.interrupted {
		return []report.Table{report.Paragraph(append(lines, "The search was interrupted, so the winner was not judged afresh. Against agents that are not machines, its figure in training flatters it.")...), machineBlock(r.YAML())}
	}
	var rows [][]string
	for _, x := range r.results {
		ci := report.Interval(x.intervals[0], decimals)
		if x.exact {
			ci = "exact"
		}
		if g.Symmetric() {
			x.role = "either"
		}
		rows = append(rows, []string{x.opponent, x.role, report.Fixed(x.totals[0], decimals), ci, report.Fixed(x.totals[1], decimals)})
	}
	if totals, ci := r.overall(); len(rows) > 1 {
		shown := "exact"
		if slices.ContainsFunc(r.results, func(x trainingResult) bool { return !x.exact }) {
			shown = report.Interval(ci, decimals)
		}
		rows = append(rows, []string{"(mean)", "", report.Fixed(totals[0], decimals), shown, report.Fixed(totals[1], decimals)})
	}
	return []report.Table{
		report.Paragraph(lines...),
		{Columns: slices.Concat(report.Words("opponent", "role"), report.Numbers("score", "95% interval", "opponent's score")), Rows: report.Rows(rows...)},
		machineBlock(r.YAML()),
	}
}

func (r *trainingReport) JSON() report.Object {
	o := report.Object{}.With("game", r.searches[0].game.Name()).With("seed", r.Seed).With("objective", r.Objective).With("rounds", r.Rounds).
		With("noise", report.Number(r.Noise)).With("generations", r.generationsDone).With("interrupted", r.interrupted)
	if totals, ci := r.overall(); !r.interrupted {
		o = o.With("scores", computedPair(totals)).With("ci95", computedPair(ci))
	}
	return o.With("winners", report.ListOf(len(r.searches), func(i int) report.Object {
		_, fitness := r.searches[i].Best()
		return report.Object{}.With("role", r.searches[i].role.String()).With("states", len(r.winners()[i].States)).
			With("fitness", computed(fitness)).With("found", r.searches[i].found)
	})).With("opponents", report.ListOf(len(r.results), func(i int) report.Object {
		x := r.results[i]
		return report.Object{}.With("opponent", x.opponent).With("role", x.role).
			With("scores", computedPair(x.totals)).With("ci95", computedPair(x.intervals[0])).With("exact", x.exact)
	})).With("machine", string(r.YAML()))
}

func (r *trainingReport) CSV() report.Table {
	var rows [][]string
	for _, x := range r.results {
		totals, ci := computedPair(x.totals), computedPair(x.intervals[0])
		rows = append(rows, []string{x.opponent, x.role, string(totals[0]), string(ci[0]), string(ci[1]), string(totals[1])})
	}
	return report.Table{Columns: slices.Concat(report.Words("opponent", "role"), report.Numbers("score", "ci95_low", "ci95_high", "opponent_score")), Rows: report.Rows(rows...)}
}

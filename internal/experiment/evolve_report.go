package experiment

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/report"
)

// A fate is what became of a strain. Only a Moran process has the last two fields.
type fate struct {
	Agent      string      `json:"agent"`
	Population string      `json:"population"`
	Start      float64     `json:"start"`
	End        float64     `json:"end"`
	CI95       *[2]float64 `json:"ci95,omitempty"`
	Fixation   *takeover   `json:"fixation,omitempty"`
}

type evolutionReport struct {
	*ecology
	*trajectory
	// heading and settings describe the process, and remark says how to read its result.
	heading, remark string
	settings        report.Object
	fates           []fate // by strain
	velocity        func(shares []float64) ([]float64, error)
	// noise is the speed that rounding alone can give.
	noise float64

	settled   bool        // of the replicator
	unfixed   int64       // runs of the Moran process
	invasions [][]float64 // by mutant, then resident
}

func (r *evolutionReport) title() string {
	return fmt.Sprintf("%s: %s, %s", r.matrix.game.Name(), report.Count(len(r.matrix.names), "agent"), r.describe())
}

func (r *evolutionReport) describeProcess() string {
	if r.Mutation.Sign() == 0 {
		return r.heading
	}
	return r.heading + ", with mutation " + exact.String(r.Mutation)
}

func (r *evolutionReport) Text() []report.Table {
	blocks := slices.Concat([]report.Table{report.Paragraph(r.title())}, r.payoffTables(), []report.Table{r.fateTable()})
	var notes []string
	if slices.ContainsFunc(r.fates, func(f fate) bool { return f.Fixation != nil && !f.Fixation.Exact }) {
		notes = append(notes, "Fixation is the share of the runs in which the agent took over its population.")
	} else if r.fates[0].Fixation != nil {
		notes = append(notes, "Fixation is the probability that the agent takes over its population, however long that takes.")
	}
	if r.remark != "" {
		notes = append(notes, r.remark)
	}
	if notes != nil {
		blocks = append(blocks, report.Paragraph(notes...))
	}
	if r.invasions != nil {
		title := fmt.Sprintf("Exact fixation probability of one mutant (line) among residents (column); drift gives %s", probabilityText(1/float64(r.Size)))
		blocks = append(blocks, r.square(title, game.Row, func(i, j int) string {
			if i == j {
				return "-"
			}
			return probabilityText(r.invasions[i][j])
		}))
	}
	return blocks
}

func probabilityText(p float64) string {
	if p > 0 && p < 1e-3 {
		return strconv.FormatFloat(p, 'e', 1, 64)
	}
	return report.Fixed(p, 4)
}

// square lays out a cell for each of a population's strains against each opponent.
// Rows go by letters and the second population by numbers, so that columns stay narrow.
func (r *evolutionReport) square(title string, role game.Role, cell func(i, j int) string) report.Table {
	opponents := r.opponents(role)
	if max(len(opponents), len(r.populations[role])) > widestGrid {
		return report.Paragraph(title + ":\ntoo wide to show; --format json has it.")
	}
	key := func(s strain, i int) string {
		if s.role == game.Column {
			return report.Int(i + 1)
		}
		return string(rune('A' + i))
	}
	t := report.Table{Title: title, Columns: report.Words("", "agent")}
	for j, opponent := range opponents {
		t.Columns = append(t.Columns, report.Numbers(key(opponent, j))...)
	}
	var rows [][]string
	for i, s := range r.populations[role] {
		row := []string{key(s, i), s.name}
		for j := range opponents {
			row = append(row, cell(i, j))
		}
		rows = append(rows, row)
	}
	t.Rows = report.Rows(rows...)
	return t
}

func (r *evolutionReport) payoffTables() (blocks []report.Table) {
	decimals, sampled, all, widest := decimalsFor(r.matrix.game), 0, 0, 0.0
	for role, strains := range r.populations {
		title, opponents := "Payoff a round: each line's against each column", r.opponents(game.Role(role))
		if r.twoPopulations() {
			title = fmt.Sprintf("Payoff a round of each %v agent against each %v agent", game.Role(role), game.Role(role).Other())
		}
		blocks = append(blocks, r.square(title, game.Role(role), func(i, j int) string {
			cell := r.cell(strains[i], opponents[j])
			if cell.exact {
				return report.Fixed(cell.mean[role], decimals)
			}
			return "~" + report.Fixed(cell.mean[role], decimals)
		}))
		for _, s := range strains {
			for _, opponent := range opponents {
				if all++; !r.cell(s, opponent).exact {
					sampled, widest = sampled+1, max(widest, r.cell(s, opponent).margin[role])
				}
			}
		}
	}
	if sampled == 0 {
		return append(blocks, report.Paragraph("Every payoff is exact."))
	}
	return append(blocks, report.Paragraph(
		fmt.Sprintf("%d of %d payoffs are exact. Those marked ~ are sampled over %s, and their 95%% intervals", all-sampled, all, report.Count(r.Repeats, "repeat")),
		fmt.Sprintf("reach at most %s either way. What follows takes them as exact.", report.Fixed(widest, decimals))))
}

func (r *evolutionReport) fateTable() report.Table {
	t := report.Table{Title: r.describeProcess(), Columns: slices.Concat(report.Words("population", "agent"), report.Numbers("start", "end"))}
	if r.Process == moranProcess {
		t.Columns = append(t.Columns[:3], report.Numbers("mean end", "95% interval")...)
	}
	if r.fates[0].Fixation != nil {
		t.Columns = append(t.Columns, report.Numbers("fixation", "95% interval")...)
	}
	skip := 2 - len(r.populations)
	var rows [][]string
	for _, f := range r.fates {
		row := []string{f.Population, f.Agent, report.Fixed(f.Start, 4), report.Fixed(f.End, 4)}
		if f.CI95 != nil {
			row = append(row, interval(*f.CI95, 4))
		}
		if x := f.Fixation; x != nil && x.Exact {
			row = append(row, probabilityText(x.Probability), "exact")
		} else if x != nil {
			row = append(row, report.Fixed(x.Probability, 4), interval(x.CI95, 4))
		}
		rows = append(rows, row[skip:])
	}
	t.Columns, t.Rows = t.Columns[skip:], report.Rows(rows...)
	return t
}

func (r *evolutionReport) JSON() report.Object {
	o := report.Object{}.With("game", r.matrix.game.Name()).With("seed", r.Seed).With("rounds", r.Rounds).With("noise", report.Number(r.Noise)).
		With("repeats", r.Repeats).With("process", r.Process).With("mutation", report.Number(r.Mutation))
	o = append(o, r.settings...).With("shares", report.ListOf(len(r.fates), func(i int) fate { return r.fates[i] }))
	if r.Process == replicatorProcess {
		o = o.With("at_rest", r.settled)
	} else if r.Mutation.Sign() == 0 {
		o = o.With("unfixed", r.unfixed)
	}
	if r.invasions != nil {
		o = o.With("invasions", report.List(r.listInvasions))
	}
	if len(r.strains) == 3 && !r.twoPopulations() {
		rests := r.rests()
		o = o.With("rest_points", report.ListOf(len(rests), func(i int) any { return rests[i] }))
	}
	return o.With("payoffs", report.List(r.listPayoffs))
}

func (r *evolutionReport) listInvasions(yield func(any) bool) {
	type invasion struct {
		Mutant   string  `json:"mutant"`
		Resident string  `json:"resident"`
		Fixation float64 `json:"fixation"`
	}
	for i, row := range r.invasions {
		for j, p := range row {
			if i != j && !yield(invasion{r.strains[i].name, r.strains[j].name, p}) {
				return
			}
		}
	}
}

func (r *evolutionReport) listPayoffs(yield func(any) bool) {
	type payoff struct {
		Agent      string     `json:"agent"`
		Population string     `json:"population"`
		Opponent   string     `json:"opponent"`
		Mean       float64    `json:"mean"`
		CI95       [2]float64 `json:"ci95"`
		Exact      bool       `json:"exact"`
	}
	for _, s := range r.strains {
		for _, opponent := range r.opponents(s.role) {
			cell := r.cell(s, opponent)
			mean, margin := cell.mean[s.role], cell.margin[s.role]
			if !yield(payoff{s.name, r.populationName(s.role), opponent.name, mean, [2]float64{mean - margin, mean + margin}, cell.exact}) {
				return
			}
		}
	}
}

func (r *evolutionReport) CSV() report.Table {
	t := report.Table{Columns: slices.Concat(report.Words("population", "agent"), report.Numbers("start", "end"))}
	if r.Process == moranProcess {
		t.Columns = append(t.Columns, report.Numbers("ci95_low", "ci95_high")...)
	}
	if r.fates[0].Fixation != nil {
		t.Columns = append(t.Columns, report.Numbers("fixation", "fixation_ci95_low", "fixation_ci95_high", "fixation_exact")...)
	}
	var rows [][]string
	for _, f := range r.fates {
		row := []string{f.Population, f.Agent, report.Float(f.Start), report.Float(f.End)}
		if f.CI95 != nil {
			row = append(row, report.Float(f.CI95[0]), report.Float(f.CI95[1]))
		}
		if x := f.Fixation; x != nil {
			row = append(row, report.Float(x.Probability), report.Float(x.CI95[0]), report.Float(x.CI95[1]), strconv.FormatBool(x.Exact))
		}
		rows = append(rows, row)
	}
	t.Rows = report.Rows(rows...)
	return t
}

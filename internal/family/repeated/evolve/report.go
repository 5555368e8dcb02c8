package evolve

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
)

// A finalShare is what became of a strategy. It has an interval if chance had a part in that, and only a Moran process has fixation.
type finalShare struct {
	Agent      string      `json:"agent"`
	Population string      `json:"population"`
	Start      float64     `json:"start"`
	End        float64     `json:"end"`
	CI95       *[2]float64 `json:"ci95,omitempty"`
	Fixation   *fixation   `json:"fixation,omitempty"`
}

func (g *populationGame) finalSharesOf(t *trajectory) (finalShares []finalShare) {
	last := len(t.times) - 1
	for i, s := range g.strategies {
		f := finalShare{Agent: s.name, Population: g.populationName(s.role), Start: t.shares[i][0], End: t.shares[i][last]}
		if t.low != nil {
			f.CI95 = &[2]float64{t.low[i][last], t.high[i][last]}
		}
		finalShares = append(finalShares, f)
	}
	return finalShares
}

// An evolutionReport is the report of an [Evolution].
type evolutionReport struct {
	*populationGame
	*trajectory
	// heading and settings describe the process, and remark says how to read its result.
	heading, remark string
	settings        report.Object
	finalShares     []finalShare // by strategy
	velocity        func(shares []float64) ([]float64, error)
	// noise is the speed that rounding alone can give.
	noise float64

	atRest bool // of the replicator
	// Of the Moran process's runs, unfixed were mixed at their end, and undecided still so when they were given up.
	unfixed, undecided int64
	invasions          [][]fixation // by mutant, then resident
}

func (r *evolutionReport) title() string {
	return fmt.Sprintf("%s: %s, %s", r.matrix.Game.Name(), report.Count(len(r.matrix.Names), "agent"), r.Describe())
}

func (r *evolutionReport) describeProcess() string {
	if r.Mutation.Sign() == 0 {
		return r.heading
	}
	return r.heading + ", with mutation " + num.String(r.Mutation)
}

func (r *evolutionReport) Text() []report.Table {
	blocks := slices.Concat([]report.Table{report.Paragraph(r.title())}, r.payoffTables(), []report.Table{r.sharesTable()})
	var notes []string
	if r.finalShares[0].Fixation != nil {
		notes = append(notes, "Fixation is the probability that the agent takes over its population, however long that takes.")
	}
	if r.remark != "" {
		notes = append(notes, r.remark)
	}
	if r.undecided > 0 {
		notes = append(notes, fmt.Sprintf("In %d of them three or more strategies stayed far longer; fixation's interval allows for any winner there.", r.undecided))
	}
	if notes != nil {
		blocks = append(blocks, report.Paragraph(notes...))
	}
	if r.invasions != nil {
		title := fmt.Sprintf("Fixation probability of one mutant (line) among residents (column); drift gives %s", probabilityText(1/float64(r.Size)))
		blocks = append(blocks, r.square(title, game.Row, func(i, j int) (string, bool) {
			if i == j {
				return "-", true
			}
			return probabilityText(r.invasions[i][j].Probability), r.invasions[i][j].Exact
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

// square lays out a cell for each of a population's strategies against each opponent, with a ~ on those that are not exact.
// Rows go by letters and the second population by numbers, so that columns stay narrow.
func (r *evolutionReport) square(title string, role game.Role, cell func(i, j int) (text string, exact bool)) report.Table {
	opponents := r.opponents(role)
	if max(len(opponents), len(r.populations[role])) > repeatedfamily.WidestGrid {
		return report.Paragraph(title + ":\ntoo wide to show; --format json has it.")
	}
	key := func(s strategy, i int) string {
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
			text, exact := cell(i, j)
			if !exact {
				text = "~" + text
			}
			row = append(row, text)
		}
		rows = append(rows, row)
	}
	t.Rows = report.Rows(rows...)
	return t
}

func (r *evolutionReport) payoffTables() (blocks []report.Table) {
	decimals, sampled, all, widest := repeatedfamily.DecimalsFor(r.matrix.Game), 0, 0, 0.0
	for role, strategies := range r.populations {
		title, opponents := "Payoff a round: each line's against each column", r.opponents(game.Role(role))
		if r.twoPopulations() {
			title = fmt.Sprintf("Payoff a round of each %v agent against each %v agent", game.Role(role), game.Role(role).Other())
		}
		blocks = append(blocks, r.square(title, game.Role(role), func(i, j int) (string, bool) {
			cell := r.cell(strategies[i], opponents[j])
			return report.Fixed(cell.Mean[role], decimals), cell.Exact
		}))
		for _, s := range strategies {
			for _, opponent := range opponents {
				cell := r.cell(s, opponent)
				all++
				if !cell.Exact {
					sampled++
					widest = max(widest, cell.CI95[role][1]-cell.Mean[role], cell.Mean[role]-cell.CI95[role][0])
				}
			}
		}
	}
	if sampled == 0 {
		return append(blocks, report.Paragraph("Every payoff is exact."))
	}
	return append(blocks, report.Paragraph(
		fmt.Sprintf("%d of %d payoffs are exact. Those marked ~ are sampled over %s, and their 95%% intervals", all-sampled, all, report.Count(r.Repeats, "repeat")),
		fmt.Sprintf("reach at most %s either way. The intervals below take that in.", report.Fixed(widest, decimals))))
}

func (r *evolutionReport) sharesTable() report.Table {
	t := report.Table{Title: r.describeProcess(), Columns: slices.Concat(report.Words("population", "agent"), report.Numbers("start", "end"))}
	if r.Process == moranProcess {
		t.Columns[3].Name = "mean end"
	}
	if r.finalShares[0].CI95 != nil {
		t.Columns = append(t.Columns, report.Numbers("95% interval")...)
	}
	if r.finalShares[0].Fixation != nil {
		t.Columns = append(t.Columns, report.Numbers("fixation", "95% interval")...)
	}
	skip := 2 - len(r.populations)
	var rows [][]string
	for _, f := range r.finalShares {
		row := []string{f.Population, f.Agent, report.Fixed(f.Start, 4), report.Fixed(f.End, 4)}
		if f.CI95 != nil {
			row = append(row, report.Interval(*f.CI95, 4))
		}
		if x := f.Fixation; x != nil && x.Exact {
			row = append(row, probabilityText(x.Probability), "exact")
		} else if x != nil {
			row = append(row, probabilityText(x.Probability), report.Interval(x.CI95, 4))
		}
		rows = append(rows, row[skip:])
	}
	t.Columns, t.Rows = t.Columns[skip:], report.Rows(rows...)
	return t
}

func (r *evolutionReport) JSON() report.Object {
	o := report.Object{}.With("game", r.matrix.Game.Name()).With("seed", r.Seed).With("rounds", r.Rounds).With("noise", report.Number(r.Noise)).
		With("repeats", r.Repeats).With("process", r.Process).With("mutation", report.Number(r.Mutation))
	o = append(o, r.settings...).With("shares", report.ListOf(len(r.finalShares), func(i int) finalShare { return r.finalShares[i] }))
	if r.Process == replicatorProcess {
		o = o.With("at_rest", r.atRest)
	} else if r.Mutation.Sign() == 0 {
		o = o.With("unfixed", r.unfixed).With("undecided", r.undecided)
	}
	if r.invasions != nil {
		o = o.With("invasions", report.List(r.listInvasions))
	}
	if len(r.strategies) == 3 && !r.twoPopulations() {
		rests := r.rests()
		o = o.With("rest_points", report.ListOf(len(rests), func(i int) any { return rests[i] }))
	}
	return o.With("payoffs", report.List(r.listPayoffs))
}

func (r *evolutionReport) listInvasions(yield func(any) bool) {
	type invasion struct {
		Mutant   string     `json:"mutant"`
		Resident string     `json:"resident"`
		Fixation float64    `json:"fixation"`
		CI95     [2]float64 `json:"ci95"`
		Exact    bool       `json:"exact"`
	}
	for i, row := range r.invasions {
		for j, x := range row {
			if i != j && !yield(invasion{Mutant: r.strategies[i].name, Resident: r.strategies[j].name, Fixation: x.Probability, CI95: x.CI95, Exact: x.Exact}) {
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
	for _, s := range r.strategies {
		for _, opponent := range r.opponents(s.role) {
			cell := r.cell(s, opponent)
			low, high := cell.Interval(s.role)
			if !yield(payoff{Agent: s.name, Population: r.populationName(s.role), Opponent: opponent.name, Mean: cell.Mean[s.role], CI95: [2]float64{low, high}, Exact: cell.Exact}) {
				return
			}
		}
	}
}

// mostInvaders keeps the figures of a record within SQLite's 2000 columns.
const mostInvaders = 24

// Figures lists the shares and probabilities for an experiment's record, and then the ends of their intervals.
func (r *evolutionReport) Figures() (o report.Object) {
	var ends report.Object
	add := func(name string, value float64, ci [2]float64) {
		o = o.With(name, value)
		ends = ends.With(name+experiment.LowSuffix, ci[0]).With(name+experiment.HighSuffix, ci[1])
	}
	name := func(f finalShare) string {
		return strings.TrimSuffix(f.Agent+"_"+f.Population, "_"+repeatedfamily.BothRoles)
	}
	for _, f := range r.finalShares {
		add("share_"+name(f), f.End, *cmp.Or(f.CI95, &[2]float64{f.End, f.End}))
	}
	for _, f := range r.finalShares {
		if f.Fixation != nil {
			add("fixation_"+name(f), f.Fixation.Probability, f.Fixation.CI95)
		}
	}
	for i, row := range r.invasions {
		for j, x := range row {
			if i != j && len(row) <= mostInvaders {
				add("invasion_"+r.strategies[i].name+"_into_"+r.strategies[j].name, x.Probability, x.CI95)
			}
		}
	}
	// The record takes these two counts from the report's JSON, so only their intervals are added.
	addCount := func(name string, count int64) {
		ci, runs := stats.Wilson(count, r.Runs), float64(r.Runs)
		ends = ends.With(name+experiment.LowSuffix, ci[0]*runs).With(name+experiment.HighSuffix, ci[1]*runs)
	}
	if r.Process == moranProcess && r.Mutation.Sign() == 0 {
		addCount("unfixed", r.unfixed)
		addCount("undecided", r.undecided)
	}
	return append(o, ends...).With(experiment.MayBeBiased, r.sampled() || r.undecided > 0)
}

func (r *evolutionReport) CSV() report.Table {
	t := report.Table{Columns: slices.Concat(report.Words("population", "agent"), report.Numbers("start", "end"))}
	if r.finalShares[0].CI95 != nil {
		t.Columns = append(t.Columns, report.Numbers("ci95_low", "ci95_high")...)
	}
	if r.finalShares[0].Fixation != nil {
		t.Columns = append(t.Columns, report.Numbers("fixation", "fixation_ci95_low", "fixation_ci95_high", "fixation_exact")...)
	}
	var rows [][]string
	for _, f := range r.finalShares {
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

var _ experiment.Summarizer = (*evolutionReport)(nil)

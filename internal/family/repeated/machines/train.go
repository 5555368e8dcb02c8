package machines

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/bestreply"
	"github.com/agon/agon/internal/fsm/genetic"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated"
)

var (
	_ experiment.Author  = (*Training)(nil)
	_ experiment.Anytime = (*Training)(nil)
	_ report.Source      = (*trainingReport)(nil)
)

const (
	// maxGenes bounds a population's transitions, and so its memory.
	maxGenes = 1 << 24
	// finalRepeats is how many times more matches judge the winner than each candidate.
	finalRepeats = 20
)

// A Training is an evolutionary search for the machine that does best against a field.
type Training struct {
	repeatedfamily.MatchSettings
	States, Population, Generations, Repeats int
	Objective                                string
	// Role is "both" for each role that has opponents.
	Role        string
	FromScratch bool
}

// NewTraining returns a training with the default settings.
func NewTraining() *Training {
	return &Training{MatchSettings: repeatedfamily.DefaultMatchSettings(), States: 4, Population: 100, Generations: 100, Repeats: 5, Objective: mostPayoff, Role: repeatedfamily.BothRoles}
}

// Settings makes Training an [experiment.Experiment].
func (t *Training) Settings() []*setting.Setting {
	return t.CommonSettings(
		setting.Int(&t.States, "states", 1, 1000, "the most states that the machine may have"),
		objectiveSetting(&t.Objective),
		setting.Choice(&t.Role, "role", []string{repeatedfamily.BothRoles, game.Row.String(), game.Column.String()}, "the roles to train for").AsMinor(),
		setting.Int(&t.Generations, "generations", 1, experiment.MaxRepeats, "generations to breed"),
		setting.Int(&t.Population, "population", 2, 100_000, "machines in a generation"),
		setting.Int(&t.Repeats, "repeats", 1, 1_000_000, "matches that judge a machine against an agent that is not one"),
		setting.Bool(&t.FromScratch, "from-scratch", "do not start from the best replies to the field's machines").AsMinor(),
	)
}

// WritesYAML makes Training an [experiment.Author].
func (*Training) WritesYAML() {}

// SurvivesInterruption makes Training [experiment.Anytime].
func (*Training) SurvivesInterruption() {}

// A roleSearch is the training for one role.
type roleSearch struct {
	*Training
	genetic.Search
	rt        experiment.Runtime
	game      *game.Game
	role      game.Role
	opponents []*repeatedfamily.Agent
	model     *markov.Model
	match     *repeated.Match
	programs  *tournament.Programs
	// found is the generation that first held the best machine.
	found int
}

// Run breeds the machine. If it is interrupted after the first generation, it reports the best so far.
func (t *Training) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	searches, err := t.newSearches(ctx, rt)
	if err != nil {
		return nil, err
	}
	rt.Monitor.Begin(int64(t.Generations), "generations")
	r := &trainingReport{Training: t, searches: searches}
	err = r.train(ctx, rt.Monitor)
	rt.Monitor.End(0, "")
	if ctx.Err() != nil && r.generationsDone > 0 {
		r.interrupted, r.results = true, nil
		return r, nil
	}
	if ctx.Err() != nil {
		rt.Monitor.Note("There is no machine to save, since the first generation was not finished.")
	}
	return r, err
}

// train breeds every generation, and then judges the winners.
func (r *trainingReport) train(ctx context.Context, progress experiment.Monitor) error {
	for r.generationsDone < r.Generations {
		for _, s := range r.searches {
			if err := s.step(ctx, r.generationsDone+1); err != nil {
				return err
			}
		}
		r.generationsDone++
		progress.Advance(1)
	}
	for _, s := range r.searches {
		results, err := s.results(ctx)
		if err != nil {
			return err
		}
		r.results = append(r.results, results...)
	}
	return nil
}

func (t *Training) newSearches(ctx context.Context, rt experiment.Runtime) (searches []*roleSearch, err error) {
	g, err := experiment.FindGame(rt.Catalog, t.Game)
	if err != nil {
		return nil, err
	}
	if t.Agents, err = tournament.ExpandEntrants(tournament.MaxEntrants, t.Agents); err != nil {
		return nil, err
	}
	field, err := repeatedfamily.ReadyAgents(ctx, rt, g, t.Agents)
	if err != nil {
		return nil, err
	}
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: t.Rounds, Noise: t.Noise})
	if err != nil {
		return nil, err
	}
	programs := tournament.NewPrograms(rt, tournament.Setup{Family: protocol.Repeated, Limits: t.Outside, Programs: repeatedfamily.ProgramsOf(field...), MostProcesses: 1})
	if err := programs.TryAll(ctx); err != nil {
		return nil, err
	}
	rt.Threads = programs.Threads()
	for _, role := range repeatedfamily.Roles() {
		s := &roleSearch{Training: t, rt: rt, game: g, role: role, model: markov.NewModel(g, t.Noise), match: match, programs: programs}
		s.opponents = slices.DeleteFunc(slices.Clone(field), func(a *repeatedfamily.Agent) bool { return a.NewAgent[role.Other()] == nil })
		if t.Role == role.Other().String() || len(s.opponents) == 0 || g.Symmetric() && len(searches) > 0 {
			continue
		}
		sight := genetic.Sight(g.Side(role), t.Noise.Sign() > 0)
		if genes := int64(t.Population) * int64(t.States) * int64(sight.Width()); genes > maxGenes {
			return nil, input.Errorf("a population of %d transitions is past the limit of %d; lower --population or --states", genes, maxGenes)
		}
		s.Search = genetic.Search{
			Side: g.Side(role), Noisy: t.Noise.Sign() > 0, States: t.States, Size: t.Population,
			Stream: t.Seed.Derive("breed", role.String()).Stream(), Fitness: s.fitness,
		}
		searches = append(searches, s)
	}
	if len(searches) == 0 {
		return nil, setting.Errorf("role", "every agent of the field plays only %s itself; use the other role", t.Role)
	}
	return searches, nil
}

func (s *roleSearch) step(ctx context.Context, generation int) error {
	if generation == 1 && !s.FromScratch {
		if err := s.addFounders(ctx); err != nil {
			return err
		}
	}
	_, before := s.Best()
	if err := s.Step(ctx); err != nil {
		return err
	}
	if _, after := s.Best(); generation == 1 || after > before {
		s.found = generation
	}
	return nil
}

// addFounders starts from the small replies to each machine, for up to half of a generation.
func (s *roleSearch) addFounders(ctx context.Context) error {
	for _, a := range s.opponents[:min(len(s.opponents), max(1, s.Population/4))] {
		if table := a.Tables[s.role.Other()]; table != nil {
			problem := bestreply.Problem{Opponent: table, Role: s.role, Rounds: s.Rounds, Noise: s.Noise, Margin: s.Objective == largestLead}
			founders, err := bestreply.Within(ctx, problem, s.Training.States, len(s.opponents))
			if err != nil && !input.IsBad(err) {
				return err
			}
			s.Founders = append(s.Founders, founders...)
		}
	}
	return nil
}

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

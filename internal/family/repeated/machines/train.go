package machines

import (
	"context"
	"fmt"
	"math/big"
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

func (t *Training) newSearches(ctx context.Context, rt experiment.Runtime) (newSearches []*roleSearch, err error) {
	g, err := experiment.FindGame(rt.Catalog, t.Game)
	if err != nil {
		return nil, err
	}
	if t.Agents, err = tournament.ExpandEntrants(tournament.MaxEntrants, t.Agents); err != nil {
		return nil, err
	}
	field, err := repeatedfamily.FindAgents(rt, t.Agents)
	if err != nil {
		return nil, err
	}
	for _, a := range field {
		if err := a.PrepareAll(ctx, g); err != nil {
			return nil, err
		}
	}
	repeatedfamily.PassOnNotes(rt.Monitor, field)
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
		if t.Role == role.Other().String() || len(s.opponents) == 0 || g.Symmetric() && len(newSearches) > 0 {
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
		newSearches = append(newSearches, s)
	}
	if len(newSearches) == 0 {
		return nil, setting.Errorf("role", "every agent of the field plays only %s itself; use the other role", t.Role)
	}
	return newSearches, nil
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

// seat returns a machine and its opponent, by role.
func (s *roleSearch) seat(table *fsm.Table, opponent *repeatedfamily.Agent) (seated [2]*repeatedfamily.Agent) {
	seated[s.role], seated[s.role.Other()] = &repeatedfamily.Agent{}, opponent
	seated[s.role].NewAgent[s.role] = func(*protocol.Seat) repeated.Agent { return table.NewAgent() }
	return seated
}

// sample plays a machine against an opponent that is none, and returns each match's totals, its own first.
func (s *roleSearch) sample(ctx context.Context, b *protocol.Batch, table *fsm.Table, opponent *repeatedfamily.Agent, purpose string, matches int, each func(own, theirs *big.Rat)) error {
	seated := s.seat(table, opponent)
	// Every candidate meets the same luck.
	seed := s.Seed.Derive(purpose, s.role.String(), opponent.Name)
	for i := range matches {
		result, err := repeatedfamily.PlayMatch(ctx, b, s.match, seed.Plus(uint64(i)), seated, nil)
		if f := result.Faults[s.role.Other()]; f != nil {
			err = fmt.Errorf("cannot train against an agent that faults: %w", tournament.DescribeFault(opponent.Name, f, "round", false))
		}
		if err != nil {
			return err
		}
		each(result.Scores[s.role], result.Scores[s.role.Other()])
	}
	return nil
}

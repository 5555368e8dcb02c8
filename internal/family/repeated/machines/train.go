package machines

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/bestreply"
	"github.com/agon/agon/internal/fsm/genetic"
	"github.com/agon/agon/internal/fsm/markov"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/repeated"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/tournament"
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
	// Role is bothRoles for each role that has opponents.
	Role        string
	FromScratch bool
}

// NewTraining returns one with the default settings.
func NewTraining() *Training {
	return &Training{MatchSettings: repeatedfamily.DefaultMatchSettings(), States: 4, Population: 100, Generations: 100, Repeats: 5, Objective: mostPayoff, Role: repeatedfamily.BothRoles}
}

// Settings makes Training an [Experiment].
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

// WritesYAML makes Training an [Author].
func (*Training) WritesYAML() {}

// SurvivesInterruption makes Training [Anytime].
func (*Training) SurvivesInterruption() {}

// A camp is the training for one role.
type camp struct {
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
	camps, err := t.camps(ctx, rt)
	if err != nil {
		return nil, err
	}
	rt.Monitor.Begin(int64(t.Generations), "generations")
	r := &trainingReport{Training: t, camps: camps}
	for err == nil && r.bred < t.Generations {
		for _, c := range camps {
			if err == nil {
				err = c.step(ctx, r.bred+1)
			}
		}
		if err == nil {
			r.bred++
			rt.Monitor.Advance(1)
		}
	}
	for _, c := range camps {
		if err == nil {
			var results []trainingResult
			results, err = c.results(ctx)
			r.results = append(r.results, results...)
		}
	}
	rt.Monitor.End(0, "")
	if ctx.Err() != nil && r.bred > 0 {
		r.interrupted, r.results = true, nil
		return r, nil
	}
	if ctx.Err() != nil {
		rt.Monitor.Note("There is no machine to save, since the first generation was not finished.")
	}
	return r, err
}

func (t *Training) camps(ctx context.Context, rt experiment.Runtime) (camps []*camp, err error) {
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
		c := &camp{Training: t, rt: rt, game: g, role: role, model: markov.NewModel(g, t.Noise), match: match, programs: programs}
		c.opponents = slices.DeleteFunc(slices.Clone(field), func(a *repeatedfamily.Agent) bool { return a.NewAgent[role.Other()] == nil })
		if t.Role == role.Other().String() || len(c.opponents) == 0 || g.Symmetric() && len(camps) > 0 {
			continue
		}
		sight := genetic.Sight(g.Side(role), t.Noise.Sign() > 0)
		if genes := int64(t.Population) * int64(t.States) * int64(sight.Width()); genes > maxGenes {
			return nil, input.Errorf("a population of %d transitions is past the limit of %d; lower --population or --states", genes, maxGenes)
		}
		c.Search = genetic.Search{
			Side: g.Side(role), Noisy: t.Noise.Sign() > 0, States: t.States, Size: t.Population,
			Stream: t.Seed.Derive("breed", role.String()).Stream(), Fitness: c.fitness,
		}
		camps = append(camps, c)
	}
	if len(camps) == 0 {
		return nil, setting.Errorf("role", "every agent of the field plays only %s itself; use the other role", t.Role)
	}
	return camps, nil
}

func (c *camp) step(ctx context.Context, generation int) error {
	if generation == 1 && !c.FromScratch {
		if err := c.addFounders(ctx); err != nil {
			return err
		}
	}
	_, before := c.Best()
	if err := c.Step(ctx); err != nil {
		return err
	}
	if _, after := c.Best(); generation == 1 || after > before {
		c.found = generation
	}
	return nil
}

// addFounders starts from the small replies to each machine, for up to half of a generation.
func (c *camp) addFounders(ctx context.Context) error {
	for _, a := range c.opponents[:min(len(c.opponents), max(1, c.Population/4))] {
		if table := a.Tables[c.role.Other()]; table != nil {
			problem := bestreply.Problem{Opponent: table, Role: c.role, Rounds: c.Rounds, Noise: c.Noise, Margin: c.Objective == largestLead}
			founders, err := bestreply.Within(ctx, problem, c.Training.States, len(c.opponents))
			if err != nil && !input.IsBad(err) {
				return err
			}
			c.Founders = append(c.Founders, founders...)
		}
	}
	return nil
}

// seat returns a machine and its opponent, by role.
func (c *camp) seat(table *fsm.Table, opponent *repeatedfamily.Agent) (seated [2]*repeatedfamily.Agent) {
	seated[c.role], seated[c.role.Other()] = &repeatedfamily.Agent{}, opponent
	seated[c.role].NewAgent[c.role] = func(*protocol.Seat) repeated.Agent { return table.NewAgent() }
	return seated
}

// sample plays a machine against an opponent that is none, and returns each match's totals, its own first.
func (c *camp) sample(ctx context.Context, b *protocol.Batch, table *fsm.Table, opponent *repeatedfamily.Agent, purpose string, matches int, each func(own, theirs *big.Rat)) error {
	seated := c.seat(table, opponent)
	// Every candidate meets the same luck.
	seed := c.Seed.Derive(purpose, c.role.String(), opponent.Name)
	for i := range matches {
		result, err := repeatedfamily.PlayMatch(ctx, b, c.match, seed.Plus(uint64(i)), seated, nil)
		if f := result.Faults[c.role.Other()]; f != nil {
			err = fmt.Errorf("cannot train against an agent that faults: %w", tournament.DescribeFault(opponent.Name, f, "round", false))
		}
		if err != nil {
			return err
		}
		each(result.Scores[c.role], result.Scores[c.role.Other()])
	}
	return nil
}

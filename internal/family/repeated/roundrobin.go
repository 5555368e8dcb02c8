package repeated

import (
	"context"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated"
)

// jobRounds makes a job long enough to repay tabulating a pair of machines.
const jobRounds = 1 << 22

// A RoundRobin is a tournament of a repeated game. With no agents named, all in
// the catalogue that can play the game enter.
type RoundRobin struct {
	MatchSettings
	// Names are those of the first agents, in place of their own.
	Names       []string
	Repeats     int
	SelfPlay    bool
	RetireAfter int
	Sampling    Sampling
	// General keeps machines off their fast path, which must not change the result.
	General bool
}

// NewRoundRobin returns a tournament with the default settings.
func NewRoundRobin() *RoundRobin {
	return &RoundRobin{MatchSettings: DefaultMatchSettings(), Repeats: 10, SelfPlay: true, RetireAfter: tournament.DefaultRetireAfter}
}

// Settings makes RoundRobin an [Experiment].
func (t *RoundRobin) Settings() []*setting.Setting {
	return slices.Concat(t.CommonSettings(
		setting.Int(&t.Repeats, "repeats", 1, experiment.MaxRepeats, "times that each pair plays each seating"),
		setting.Bool(&t.SelfPlay, "self-play", "let each agent play itself too").AsMinor(),
		tournament.NamesSetting(&t.Names),
	), t.Sampling.settings(), []*setting.Setting{t.Outside.FreshSetting(), tournament.RetireAfterSetting(&t.RetireAfter)})
}

// A roundRobinRun is a round robin whose agents are ready to play.
type roundRobinRun struct {
	*RoundRobin
	game   *game.Game
	agents []*Agent
	// match plays on after a fault. selfMatch stops, or one seat could gain from the other's fault.
	match, selfMatch *repeated.Match
	model            *matchrand.Model
	arena            *fsm.Arena
	contenders       [][2]*fsm.Contender // by agent and role; nil off the fast path
	laterSeeds       tournament.LaterSeeds
	*scoreboard
}

// Run plays the tournament.
func (t *RoundRobin) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := run.findExpected(ctx, rt.Threads); err != nil {
		return nil, err
	}
	if err := run.play(ctx, rt); err != nil {
		return nil, err
	}
	return run.standings(), nil
}

// Plan makes RoundRobin an [experiment.Planner].
func (t *RoundRobin) Plan(ctx context.Context, rt experiment.Runtime) (experiment.Plan, error) {
	run, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := run.findExpected(ctx, rt.Threads); err != nil {
		return nil, err
	}
	driver, _ := run.newDriver(rt)
	return driver, nil
}

// play plays every scheduled seating, and adds its matches to the scoreboard.
func (run *roundRobinRun) play(ctx context.Context, rt experiment.Runtime) error {
	driver, lanes := run.newDriver(rt)
	whole := tournament.Run[matchResult]{
		Entrants: len(run.agents), Lanes: len(lanes), Repeats: int64(run.Repeats), BlockSize: int64(max(1, jobRounds/run.Rounds)),
		RetireAfter: run.RetireAfter, Unit: "matches",
		NewSubtotal: func(lane int) tournament.Subtotal[matchResult] { return run.newSubtotal(lanes[lane]) },
	}
	if run.hasPrograms() {
		whole.BlockSize = tournament.ProcessGames
	}
	retired, err := driver.Run(ctx, whole)
	if err != nil {
		return err
	}
	for entrant := range run.records {
		run.records[entrant].Retired = retired[entrant]
	}
	rt.Monitor.End(float64(run.simulated)*float64(run.Rounds), "rounds")
	return nil
}

// prepare returns the tournament, scheduled but not yet played.
func (t *RoundRobin) prepare(ctx context.Context, rt experiment.Runtime) (*roundRobinRun, error) {
	run := &roundRobinRun{RoundRobin: t, laterSeeds: rt.LaterSeeds}
	if err := run.enter(ctx, rt); err != nil {
		return nil, err
	}
	return run, run.checkSchedule()
}

// enter finds the game and the agents, and readies them to play.
func (run *roundRobinRun) enter(ctx context.Context, rt experiment.Runtime) (err error) {
	if run.game, err = experiment.FindGame(rt.Catalog, run.Game); err != nil {
		return err
	}
	if len(run.Agents) == 0 {
		run.Agents = DefaultField(ctx, rt, run.game)
	}
	if run.Agents, err = run.Sampling.entrants(run.Agents); err != nil {
		return err
	}
	if run.agents, err = FindAgents(rt, run.Agents, run.Names...); err != nil {
		return err
	}
	if run.match, err = repeated.NewMatch(run.game, repeated.Rules{Rounds: run.Rounds, Noise: run.Noise, PlayOn: true}); err != nil {
		return err
	}
	run.selfMatch, _ = repeated.NewMatch(run.game, repeated.Rules{Rounds: run.Rounds, Noise: run.Noise})
	run.model = matchrand.NewModel(run.game, run.Rounds, run.Noise)
	run.arena = fsm.NewArena(run.model, run.Rounds)
	for _, a := range run.agents {
		if err := a.PrepareAll(ctx, run.game); err != nil {
			return err
		}
	}
	PassOnNotes(rt.Monitor, run.agents)
	if err := run.describeRun().checkSize(); err != nil {
		return err
	}
	run.scheduleMeetings()
	return ctx.Err()
}

// scheduleMeetings lays out the meetings of the agents, and the tables of those that are machines.
func (run *roundRobinRun) scheduleMeetings() {
	run.contenders = make([][2]*fsm.Contender, len(run.agents))
	for i, a := range run.agents {
		for _, role := range Roles() {
			if table := a.Tables[role]; table != nil && !run.General {
				run.contenders[i][role] = run.arena.Contender(table, role)
			}
		}
	}
	run.scoreboard = newScoreboard(run.describeRun())
}

func (run *roundRobinRun) describeRun() roundRobinMetadata {
	f := roundRobinMetadata{
		Game: run.game.Name(), Seed: run.Seed, Rounds: run.Rounds, Noise: run.Noise, Repeats: run.Repeats, SelfPlay: run.SelfPlay, RetireAfter: run.RetireAfter,
		Unit: run.game.Denominator(), Range: run.model.Range, Decimals: DecimalsFor(run.game), LaterSeeds: run.laterSeeds,
	}
	for _, a := range run.agents {
		e := entrantMetadata{Name: a.Name}
		for role, table := range a.Tables {
			e.Plays[role], e.Certain[role] = a.NewAgent[role] != nil, fsm.Deterministic(run.model, table, table)
		}
		f.Entrants = append(f.Entrants, e)
	}
	f.sample(run.Sampling)
	return f
}

// checkSchedule refuses a tournament in which somebody would not play.
func (run *roundRobinRun) checkSchedule() error {
	busy := make([]bool, len(run.agents))
	for i := range run.meetings {
		busy[run.meetings[i].entrants[0]], busy[run.meetings[i].entrants[1]] = true, true
	}
	for i, a := range run.agents {
		if !busy[i] {
			if role := run.metadata.Entrants[i].role(); role != BothRoles {
				return input.Errorf("%s plays only %s, and has no opponent; add an agent that plays the other role", a.Name, role)
			}
			return input.Errorf("%s has no opponent; add an agent, or allow --self-play", a.Name)
		}
	}
	if len(run.meetings) == 0 {
		return input.Errorf("no agent in the catalogue plays %s; name some", run.game.Name())
	}
	return nil
}

func (run *roundRobinRun) hasPrograms() bool {
	return slices.ContainsFunc(run.agents, func(a *Agent) bool { return a.program != nil })
}

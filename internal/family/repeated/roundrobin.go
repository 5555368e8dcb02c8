package repeated

import (
	"cmp"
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

// blockRounds makes a block long enough to repay tabulating a pair of machines.
const blockRounds = 1 << 22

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
	// NoFastPath keeps machines off their fast path, which must not change the result.
	NoFastPath bool
}

// NewRoundRobin returns a tournament with the default settings.
func NewRoundRobin() *RoundRobin {
	return &RoundRobin{MatchSettings: DefaultMatchSettings(), Repeats: 10, SelfPlay: true, RetireAfter: tournament.DefaultRetireAfter}
}

// Settings makes RoundRobin an [experiment.Experiment].
func (t *RoundRobin) Settings() []*setting.Setting {
	return slices.Concat(t.CommonSettings(
		setting.Int(&t.Repeats, "repeats", 1, experiment.MaxRepeats, "times that each pair plays each seating"),
		setting.Bool(&t.SelfPlay, "self-play", "let each agent play itself too").AsMinor(),
		tournament.NamesSetting(&t.Names),
	), []*setting.Setting{
		opponentsSetting(&t.Sampling.Opponents, 0),
		setting.Int(&t.Sampling.House, "house", 0, tournament.MaxLargeField, "with --opponents, how many of the last agents meet everyone").AsMinor(),
		t.Outside.FreshSetting(), tournament.RetireAfterSetting(&t.RetireAfter),
	})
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
	return run.newDriver(rt, run.listLanes()), run.findExpected(ctx, rt.Threads)
}

// play plays every scheduled seating, and adds its matches to the scoreboard.
func (run *roundRobinRun) play(ctx context.Context, rt experiment.Runtime) error {
	lanes := run.listLanes()
	options := tournament.RunOptions[matchResult]{
		Entrants: len(run.agents), Lanes: len(lanes), Repeats: int64(run.Repeats), BlockSize: int64(max(1, blockRounds/run.Rounds)),
		RetireAfter: run.RetireAfter, Unit: "matches",
		NewSubtotal: func(lane int) tournament.Subtotal[matchResult] { return run.newSubtotal(lanes[lane]) },
	}
	if run.hasPrograms() {
		options.BlockSize = tournament.ProcessGames
	}
	retired, err := run.newDriver(rt, lanes).Run(ctx, options)
	if err != nil {
		return err
	}
	for entrant := range run.records {
		run.records[entrant].Retired = retired[entrant]
	}
	rt.Monitor.End(float64(run.simulated)*float64(run.Rounds), "rounds")
	return nil
}

// prepare finds the game and the agents, and returns the tournament, scheduled but not yet played.
func (t *RoundRobin) prepare(ctx context.Context, rt experiment.Runtime) (run *roundRobinRun, err error) {
	run = &roundRobinRun{RoundRobin: t, laterSeeds: rt.LaterSeeds}
	if run.game, err = experiment.FindGame(rt.Catalog, t.Game); err != nil {
		return nil, err
	}
	if len(t.Agents) == 0 {
		t.Agents = DefaultField(ctx, rt, run.game)
	}
	if t.Agents, err = t.Sampling.entrants(t.Agents); err != nil {
		return nil, err
	}
	if run.agents, err = ReadyAgents(ctx, rt, run.game, t.Agents, t.Names...); err != nil {
		return nil, err
	}
	if run.match, err = repeated.NewMatch(run.game, repeated.Rules{Rounds: t.Rounds, Noise: t.Noise, PlayOn: true}); err != nil {
		return nil, err
	}
	run.selfMatch, _ = repeated.NewMatch(run.game, repeated.Rules{Rounds: t.Rounds, Noise: t.Noise})
	run.model = matchrand.NewModel(run.game, t.Rounds, t.Noise)
	run.arena = fsm.NewArena(run.model, t.Rounds)
	if err := cmp.Or(run.scheduleMeetings(), ctx.Err()); err != nil {
		return nil, err
	}
	return run, run.checkSchedule()
}

// scheduleMeetings lays out the meetings of the agents, and the tables of those that are machines.
func (run *roundRobinRun) scheduleMeetings() error {
	metadata := run.describeRun()
	if err := metadata.checkSize(); err != nil {
		return err
	}
	run.contenders = make([][2]*fsm.Contender, len(run.agents))
	for i, a := range run.agents {
		for _, role := range Roles() {
			if table := a.Tables[role]; table != nil && !run.NoFastPath {
				run.contenders[i][role] = run.arena.Contender(table, role)
			}
		}
	}
	run.scoreboard = newScoreboard(metadata)
	return nil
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
		pair := run.meetings[i].entrants
		busy[pair[0]], busy[pair[1]] = true, true
	}
	for i, a := range run.agents {
		switch role := run.metadata.Entrants[i].role(); {
		case busy[i]:
		case role != BothRoles:
			return input.Errorf("%s plays only %s, and has no opponent; add an agent that plays the other role", a.Name, role)
		default:
			return input.Errorf("%s has no opponent; add an agent, or allow --self-play", a.Name)
		}
	}
	if len(run.meetings) == 0 {
		return input.Errorf("no agent in the catalogue plays %s; name some", run.game.Name())
	}
	return nil
}

func (run *roundRobinRun) agentsOf(lane matchLane) (row, column *Agent) {
	i, j := lane.entrantsByRole()
	return run.agents[i], run.agents[j]
}

func (run *roundRobinRun) hasPrograms() bool {
	return slices.ContainsFunc(run.agents, func(a *Agent) bool { return a.program != nil })
}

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
	l, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := l.findExpected(ctx, rt.Threads); err != nil {
		return nil, err
	}
	if err := l.play(ctx, rt); err != nil {
		return nil, err
	}
	return l.standings(), nil
}

// Plan makes RoundRobin an [experiment.Planner].
func (t *RoundRobin) Plan(ctx context.Context, rt experiment.Runtime) (experiment.Plan, error) {
	l, err := t.prepare(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := l.findExpected(ctx, rt.Threads); err != nil {
		return nil, err
	}
	driver, _ := l.newDriver(rt)
	return driver, nil
}

// play plays every scheduled seating, and adds its matches to the scoreboard.
func (l *roundRobinRun) play(ctx context.Context, rt experiment.Runtime) error {
	driver, lanes := l.newDriver(rt)
	run := tournament.Run[matchResult]{
		Entrants: len(l.agents), Lanes: len(lanes), Repeats: int64(l.Repeats), BlockSize: int64(max(1, jobRounds/l.Rounds)),
		RetireAfter: l.RetireAfter, Unit: "matches",
		NewSubtotal: func(lane int) tournament.Subtotal[matchResult] { return l.newSubtotal(lanes[lane]) },
	}
	if l.hasPrograms() {
		run.BlockSize = tournament.ProcessGames
	}
	retired, err := driver.Run(ctx, run)
	if err != nil {
		return err
	}
	for entrant := range l.records {
		l.records[entrant].Retired = retired[entrant]
	}
	rt.Monitor.End(float64(l.simulated)*float64(l.Rounds), "rounds")
	return nil
}

// prepare returns the tournament, scheduled but not yet played.
func (t *RoundRobin) prepare(ctx context.Context, rt experiment.Runtime) (*roundRobinRun, error) {
	l := &roundRobinRun{RoundRobin: t, laterSeeds: rt.LaterSeeds}
	if err := l.enter(ctx, rt); err != nil {
		return nil, err
	}
	return l, l.checkSchedule()
}

// enter finds the game and the agents, and readies them to play.
func (l *roundRobinRun) enter(ctx context.Context, rt experiment.Runtime) (err error) {
	if l.game, err = experiment.FindGame(rt.Catalog, l.Game); err != nil {
		return err
	}
	if len(l.Agents) == 0 {
		l.Agents = DefaultField(ctx, rt, l.game)
	}
	if l.Agents, err = l.Sampling.entrants(l.Agents); err != nil {
		return err
	}
	if l.agents, err = FindAgents(rt, l.Agents, l.Names...); err != nil {
		return err
	}
	if l.match, err = repeated.NewMatch(l.game, repeated.Rules{Rounds: l.Rounds, Noise: l.Noise, PlayOn: true}); err != nil {
		return err
	}
	l.selfMatch, _ = repeated.NewMatch(l.game, repeated.Rules{Rounds: l.Rounds, Noise: l.Noise})
	l.model = matchrand.NewModel(l.game, l.Rounds, l.Noise)
	l.arena = fsm.NewArena(l.model, l.Rounds)
	for _, a := range l.agents {
		if err := a.PrepareAll(ctx, l.game); err != nil {
			return err
		}
	}
	PassOnNotes(rt.Monitor, l.agents)
	if err := l.describeRun().checkSize(); err != nil {
		return err
	}
	l.scheduleMeetings()
	return ctx.Err()
}

// scheduleMeetings lays out the meetings of the agents, and the tables of those that are machines.
func (l *roundRobinRun) scheduleMeetings() {
	l.contenders = make([][2]*fsm.Contender, len(l.agents))
	for i, a := range l.agents {
		for _, role := range Roles() {
			if table := a.Tables[role]; table != nil && !l.General {
				l.contenders[i][role] = l.arena.Contender(table, role)
			}
		}
	}
	l.scoreboard = newScoreboard(l.describeRun())
}

func (l *roundRobinRun) describeRun() roundRobinMetadata {
	f := roundRobinMetadata{
		Game: l.game.Name(), Seed: l.Seed, Rounds: l.Rounds, Noise: l.Noise, Repeats: l.Repeats, SelfPlay: l.SelfPlay, RetireAfter: l.RetireAfter,
		Unit: l.game.Denominator(), Range: l.model.Range, Decimals: DecimalsFor(l.game), LaterSeeds: l.laterSeeds,
	}
	for _, a := range l.agents {
		e := entrantMetadata{Name: a.Name}
		for role, table := range a.Tables {
			e.Plays[role], e.Certain[role] = a.NewAgent[role] != nil, fsm.Deterministic(l.model, table, table)
		}
		f.Entrants = append(f.Entrants, e)
	}
	f.sample(l.Sampling)
	return f
}

// checkSchedule refuses a tournament in which somebody would not play.
func (l *roundRobinRun) checkSchedule() error {
	busy := make([]bool, len(l.agents))
	for i := range l.meetings {
		busy[l.meetings[i].entrants[0]], busy[l.meetings[i].entrants[1]] = true, true
	}
	for i, a := range l.agents {
		if !busy[i] {
			if role := l.metadata.Entrants[i].role(); role != BothRoles {
				return input.Errorf("%s plays only %s, and has no opponent; add an agent that plays the other role", a.Name, role)
			}
			return input.Errorf("%s has no opponent; add an agent, or allow --self-play", a.Name)
		}
	}
	if len(l.meetings) == 0 {
		return input.Errorf("no agent in the catalogue plays %s; name some", l.game.Name())
	}
	return nil
}

func (l *roundRobinRun) hasPrograms() bool {
	return slices.ContainsFunc(l.agents, func(a *Agent) bool { return a.program != nil })
}

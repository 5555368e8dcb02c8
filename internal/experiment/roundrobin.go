package experiment

import (
	"context"
	"math/big"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/matchrand"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

const (
	maxRepeats = 1_000_000_000
	// jobRounds makes a job long enough to repay tabulating a pair of machines.
	jobRounds = 1 << 22
)

// A RoundRobin is a tournament of a repeated game. With no agents named, all in
// the catalogue that can play the game enter.
type RoundRobin struct {
	Repeated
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
	return &RoundRobin{Repeated: defaultRepeated(), Repeats: 10, SelfPlay: true, RetireAfter: defaultRetireAfter}
}

// Settings makes RoundRobin an [Experiment].
func (t *RoundRobin) Settings() []*setting.Setting {
	return slices.Concat(t.settings(
		setting.Int(&t.Repeats, "repeats", 1, maxRepeats, "times that each pair plays each seating"),
		setting.Bool(&t.SelfPlay, "self-play", "let each agent play itself too").AsMinor(),
		namesSetting(&t.Names),
	), t.Sampling.settings(), []*setting.Setting{t.Outside.FreshSetting(), retireAfterSetting(&t.RetireAfter)})
}

// A league is a round robin in progress.
type league struct {
	*RoundRobin
	game   *game.Game
	agents []*agent
	// match plays on after a fault, and selfMatch does not.
	match, selfMatch *repeated.Match
	nature           *matchrand.Model
	arena            *fsm.Arena
	contenders       [][2]*fsm.Contender // by agent and role; nil off the fast path
	block            int                 // repeats in a job
	host             *troupe
	laterSeeds       LaterSeeds
	*scorebook
}

// Run plays the tournament.
func (t *RoundRobin) Run(ctx context.Context, rt Runtime) (report.Report, error) {
	l, err := t.league(ctx, rt)
	if err != nil {
		return nil, err
	}
	if err := l.findExpected(ctx, rt.Threads); err != nil {
		return nil, err
	}
	if err := l.run(ctx, rt); err != nil {
		return nil, err
	}
	return l.standings(), nil
}

// league returns the tournament, scheduled but not yet played.
func (t *RoundRobin) league(ctx context.Context, rt Runtime) (*league, error) {
	l := &league{RoundRobin: t, block: max(1, jobRounds/t.Rounds), laterSeeds: rt.LaterSeeds}
	if err := l.enter(ctx, rt); err != nil {
		return nil, err
	}
	return l, l.checkSchedule()
}

// open builds the outside agents.
func (l *league) open(ctx context.Context, rt *Runtime) (err error) {
	processes := 0
	for i := range l.meetings {
		processes = max(processes, l.processes(&l.meetings[i]))
	}
	l.host, err = newTroupe(ctx, rt, l.Outside, protocol.Repeated, programsOf(l.agents...), processes)
	return err
}

func (l *league) run(ctx context.Context, rt Runtime) (err error) {
	if err := l.open(ctx, &rt); err != nil {
		return err
	}
	if err := l.host.try(ctx, programsOf(l.agents...)); err != nil {
		return err
	}
	if len(distinct(programsOf(l.agents...))) > 0 {
		l.block = ProcessGames
	}
	rt.Monitor.Begin(int64(len(l.fixtures()))*int64(l.Repeats), "matches")
	simulated, blocks := 0.0, int64((l.Repeats+l.block-1)/l.block)
	err = runJobs(ctx, rt, l.discipline, blocks*int64(len(l.meetings)), l.play,
		func(j *leagueJob) *conduct { return &j.conduct },
		func(job int64, j *leagueJob) {
			l.meetings[job%int64(len(l.meetings))].merge(&j.meeting)
			simulated += float64(j.simulated) * float64(l.Rounds)
		})
	if err == nil {
		rt.Monitor.End(simulated, "rounds")
	}
	return err
}

// enter finds the game and the agents, and readies them to play.
func (l *league) enter(ctx context.Context, rt Runtime) (err error) {
	if l.game, err = FindGame(rt.Catalog, l.Game); err != nil {
		return err
	}
	if len(l.Agents) == 0 {
		l.Agents = defaultField(ctx, rt, l.game)
	}
	if l.Agents, err = l.Sampling.entrants(l.Agents); err != nil {
		return err
	}
	if l.agents, err = findAgents(rt, l.Agents, l.Names...); err != nil {
		return err
	}
	if l.match, err = repeated.NewMatch(l.game, repeated.Rules{Rounds: l.Rounds, Noise: l.Noise, PlayOn: true}); err != nil {
		return err
	}
	l.selfMatch, _ = repeated.NewMatch(l.game, repeated.Rules{Rounds: l.Rounds, Noise: l.Noise})
	l.nature = matchrand.NewModel(l.game, l.Rounds, l.Noise)
	l.arena = fsm.NewArena(l.nature, l.Rounds)
	for _, a := range l.agents {
		if err := a.prepareAll(ctx, l.game); err != nil {
			return err
		}
	}
	passOnNotes(rt.Monitor, l.agents)
	if err := l.describeLeague().checkSize(); err != nil {
		return err
	}
	l.schedule()
	return ctx.Err()
}

// schedule lays out the meetings of the agents, and the tables of those that are machines.
func (l *league) schedule() {
	l.contenders = make([][2]*fsm.Contender, len(l.agents))
	for i, a := range l.agents {
		for _, role := range roles() {
			if table := a.tables[role]; table != nil && !l.General {
				l.contenders[i][role] = l.arena.Contender(table, role)
			}
		}
	}
	l.scorebook = newScorebook(l.describeLeague())
}

func (l *league) describeLeague() leagueFacts {
	f := leagueFacts{
		Game: l.game.Name(), Seed: l.Seed, Rounds: l.Rounds, Noise: l.Noise, Repeats: l.Repeats, SelfPlay: l.SelfPlay, RetireAfter: l.RetireAfter,
		Unit: l.game.Denominator(), Range: l.nature.Range, Decimals: decimalsFor(l.game), LaterSeeds: l.laterSeeds,
	}
	for _, a := range l.agents {
		e := leagueEntrant{Name: a.name}
		for role, table := range a.tables {
			e.Plays[role], e.Certain[role] = a.roles[role] != nil, fsm.Deterministic(l.nature, table, table)
		}
		f.Entrants = append(f.Entrants, e)
	}
	f.sample(l.Sampling)
	return f
}

// checkSchedule refuses a tournament in which somebody would not play.
func (l *league) checkSchedule() error {
	busy := make([]bool, len(l.agents))
	for i := range l.meetings {
		busy[l.meetings[i].entrants[0]], busy[l.meetings[i].entrants[1]] = true, true
	}
	for i, a := range l.agents {
		if !busy[i] {
			if role := l.facts.Entrants[i].role(); role != bothRoles {
				return input.Errorf("%s plays only %s, and has no opponent; add an agent that plays the other role", a.name, role)
			}
			return input.Errorf("%s has no opponent; add an agent, or allow --self-play", a.name)
		}
	}
	if len(l.meetings) == 0 {
		return input.Errorf("no agent in the catalogue plays %s; name some", l.game.Name())
	}
	return nil
}

func (l *league) processes(m *meeting) int {
	return l.Outside.Processes([]*protocol.Program{l.agents[m.entrants[0]].program, l.agents[m.entrants[1]].program})
}

// A leagueJob is one block of repeats of one meeting. All meetings play a block
// before any plays the next.
type leagueJob struct {
	*league
	meeting
	conduct     conduct
	first, last int // repeats
	simulated   int64
	batch       *protocol.Batch
	runner      *fsm.Runner
	progress    Monitor
}

func (l *league) play(ctx context.Context, job int64, runner *fsm.Runner, progress Monitor) (*leagueJob, error) {
	planned := &l.meetings[job%int64(len(l.meetings))]
	j := &leagueJob{league: l, meeting: meeting{entrants: planned.entrants}, conduct: conduct{discipline: l.discipline}, runner: runner, progress: progress}
	j.first = int(job/int64(len(l.meetings))) * l.block
	j.last = min(j.first+l.block, l.Repeats) - 1
	var err error
	if j.batch, err = l.host.Open(ctx, protocol.Repeated, l.processes(planned)); err != nil {
		return nil, err
	}
	defer j.batch.Close()
	for s := range planned.seatings {
		if !planned.seatings[s].scheduled {
			continue
		}
		j.batch.Renew() // an experiment plays each seating apart, and must give the same results
		j.seatings[s].certain = planned.seatings[s].certain
		row, column := j.seated(s)
		play := j.playAgents
		if _, fast := l.pair(row, column); fast {
			play = j.playMachines
		}
		if err := play(ctx, s, l.seedOf(row, column)); err != nil {
			return nil, err
		}
	}
	return j, nil
}

// seedOf returns that of a seating's first match. It comes from names, not
// positions, so that one more entrant changes nobody else's matches.
func (l *league) seedOf(row, column int) random.Seed {
	return l.laterSeeds.current(l.Seed).Derive("match", l.agents[row].name, l.agents[column].name)
}

// pair reports whether a seating can take the machines' fast path.
func (l *league) pair(row, column int) (fsm.Pair, bool) {
	p := fsm.Pair{Arena: l.arena, Row: l.contenders[row][game.Row], Column: l.contenders[column][game.Column]}
	return p, p.Row != nil && p.Column != nil
}

// matchOf stops self-play at a fault, or one seat could gain from the other's.
func (l *league) matchOf(row, column int) *repeated.Match {
	if row == column {
		return l.selfMatch
	}
	return l.match
}

// totals returns the scores times the game's denominator, with the lowest payoff for rounds not played.
func (l *league) totals(result repeated.Result) (totals [2]*big.Int) {
	for role, score := range result.Scores {
		unplayed := big.NewInt(int64(l.Rounds - result.Rounds))
		totals[role] = unplayed.Mul(unplayed, l.nature.Lowest).Add(unplayed, num.Scale(score, l.facts.Unit))
	}
	return totals
}

func (j *leagueJob) playMachines(ctx context.Context, seating int, seed random.Seed) error {
	row, column := j.seated(seating)
	matches := j.last - j.first + 1
	certain, distinct := j.seatings[seating].certain, matches
	if certain {
		distinct = 1
	}
	j.simulated += int64(distinct)
	defer j.progress.Advance(int64(matches))
	pair, _ := j.pair(row, column)
	return j.runner.Play(ctx, pair, seed.Plus(uint64(j.first)), distinct, func(totals [2]int64) {
		if certain {
			j.addBig(seating, [2]*big.Int{big.NewInt(totals[0]), big.NewInt(totals[1])}, [2]bool{}, int64(matches))
		} else {
			j.add(seating, totals)
		}
	})
}

func (j *leagueJob) playAgents(ctx context.Context, seating int, seed random.Seed) error {
	row, column := j.seated(seating)
	seats, match := [2]int{row, column}, j.matchOf(row, column)
	for repeat := j.first; repeat <= j.last; repeat++ {
		var agents [2]*agent
		var failed [2]bool
		for role, entrant := range seats {
			if role == 1 && row == column {
				agents[role] = agents[0]
			} else if !j.conduct.forfeits(entrant) {
				agents[role] = j.agents[entrant]
			}
		}
		seed := seed.Plus(uint64(repeat))
		result, err := playMatch(ctx, j.batch, match, seed, agents, nil)
		if err != nil {
			return err
		}
		for role, f := range result.Faults {
			failed[role] = f.Forfeits()
			if f != nil && agents[role] != nil {
				j.conduct.faulted(seats[role], &incident{f, []string{j.agents[row].name, j.agents[column].name}, seed})
			}
		}
		j.addBig(seating, j.totals(result), failed, 1)
		j.simulated++
		j.progress.Advance(1)
	}
	return nil
}

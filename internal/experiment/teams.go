package experiment

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// mostWorst bounds the worst games that are kept for each entrant.
const mostWorst = 100

// A TeamTournament is a tournament of gather. With no players named, all in the catalogue enter.
type TeamTournament struct {
	Players []string
	// Names are those of the first players, in place of their own.
	Names []string
	Grid
	Games, Worst, RetireAfter int
	Seed                      random.Seed
	// Outside applies to players that are other processes.
	Outside protocol.Options
}

// NewTeamTournament returns a tournament with the default settings.
func NewTeamTournament() *TeamTournament {
	return &TeamTournament{Games: 200, Worst: 3, RetireAfter: defaultRetireAfter, Outside: protocol.DefaultOptions()}
}

// NewTeamComparison returns a tournament for two players, in which both play every game.
func NewTeamComparison() *TeamTournament {
	t := NewTeamTournament()
	t.Games, t.paired = 1000, true
	return t
}

// Settings makes TeamTournament an [Experiment].
func (t *TeamTournament) Settings() []*setting.Setting {
	games := "games in each setting: for each entrant, or in all in mixed teams"
	if t.paired {
		games = "games for each player in each setting"
	}
	return slices.Concat(t.Grid.settings(), []*setting.Setting{
		setting.Int(&t.Games, "games", 1, maxRepeats, games),
		setting.Int(&t.Worst, "worst", 0, mostWorst, "how many of each entrant's worst games to list").AsMinor(),
		namesSetting(&t.Names),
		setting.Seed(&t.Seed),
	}, teammateSettings(&t.Outside), []*setting.Setting{t.Outside.FreshSetting(), retireAfterSetting(&t.RetireAfter)})
}

// Arguments returns the players.
func (t *TeamTournament) Arguments() []string { return t.Players }

// Plan makes TeamTournament a [Planner].
func (t *TeamTournament) Plan(_ context.Context, rt Runtime) (Plan, error) {
	s, err := t.season(rt)
	if err != nil {
		return nil, err
	}
	return s, nil
}

// A seasonJob is a block of one lane's games. All lanes play a block before any plays the next.
type seasonJob struct {
	lane    int
	first   int64
	games   []teamGame
	conduct conduct
}

// Run plays the tournament, and retires the entrants that keep faulting.
func (t *TeamTournament) Run(ctx context.Context, rt Runtime) (report.Report, error) {
	s, err := t.season(rt)
	if err != nil {
		return nil, err
	}
	if rt.Stdio != nil {
		rt.Threads = 1 // there is one connection to the parent
	}
	t.Grid = t.settled() // for the command that repeats the run
	if len(s.Venues) == 1 {
		t.MaxTurns = s.Venues[0].MaxTurns
	}
	if err := s.prepareAll(ctx, rt.Threads); err != nil {
		return nil, err
	}
	tally, d := newSeasonTally(s.typedFacts()), newDiscipline(len(s.Agents), t.RetireAfter)
	lanes, games, simulated := int64(len(s.lanes)), int64(t.Games), 0.0
	rt.Monitor.Begin(lanes*games, "games")
	err = runJobs(ctx, rt, d, lanes*((games+batchGames-1)/batchGames),
		func(ctx context.Context, job int64, a *arena, progress Monitor) (*seasonJob, error) {
			j := &seasonJob{lane: int(job % lanes), first: job / lanes * batchGames, conduct: conduct{discipline: d}}
			j.games = make([]teamGame, 0, min(batchGames, games-j.first))
			return j, s.playBlock(ctx, a, &j.conduct, Batch{Lane: j.lane, First: j.first, Count: int64(cap(j.games))},
				func(_ int64, g teamGame) error {
					j.games = append(j.games, g)
					progress.Advance(1)
					return nil
				})
		},
		func(j *seasonJob) *conduct { return &j.conduct },
		func(_ int64, j *seasonJob) {
			for i := range j.games {
				g := &j.games[i]
				tally.add(j.lane, j.first+int64(i), g)
				if !g.Fault.Forfeits() {
					simulated += float64(g.Turns) * float64(s.Venues[s.lanes[j.lane].venue].N)
				}
			}
		})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(simulated, "player-turns")
	for entrant, r := range d.records {
		tally.retired[entrant] = r.Retired
	}
	return tally.Report(), nil
}

// prepareAll readies every player for every board, so that a refusal comes before any game.
func (s *season) prepareAll(ctx context.Context, threads int) error {
	host, err := s.openHost(ctx)
	if err == nil {
		err = host.try(ctx, s.programs(s.Outside))
	}
	if err != nil {
		return err
	}
	if len(s.Venues) > 1 {
		s.rt.Monitor.Begin(int64(len(s.Venues)), "settings prepared")
	}
	return parallel.Ordered(ctx, threads, int64(len(s.Venues)),
		func(ctx context.Context, _ int, venue int64) (none struct{}, err error) {
			for _, l := range s.lanes {
				if l.venue == int(venue) && err == nil {
					_, err = s.ready(ctx, l)
				}
			}
			return none, cmp.Or(err, ctx.Err())
		},
		func(int64, struct{}) error {
			s.rt.Monitor.Advance(1)
			return nil
		})
}

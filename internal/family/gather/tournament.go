package gather

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// mostWorst bounds the worst games that are kept for each entrant.
const mostWorst = 100

// A TeamTournament is a tournament of gather. With no players named, all in the catalogue enter.
type TeamTournament struct {
	Players []string
	// Names are those of the first players, in place of their own.
	Names []string
	SettingGrid
	Games, Worst, RetireAfter int
	Seed                      random.Seed
	// Outside applies to players that are other processes.
	Outside protocol.Options
}

// NewTeamTournament returns a tournament with the default settings.
func NewTeamTournament() *TeamTournament {
	return &TeamTournament{Games: 200, Worst: 3, RetireAfter: tournament.DefaultRetireAfter, Outside: protocol.DefaultOptions()}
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
	return slices.Concat(t.SettingGrid.settings(), []*setting.Setting{
		setting.Int(&t.Games, "games", 1, experiment.MaxRepeats, games),
		setting.Int(&t.Worst, "worst", 0, mostWorst, "how many of each entrant's worst games to list").AsMinor(),
		tournament.NamesSetting(&t.Names),
		setting.Seed(&t.Seed),
	}, teammateSettings(&t.Outside), []*setting.Setting{t.Outside.FreshSetting(), tournament.RetireAfterSetting(&t.RetireAfter)})
}

// SetArguments sets the players.
func (t *TeamTournament) SetArguments(args experiment.Arguments) { t.Players = args.Entrants }

// Arguments returns the players.
func (t *TeamTournament) Arguments() []string { return t.Players }

// Plan makes TeamTournament a [Planner].
func (t *TeamTournament) Plan(_ context.Context, rt experiment.Runtime) (experiment.Plan, error) {
	s, err := t.prepare(rt)
	if err != nil {
		return nil, err
	}
	return s.newDriver(), nil
}

// Run plays the tournament, and retires the entrants that keep faulting.
func (t *TeamTournament) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	s, err := t.prepare(rt)
	if err != nil {
		return nil, err
	}
	t.SettingGrid = t.settled() // for the command that repeats the run
	if len(s.Settings) == 1 {
		t.MaxTurns = s.Settings[0].MaxTurns
	}
	driver := s.newDriver()
	if err := driver.TryPrograms(ctx); err != nil {
		return nil, err
	}
	if err := s.prepareAll(ctx, rt.Threads); err != nil {
		return nil, err
	}
	tally := newTeamTally(s.metadataAsTyped())
	tally.retired, err = driver.Run(ctx, tournament.Run[teamGame]{
		Entrants: len(s.Agents), Lanes: len(s.lanes), Repeats: int64(t.Games), BlockSize: blockGames,
		RetireAfter: t.RetireAfter, Unit: "games",
		NewSubtotal: func(lane int) tournament.Subtotal[teamGame] { return &subtotal{tally: tally, lane: lane} },
	})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(tally.playerTurns, "player-turns")
	return tally.Report(), nil
}

// A subtotal keeps a block's games whole, since a tally must have them in order.
type subtotal struct {
	tally *teamTally
	lane  int
	first int64
	games []teamGame
}

func (s *subtotal) Add(repeat int64, g *teamGame) {
	if s.games == nil {
		s.first, s.games = repeat, make([]teamGame, 0, blockGames)
	}
	s.games = append(s.games, *g)
}

func (s *subtotal) Merge() {
	for i := range s.games {
		s.tally.add(s.lane, s.first+int64(i), &s.games[i])
	}
}

// prepareAll readies every player for every board, so that a refusal comes before any game.
func (s *teamRun) prepareAll(ctx context.Context, threads int) error {
	if len(s.Settings) > 1 {
		s.rt.Monitor.Begin(int64(len(s.Settings)), "settings prepared")
	}
	return parallel.Ordered(ctx, threads, int64(len(s.Settings)),
		func(ctx context.Context, _ int, setting int64) (none struct{}, err error) {
			for _, l := range s.lanes {
				if l.setting == int(setting) && err == nil {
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

package gather

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/input"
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

// Settings makes TeamTournament an [experiment.Experiment].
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

// Plan makes TeamTournament a [experiment.Planner].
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
	t.SettingGrid = t.withDefaults() // for the command that repeats the run
	if len(s.Settings) == 1 {
		t.MaxTurns = s.Settings[0].MaxTurns
	}
	driver := s.newDriver()
	if err := driver.Programs.TryAll(ctx); err != nil {
		return nil, err
	}
	if err := s.prepareAll(ctx, rt.Threads); err != nil {
		return nil, err
	}
	tally := newTeamTally(s.metadataAsTyped())
	tally.retired, err = driver.Run(ctx, tournament.RunOptions[teamGame]{
		Entrants: len(s.Agents), Lanes: len(s.lanes), Repeats: int64(t.Games), BlockSize: blockGames,
		RetireAfter: t.RetireAfter, Unit: "games",
		NewSubtotal: func(lane int) tournament.Subtotal[teamGame] {
			return &subtotal{tally, s.lanes[lane], make([]playedGame, 0, min(t.Games, blockGames))}
		},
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
	lane  teamLane
	games []playedGame
}

func (s *subtotal) Add(repeat int64, g *teamGame) {
	s.games = append(s.games, playedGame{*g, s.lane, repeat})
}

func (s *subtotal) Merge() {
	for i := range s.games {
		s.tally.add(&s.games[i])
	}
}

// prepareAll readies every player for every board, so that a refusal comes before any game.
func (r *teamRun) prepareAll(ctx context.Context, threads int) error {
	if len(r.Settings) > 1 {
		r.rt.Monitor.Begin(int64(len(r.Settings)), "settings prepared")
	}
	return parallel.Ordered(ctx, threads, int64(len(r.Settings)),
		func(ctx context.Context, _ int, setting int64) (none struct{}, err error) {
			for _, l := range r.lanes {
				if l.setting == int(setting) && err == nil {
					_, err = r.ready(ctx, l)
				}
			}
			return none, cmp.Or(err, ctx.Err())
		},
		func(int64, struct{}) error {
			r.rt.Monitor.Advance(1)
			return nil
		})
}

const (
	// spareProcesses is how many a block of mixed teams keeps for later games.
	spareProcesses = 8
	// maxStandings bounds the entrants times the settings, each of which has its sums.
	maxStandings = 20 * tournament.MaxLargeField
	// keptReplay is the file that a game can keep.
	keptReplay = "game" + replay.Extension
)

// A teamRun is a team tournament whose settings are good. It is the [tournament.Schedule] of its games.
type teamRun struct {
	teamMetadata
	lanes    []teamLane
	specs    []string       // by player
	firsts   map[string]int // the first player with each spec
	found    []tournament.Entrant[gather.Strategy]
	programs []*protocol.Program // by player; nil for a built-in
	outside  protocol.Options
	rt       experiment.Runtime

	// games keeps boards' memory for later games. It holds values of type *boardGame.
	games    sync.Pool
	prepared map[gather.Board][]parallel.Lazy[*player] // by player
}

func (t *TeamTournament) prepare(rt experiment.Runtime) (_ *teamRun, err error) {
	if len(t.Players) == 0 {
		t.Players = rt.Catalog.Players.Names()
	}
	if t.Players, err = tournament.ExpandEntrants(tournament.MaxLargeField, t.Players); err != nil {
		return nil, err
	}
	if t.paired && len(t.Players) != 2 {
		return nil, input.Errorf("a comparison is of 2 players, and not of %d; name two, or use agon gather tournament", len(t.Players))
	}
	s := &teamRun{
		teamMetadata: teamMetadata{Version: metadataVersion, Games: t.Games, Seed: t.Seed, Worst: t.Worst, RetireAfter: t.RetireAfter, Comparison: t.paired, LaterSeeds: rt.LaterSeeds},
		specs:        t.Players, outside: t.Outside, rt: rt, prepared: map[gather.Board][]parallel.Lazy[*player]{},
	}
	if s.Settings, err = t.list(); err != nil {
		return nil, err
	}
	if len(s.Settings)*len(t.Players) > maxStandings {
		return nil, input.Errorf("%d entrants in %d settings are past the limit of %d standings; use fewer of either", len(t.Players), len(s.Settings), maxStandings)
	}
	if slices.ContainsFunc(s.Settings, func(v teamSetting) bool { return v.Teams == amongTeams }) {
		s.specs = slices.Concat(t.Players, t.teammates())
	}
	if err := s.findPlayers(len(t.Players), t.Names); err != nil {
		return nil, err
	}
	for _, v := range s.Settings {
		s.prepared[v.board()] = make([]parallel.Lazy[*player], len(s.specs))
	}
	s.lanes = s.listLanes()
	s.SparseEffects = s.count(mixedTeams) > 0 && len(s.Agents) > maxDenseEntrants
	return s, tournament.NewHost(rt, s.outside).SetBudget(s.mostProcesses())
}

func (r *teamRun) findPlayers(entrants int, given []string) (err error) {
	var names []string
	r.firsts = map[string]int{}
	for i, spec := range r.specs {
		e, err := findPlayer(r.rt, spec)
		if err != nil && i >= entrants {
			err = setting.Errorf("among", "%v", err)
		}
		if err != nil {
			return err
		}
		if first, repeated := r.firsts[spec]; repeated {
			e = r.found[first] // so that a program is built once
		} else {
			r.firsts[spec] = i
		}
		if e.Program != nil {
			r.Outside = append(r.Outside, i)
		}
		r.found = append(r.found, e)
		r.programs = append(r.programs, e.Program)
		names = append(names, e.Name)
	}
	if r.Agents, err = tournament.NameEntrants(r.rt.Monitor, given, r.found[:entrants], r.specs[:entrants], r.rt.Catalog.Players.Has); err != nil {
		return err
	}
	r.Teammates = names[entrants:]
	r.Arguments = slices.Concat(r.Agents, r.Teammates)
	for i, e := range r.found {
		if e.Program == nil {
			r.Arguments[i] = e.Name
		}
	}
	if r.Outside != nil {
		r.Flags = outsideFlags(r.outside)
	}
	return nil
}

// outsideFlags returns those that give one game these options.
func outsideFlags(options protocol.Options) (flags []string) {
	usual := protocol.DefaultOptions()
	options.Budget = usual.Budget // which suits a machine, and never changes a report
	defaults := teammateSettings(&usual)
	for i, s := range teammateSettings(&options) {
		switch {
		case s.String() == defaults[i].String():
		case s.Kind == setting.BoolKind:
			flags = append(flags, "--"+s.Name)
		default:
			flags = append(flags, "--"+s.Name, s.String())
		}
	}
	return flags
}

// metadataAsTyped is for a report that is not stored, whose commands can name files as the user did.
func (r *teamRun) metadataAsTyped() teamMetadata {
	f := r.teamMetadata
	f.Arguments = slices.Clone(f.Arguments)
	for _, i := range f.Outside {
		f.Arguments[i] = r.specs[i]
		if protocol.IsParent(r.specs[i]) {
			f.Arguments[i] = "ME" // as a kit's practice command has it
		}
	}
	return f
}

// ready prepares a lane's players for its board, once for all lanes. The other players are nil.
func (r *teamRun) ready(ctx context.Context, l teamLane) (_ []*player, err error) {
	board, players := r.Settings[l.setting].board(), make([]*player, len(r.specs))
	for _, i := range r.playersOf(l) {
		first := r.firsts[r.specs[i]]
		if players[i], err = r.prepared[board][first].Get(func() (*player, error) { return preparePlayer(ctx, r.found[i], board) }); err != nil {
			return nil, err
		}
	}
	return players, nil
}

// processes returns the most that could be of use to a block.
func (r *teamRun) processes(l teamLane) (all int) {
	v := r.Settings[l.setting]
	if v.Teams == amongTeams {
		return r.outside.Processes(pick(r.programs, r.team(l, &teamGame{})))
	}
	for _, p := range pick(r.programs, r.playersOf(l)) {
		if p != nil {
			all += r.outside.Processes(slices.Repeat([]*protocol.Program{p}, v.N))
		}
	}
	return min(all, v.N+spareProcesses)
}

// mostProcesses returns the most that any one game could need.
func (r *teamRun) mostProcesses() (most int) {
	for _, l := range r.lanes {
		most = max(most, min(r.Settings[l.setting].N, r.processes(l)))
	}
	return most
}

package gather

import (
	"context"
	"slices"
	"sync"

	"github.com/agon/agon/internal/parallel"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
)

const (
	// spareProcesses is how many a job of mixed teams keeps for later games.
	spareProcesses = 8
	// maxStandings bounds the entrants times the settings, each of which has its sums.
	maxStandings = 20 * tournament.MaxLargeField
	// keptReplay is the file that a game can keep.
	keptReplay = "game" + replay.Extension
)

// A teamRun is a team tournament whose settings are good. It is the [tournament.Schedule] of its games.
type teamRun struct {
	teamMetadata
	lanes   []teamLane
	specs   []string       // by player
	firsts  map[string]int // the first player with each spec
	found   []tournament.Entrant[gather.Strategy]
	outside protocol.Options
	rt      experiment.Runtime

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

func (s *teamRun) findPlayers(entrants int, given []string) (err error) {
	var names []string
	s.firsts = map[string]int{}
	for i, spec := range s.specs {
		e, err := findPlayer(s.rt, spec)
		if err != nil && i >= entrants {
			err = setting.Errorf("among", "%v", err)
		}
		if err != nil {
			return err
		}
		if first, repeated := s.firsts[spec]; repeated {
			e = s.found[first] // so that a program is built once
		} else {
			s.firsts[spec] = i
		}
		if e.Program != nil {
			s.Outside = append(s.Outside, i)
		}
		s.found, names = append(s.found, e), append(names, e.Name)
	}
	if s.Agents, err = tournament.NameEntrants(s.rt.Monitor, given, s.found[:entrants], s.specs[:entrants], s.rt.Catalog.Players.Has); err != nil {
		return err
	}
	s.Teammates = names[entrants:]
	s.Arguments = slices.Concat(s.Agents, s.Teammates)
	for i, e := range s.found {
		if e.Program == nil {
			s.Arguments[i] = e.Name
		}
	}
	if s.Outside != nil {
		s.Flags = outsideFlags(s.outside)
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

// metadataAsTyped are for a report that is not stored, whose commands can name files as the user did.
func (s *teamRun) metadataAsTyped() teamMetadata {
	f := s.teamMetadata
	f.Arguments = slices.Clone(f.Arguments)
	for _, i := range f.Outside {
		f.Arguments[i] = s.specs[i]
		if protocol.IsParent(s.specs[i]) {
			f.Arguments[i] = "ME" // as a kit's practice command has it
		}
	}
	return f
}

func (s *teamRun) Jobs() experiment.JobGrid {
	d := experiment.JobGrid{
		Repeats: int64(s.Games), Keeps: []string{keptReplay, moves.Name}, Metadata: s.teamMetadata,
		NotInKey: []string{"preset", "n", "l", "w", "boards", "teams", "among", "seats", "games", "worst", "retire-after", "names"},
	}
	for _, l := range s.lanes {
		d.Lanes = append(d.Lanes, experiment.Lane{Labels: s.labels(l), Entrants: pick(s.specs, s.playersOf(l))})
	}
	return d
}

// ready prepares a lane's players for its board, once for all lanes. The other players are nil.
func (s *teamRun) ready(ctx context.Context, l teamLane) (_ []*player, err error) {
	g, players := &GameSettings{Board: s.Settings[l.setting].board()}, make([]*player, len(s.specs))
	for _, i := range s.playersOf(l) {
		first := s.firsts[s.specs[i]]
		if players[i], err = s.prepared[g.Board][first].Get(func() (*player, error) { return g.prepare(ctx, s.found[i]) }); err != nil {
			return nil, err
		}
	}
	return players, nil
}

// programs returns that of each of some players, which is nil for a built-in.
func (s *teamRun) programs(players []int) []*protocol.Program {
	programs := make([]*protocol.Program, len(players))
	for i, p := range players {
		programs[i] = s.found[p].Program
	}
	return programs
}

// processes returns the most that could be of use to a job.
func (s *teamRun) processes(l teamLane) (all int) {
	v := s.Settings[l.setting]
	if v.Teams == amongTeams {
		return s.outside.Processes(s.programs(s.team(l, &teamGame{})))
	}
	for _, p := range s.programs(s.playersOf(l)) {
		if p != nil {
			all += s.outside.Processes(slices.Repeat([]*protocol.Program{p}, v.N))
		}
	}
	return min(all, v.N+spareProcesses)
}

// mostProcesses returns the most that any one game could need.
func (s *teamRun) mostProcesses() (most int) {
	for _, l := range s.lanes {
		most = max(most, min(s.Settings[l.setting].N, s.processes(l)))
	}
	return most
}

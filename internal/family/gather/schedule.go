package gather

import (
	"context"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
)

// blockGames is how many games make one job of a tournament.
const blockGames = 2 * tournament.ProcessGames

func (s *teamRun) newDriver() *tournament.Driver[teamGame] {
	return tournament.NewDriver(s.rt, s, tournament.Setup{
		Family: protocol.Gather, Limits: s.outside, Programs: s.programs(s.Outside), MostProcesses: s.mostProcesses(),
	})
}

func (s *teamRun) Needs(b experiment.Batch) tournament.Needs {
	if s.Outside == nil {
		return tournament.Needs{}
	}
	lane := s.lanes[b.Lane]
	needs := tournament.Needs{Processes: s.processes(lane)}
	if lane.entrant != everyone {
		needs.Seats = dealt(s.programs(s.team(lane, &teamGame{})), s.Settings[lane.setting].N)
		return needs
	}
	dealer := s.newDealer(lane)
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		needs.Seats = append(needs.Seats, s.programs(dealer.team(int(repeat)))...)
	}
	return needs
}

func (s *teamRun) Outcome(g *teamGame) experiment.Outcome {
	return experiment.Outcome{Record: *g, Files: g.files}
}

// A boardGame is the memory for games on one board.
type boardGame struct {
	board gather.Board
	game  *gather.Game
}

// takeGame returns memory from the pool, or new memory if the pool's is for another board.
func (s *teamRun) takeGame(board gather.Board) (*boardGame, error) {
	if kept, ok := s.games.Get().(*boardGame); ok && kept.board == board {
		return kept, nil
	}
	game, err := gather.NewGame(board)
	return &boardGame{board, game}, err
}

// A teamBlock is some games of one lane, with their players ready.
type teamBlock struct {
	*teamRun
	*boardGame
	block   *tournament.Block
	lane    teamLane
	players []*player
}

func (s *teamRun) Play(ctx context.Context, b *tournament.Block, done func(int64, *teamGame) error) (err error) {
	k := &teamBlock{teamRun: s, block: b, lane: s.lanes[b.Lane]}
	if k.players, err = s.ready(ctx, k.lane); err != nil {
		return err
	}
	if k.boardGame, err = s.takeGame(s.Settings[k.lane.setting].board()); err != nil {
		return err
	}
	dealer, seeds := s.newDealer(k.lane), gameSeeds(s.LaterSeeds.Current(s.Seed))
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		g := teamGame{Seed: seeds.Plus(uint64(repeat))}
		if k.lane.entrant == everyone {
			g.Team = dealer.team(int(repeat))
		}
		if err := k.play(ctx, &g); err != nil {
			return err
		}
		if err := done(repeat, &g); err != nil {
			return err
		}
	}
	s.games.Put(k.boardGame)
	return nil
}

// play completes the record of a game that has its seed, and its team if that is mixed.
func (k *teamBlock) play(ctx context.Context, g *teamGame) error {
	setup := gather.Setup{Seed: g.Seed, Starts: k.board.Starts(g.Seed), MaxTurns: k.Settings[k.lane.setting].MaxTurns}
	g.Bound = k.board.Bound(setup.Starts)
	k.substitute(g)
	if g.unplayed {
		return nil
	}
	team := k.team(k.lane, g)
	var recorder *gameRecorder
	if len(k.block.Keep) > 0 {
		recorder = newGameRecorder(k.block.Keep, k.board, setup, k.names(team))
		setup.Observer = recorder.observe
	}
	result, err := playTeam(ctx, k.block.Processes, k.game, k.board.N, pick(k.players, team), setup)
	if err != nil {
		return err
	}
	g.Turns, g.Finished = result.Turns, result.Finished
	g.Fault, g.Culprit = result.Fault, result.Culprit
	if g.Fault != nil && g.culprit(team) < len(k.Agents) {
		k.block.Faulted(g.culprit(team), g.Fault)
	}
	if recorder != nil {
		g.files, err = recorder.files(result)
	}
	return err
}

// substitute lets retired entrants forfeit. In mixed teams it deals their seats
// to others, so that the rest still have a game.
func (k *teamBlock) substitute(g *teamGame) {
	if k.lane.entrant != everyone {
		if g.unplayed = k.block.Retired(k.lane.entrant); g.unplayed {
			g.forfeits = []int{k.lane.entrant}
		}
		return
	}
	if !slices.ContainsFunc(g.Team, k.block.Retired) {
		return
	}
	active, stream := slices.DeleteFunc(k.playersOf(k.lane), k.block.Retired), g.Seed.Derive("substitutes").Stream()
	g.unplayed = len(active) == 0
	for seat, entrant := range g.Team {
		if !k.block.Retired(entrant) {
			continue
		}
		g.forfeits = append(g.forfeits, entrant)
		if !g.unplayed {
			g.Team[seat] = active[stream.IntN(len(active))]
		}
	}
}

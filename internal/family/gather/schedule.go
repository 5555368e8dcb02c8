package gather

import (
	"bytes"
	"context"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
)

// blockGames is how many games make one block of a tournament.
const blockGames = 2 * tournament.ProcessGames

func (r *teamRun) newDriver() *tournament.Driver[teamGame] {
	return tournament.NewDriver(r.rt, r, tournament.Setup{
		Family: protocol.Gather, Limits: r.outside, Programs: r.programs, MostProcesses: r.mostProcesses(),
	})
}

func (r *teamRun) Needs(b experiment.Batch) tournament.Needs {
	lane := r.lanes[b.Lane]
	needs := tournament.Needs{Processes: r.processes(lane)}
	if lane.entrant != everyone {
		needs.Seats = dealt(pick(r.programs, r.team(lane, &teamGame{})), r.Settings[lane.setting].N)
		return needs
	}
	dealer := r.newDealer(lane)
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		needs.Seats = append(needs.Seats, pick(r.programs, dealer.team(int(repeat)))...)
	}
	return needs
}

func (r *teamRun) Outcome(g *teamGame) experiment.Outcome {
	return experiment.Outcome{Record: *g, Files: g.files}
}

// A boardGame is the memory for games on one board.
type boardGame struct {
	board gather.Board
	game  *gather.Game
}

// takeGame returns memory from the pool, or new memory if the pool's is for another board.
func (r *teamRun) takeGame(board gather.Board) (*boardGame, error) {
	if kept, ok := r.games.Get().(*boardGame); ok && kept.board == board {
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

func (r *teamRun) Play(ctx context.Context, b *tournament.Block, done func(int64, *teamGame) error) (err error) {
	k := &teamBlock{teamRun: r, block: b, lane: r.lanes[b.Lane]}
	if k.players, err = r.ready(ctx, k.lane); err != nil {
		return err
	}
	if k.boardGame, err = r.takeGame(r.Settings[k.lane.setting].board()); err != nil {
		return err
	}
	dealer, seeds := r.newDealer(k.lane), gameSeeds(r.LaterSeeds.Current(r.Seed))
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
	r.games.Put(k.boardGame)
	return nil
}

// play completes the record of a game that has its seed, and its team if that is mixed.
func (b *teamBlock) play(ctx context.Context, g *teamGame) error {
	setup := gather.Setup{Seed: g.Seed, Starts: b.board.Starts(g.Seed), MaxTurns: b.Settings[b.lane.setting].MaxTurns}
	g.Bound = b.board.Bound(setup.Starts)
	b.substitute(g)
	if g.unplayed {
		return nil
	}
	team := b.team(b.lane, g)
	var recorder *gameRecorder
	if len(b.block.Keep) > 0 {
		recorder = newGameRecorder(b.block.Keep, b.board, setup, b.names(team))
		setup.Observer = recorder.observe
	}
	result, err := playTeam(ctx, b.block.Processes, b.game, b.board.N, pick(b.players, team), setup)
	if err != nil {
		return err
	}
	g.Turns, g.Finished = result.Turns, result.Finished
	g.Fault, g.Culprit = result.Fault, result.Culprit
	if g.Fault != nil && g.culprit(team) < len(b.Agents) {
		b.block.Faulted(g.culprit(team), g.Fault)
	}
	if recorder != nil {
		g.files, err = recorder.files(result)
	}
	return err
}

// substitute lets retired entrants forfeit. In mixed teams it deals their seats
// to others, so that the rest still have a game.
func (b *teamBlock) substitute(g *teamGame) {
	if b.lane.entrant != everyone {
		if b.block.Retired(b.lane.entrant) {
			g.unplayed, g.forfeits = true, []int{b.lane.entrant}
		}
		return
	}
	if !slices.ContainsFunc(g.Team, b.block.Retired) {
		return
	}
	active, stream := slices.DeleteFunc(b.playersOf(b.lane), b.block.Retired), g.Seed.Derive("substitutes").Stream()
	g.unplayed = len(active) == 0
	for seat, entrant := range g.Team {
		if !b.block.Retired(entrant) {
			continue
		}
		g.forfeits = append(g.forfeits, entrant)
		if !g.unplayed {
			g.Team[seat] = active[stream.IntN(len(active))]
		}
	}
}

func (r *teamRun) Jobs() experiment.JobGrid {
	grid := experiment.JobGrid{
		Repeats: int64(r.Games), Keeps: []string{keptReplay, moves.Name}, Metadata: r.teamMetadata,
		NotInKey: []string{"preset", "n", "l", "w", "boards", "teams", "among", "seats", "games", "worst", "retire-after", "names"},
	}
	for _, l := range r.lanes {
		grid.Lanes = append(grid.Lanes, experiment.Lane{Labels: r.labels(l), Entrants: pick(r.specs, r.playersOf(l))})
	}
	return grid
}

// A gameRecorder makes the files that one game of a tournament keeps. What is not wanted is nil.
type gameRecorder struct {
	moves  *moves.Writer
	replay *replay.Replay
	record func(*gather.Frame) error
}

func newGameRecorder(keep []string, board gather.Board, setup gather.Setup, team []string) *gameRecorder {
	k := new(gameRecorder)
	if slices.Contains(keep, moves.Name) {
		k.moves = moves.NewWriter(board.N, int(gather.NumMoves))
	}
	if slices.Contains(keep, keptReplay) {
		k.replay = &replay.Replay{Board: board, MaxTurns: setup.MaxTurns, Seed: setup.Seed, Players: dealt(team, board.N)}
		k.record = recordMoves(k.replay, replay.MostTurns(board.N), "a replay")
	}
	return k
}

func (r *gameRecorder) observe(f *gather.Frame) error {
	if r.moves != nil {
		for _, m := range f.Moves {
			r.moves.Add(int(m))
		}
	}
	if r.replay != nil {
		return r.record(f)
	}
	return nil
}

func (r *gameRecorder) files(result gather.Result) (map[string][]byte, error) {
	files := map[string][]byte{}
	if r.moves != nil {
		var faults []moves.Fault
		if result.Fault != nil {
			faults = []moves.Fault{{Seat: result.Culprit - 1, After: r.moves.Turns(), Error: *result.Fault}}
		}
		files[moves.Name] = r.moves.Finish(faults...)
	}
	if r.replay != nil {
		var file bytes.Buffer
		r.replay.Result = result
		if err := r.replay.Write(&file); err != nil {
			return nil, err
		}
		files[keptReplay] = file.Bytes()
	}
	return files, nil
}

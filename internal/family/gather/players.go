package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

const (
	defaultTeam = 5
	defaultSide = 20
)

func maxTurnsSetting(v *int) *setting.Setting {
	return setting.Int(v, "max-turns", 1, math.MaxInt32, "the score of a game that does not finish (default 20 x max(l, w)^2 + 1000)")
}

// teammateSettings are the limits on outside players in one game.
func teammateSettings(o *protocol.Options) []*setting.Setting {
	return append(o.Settings(), o.ShareSetting())
}

func describeBoard(b gather.Board) string {
	return fmt.Sprintf("%s on %d x %d", report.Count(b.N, "player"), b.L, b.W)
}

// A player is an entrant in gather: a program, or else something that makes players in this process.
type player struct {
	name      string
	program   *protocol.Program
	newPlayer func() gather.Player
}

func findPlayer(rt experiment.Runtime, spec string) (tournament.Entrant[gather.Strategy], error) {
	return tournament.FindEntrant(rt.System, "player", &rt.Catalog.Players, spec, func(path string) (gather.Strategy, error) {
		return nil, input.Place{Source: path}.Errorf("this is no player; name a .java, .py or .go file, a folder, exec:COMMAND, or one from agon list players")
	})
}

// preparePlayer readies an entrant for a board.
func preparePlayer(ctx context.Context, e tournament.Entrant[gather.Strategy], board gather.Board) (p *player, err error) {
	p = &player{name: e.Name, program: e.Program}
	if e.Program == nil {
		if p.newPlayer, err = e.Strategy.Prepare(ctx, board); err != nil {
			return nil, fmt.Errorf("%s cannot play %s: %w", p.name, describeBoard(board), err)
		}
	}
	return p, nil
}

// readyPlayers returns a player for each argument, ready for a board. Those named alike are one player.
func readyPlayers(ctx context.Context, rt experiment.Runtime, board gather.Board, specs ...string) (players []*player, _ error) {
	prepared := map[string]*player{}
	for _, spec := range specs {
		if prepared[spec] == nil {
			e, err := findPlayer(rt, spec)
			if err != nil {
				return nil, err
			}
			if prepared[spec], err = preparePlayer(ctx, e, board); err != nil {
				return nil, err
			}
		}
		players = append(players, prepared[spec])
	}
	return players, ctx.Err()
}

// dealt returns what each of n seats gets, when a team is dealt to them in turn.
func dealt[T any](team []T, n int) []T { return slices.Repeat(team, (n-1)/len(team)+1)[:n] }

// seatedPrograms returns the program in each of n seats.
func seatedPrograms(team []*player, n int) []*protocol.Program {
	programs := make([]*protocol.Program, n)
	for seat, p := range dealt(team, n) {
		programs[seat] = p.program
	}
	return programs
}

// recordMoves returns an observer that fills a replay, up to the most turns that some output takes.
func recordMoves(r *replay.Replay, most int, output string) func(*gather.Frame) error {
	return func(f *gather.Frame) error {
		if f.Turn > most {
			return setting.Errorf("max-turns", "the game's moves are past the limit of %d for %s; set this to at most %d", most*r.Board.N, output, most)
		}
		r.Observe(f)
		return nil
	}
}

// playTeam plays one game, with any processes from the batch.
func playTeam(ctx context.Context, b *protocol.Batch, game *gather.Game, n int, team []*player, setup gather.Setup) (gather.Result, error) {
	makers := make([]func() gather.Player, len(team))
	for i, p := range team {
		makers[i] = p.newPlayer
	}
	if !slices.ContainsFunc(team, func(p *player) bool { return p.program != nil }) {
		return game.Play(ctx, makers, setup)
	}
	seats, err := b.Seat(seatedPrograms(team, n))
	if err != nil {
		return gather.Result{}, err
	}
	makers = dealt(makers, n)
	for i, seat := range seats {
		if seat != nil {
			makers[i] = seat.Player
		}
	}
	result, err := game.Play(ctx, makers, setup)
	// A game that is over at its start asks for no move, and so would hide a program that did not start.
	for i, seat := range seats {
		if seat != nil && err == nil && result.Fault == nil {
			if f, ok := errors.AsType[*fault.Error](seat.Err()); ok {
				result = gather.Result{Turns: setup.MaxTurns, Fault: f, Culprit: i + 1}
			}
		}
	}
	atEnd, endErr := b.End(result.Finished)
	for i, f := range atEnd {
		if f != nil && result.Fault == nil {
			result.Fault, result.Culprit = f, i+1
		}
	}
	return result, cmp.Or(err, endErr)
}

const (
	// checkTeam is the most of its own processes that a check seats at once.
	checkTeam = 5
	// checkTurns keeps a check short for a player that seldom finishes.
	checkTurns = 300
)

// A candidate is one player on its own, in a check or on a laptop.
type candidate struct {
	rt      experiment.Runtime
	entrant tournament.Entrant[gather.Strategy]
}

// Candidate makes Format a [tournament.Format].
func (Format) Candidate(rt experiment.Runtime, spec string, program *protocol.Program) (tournament.Candidate, error) {
	if program != nil {
		return &candidate{rt, tournament.Entrant[gather.Strategy]{Name: program.Name, Program: program}}, nil
	}
	e, err := findPlayer(rt, spec)
	return &candidate{rt, e}, err
}

func (c *candidate) Name() string { return c.entrant.Name }

func (c *candidate) Join(ctx context.Context, _ string) (protocol.Starter, error) {
	if c.entrant.Program != nil {
		return nil, nil
	}
	return protocol.PlayerStarter(ctx, c.entrant.Strategy), nil
}

func (c *candidate) Trials(ctx context.Context, _ string) ([]*tournament.Trial, error) {
	// A teammate of "" means that the agent fills every seat.
	type lineup struct {
		board    gather.Board
		teammate string
	}
	lineups := []lineup{
		{gather.Board{N: checkTeam, L: 20, W: 20}, ""}, {gather.Board{N: 2, L: 35, W: 35}, ""}, {gather.Board{N: 3, L: 15, W: 22}, ""},
		{gather.Board{N: 3, L: 92, W: 1}, ""}, {gather.Board{N: 3, L: 2, W: 75}, ""}, {gather.Board{N: 2, L: 1, W: 9}, ""}, {gather.Board{N: 4, L: 2, W: 2}, ""},
		{gather.Board{N: 165, L: 15, W: 11}, "random"},
	}
	for _, name := range experiment.Buildable(c.rt.Monitor, &c.rt.Catalog.Players) {
		lineups = append(lineups, lineup{gather.Board{N: 3, L: 12, W: 12}, name})
	}
	var trials []*tournament.Trial
	for _, p := range lineups {
		me, err := preparePlayer(ctx, c.entrant, p.board)
		if err != nil {
			return nil, err
		}
		t, team := &tournament.Trial{Game: describeBoard(p.board), Seat: "all", Others: "itself"}, []*player{me}
		if p.teammate != "" {
			others, err := readyPlayers(ctx, c.rt, p.board, p.teammate)
			if err != nil {
				c.rt.Monitor.Note(fmt.Sprintf("warning: the game with %s is left out: %v", p.teammate, err))
				continue
			}
			// The last id, since an agent that leans on id 1 has had it already.
			team = append(slices.Repeat(others, p.board.N-1), me)
			t.Seat, t.Others = fmt.Sprint("id ", p.board.N), p.teammate
		}
		t.Where = fmt.Sprintf("with %s as %s", t.Others, t.Game)
		t.Play = func(b *protocol.Batch, seed random.Seed, record io.Writer) (tournament.TrialResult, error) {
			game, err := gather.NewGame(p.board)
			if err != nil {
				return tournament.TrialResult{}, err
			}
			result, err := playTeam(ctx, b, game, p.board.N, team, gather.Setup{Seed: seed, MaxTurns: checkTurns, Observer: func(f *gather.Frame) error {
				_, err := fmt.Fprint(record, f.Moves)
				return err
			}})
			return tournament.TrialResult{Scores: []*big.Rat{big.NewRat(int64(result.Turns), 1)}, Unfinished: !result.Finished, Fault: result.Fault}, err
		}
		trials = append(trials, t)
	}
	return trials, ctx.Err()
}

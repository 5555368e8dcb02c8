package gather

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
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
	defaultTeam  = 5
	defaultTorus = 20
)

// GameSettings holds the settings of a game of gather. A zero Board.N or MaxTurns
// takes its default when the run starts.
type GameSettings struct {
	Players  []string
	Board    gather.Board
	MaxTurns int
	Seed     random.Seed
	// Outside applies to players that are other processes.
	Outside protocol.Options
}

func defaultGameSettings() GameSettings {
	return GameSettings{Board: gather.Board{L: defaultTorus, W: defaultTorus}, Outside: protocol.DefaultOptions()}
}

func (g *GameSettings) settings(more ...*setting.Setting) []*setting.Setting {
	all := []*setting.Setting{
		setting.Int(&g.Board.N, "n", 1, gather.MaxPlayers, fmt.Sprintf("players in a game (default %d)", defaultTeam)),
		setting.Int(&g.Board.L, "l", 1, gather.MaxSide, "the board's width"),
		setting.Int(&g.Board.W, "w", 1, gather.MaxSide, "the board's height"),
		maxTurnsSetting(&g.MaxTurns),
	}
	return slices.Concat(all, more, []*setting.Setting{setting.Seed(&g.Seed)}, teammateSettings(&g.Outside))
}

func maxTurnsSetting(v *int) *setting.Setting {
	return setting.Int(v, "max-turns", 1, math.MaxInt32, "the score of a game that does not finish (default 20 x max(l, w)^2 + 1000)")
}

// teammateSettings are the limits on outside players in one game.
func teammateSettings(o *protocol.Options) []*setting.Setting {
	return append(o.Settings(), o.ShareSetting())
}

// SetArguments sets the players.
func (g *GameSettings) SetArguments(args experiment.Arguments) { g.Players = args.Entrants }

// Arguments returns the players.
func (g *GameSettings) Arguments() []string { return g.Players }

func (g *GameSettings) describe() string { return describeBoard(g.Board) }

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

func (g *GameSettings) prepare(ctx context.Context, e tournament.Entrant[gather.Strategy]) (p *player, err error) {
	p = (&player{name: e.Name, program: e.Program})
	if e.Program == nil {
		if p.newPlayer, err = e.Strategy.Prepare(ctx, g.Board); err != nil {
			return nil, fmt.Errorf("%s cannot play %s: %w", p.name, g.describe(), err)
		}
	}
	return p, nil
}

// enter completes the settings and readies the players, one for each argument.
func (g *GameSettings) enter(ctx context.Context, rt experiment.Runtime) ([]*player, error) {
	g.Board.N = cmp.Or(g.Board.N, defaultTeam)
	if err := g.Board.Check(); err != nil {
		return nil, err
	}
	g.MaxTurns = cmp.Or(g.MaxTurns, g.Board.DefaultMaxTurns())
	players, prepared := make([]*player, len(g.Players)), map[string]*player{}
	for i, spec := range g.Players {
		if players[i] = prepared[spec]; players[i] != nil {
			continue
		}
		e, err := findPlayer(rt, spec)
		if err == nil {
			players[i], err = g.prepare(ctx, e)
		}
		if err != nil {
			return nil, err
		}
		prepared[spec] = players[i]
	}
	return players, ctx.Err()
}

// dealt returns what each of n seats gets, when a team is dealt to them in turn.
func dealt[T any](team []T, n int) []T { return slices.Repeat(team, (n-1)/len(team)+1)[:n] }

// deal returns the program in each of n seats.
func deal(team []*player, n int) []*protocol.Program {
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
	seats, err := b.Seat(deal(team, n))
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

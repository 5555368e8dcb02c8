package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

const defaultTeam = 5

// Gather holds the settings that games and tournaments of gather share. A zero
// Board.N or MaxTurns takes its default when the run starts.
type Gather struct {
	Players  []string
	Board    gather.Board
	MaxTurns int
	Seed     random.Seed
}

func defaultGather() Gather { return Gather{Board: gather.Board{L: 20, W: 20}} }

func (g *Gather) settings(more ...*setting.Setting) []*setting.Setting {
	all := []*setting.Setting{
		setting.Int(&g.Board.N, "n", 1, gather.MaxPlayers, fmt.Sprintf("players in a game (default %d)", defaultTeam)),
		setting.Int(&g.Board.L, "l", 1, gather.MaxSide, "the board's width"),
		setting.Int(&g.Board.W, "w", 1, gather.MaxSide, "the board's height"),
		setting.Int(&g.MaxTurns, "max-turns", 1, math.MaxInt32, "the score of a game that does not finish (default 20 x max(l, w)^2 + 1000)"),
	}
	return append(append(all, more...), setting.Seed(&g.Seed))
}

// Arguments returns the players.
func (g *Gather) Arguments() []string { return g.Players }

func (g *Gather) describe() string {
	return fmt.Sprintf("%s on %d x %d", report.Count(g.Board.N, "player"), g.Board.L, g.Board.W)
}

func (g *Gather) settingsJSON() report.Object {
	return report.Object{}.With("n", g.Board.N).With("l", g.Board.L).With("w", g.Board.W).With("max_turns", g.MaxTurns).With("seed", g.Seed)
}

// A player is an entrant in gather.
type player struct {
	name      string
	newPlayer func() gather.Player
}

// FindPlayer returns the strategy for gather that an argument names.
func FindPlayer(c *catalog.Catalog, spec string) (gather.Strategy, error) {
	return find("player", &c.Players, spec, func(path string) (gather.Strategy, error) {
		return nil, input.Place{Source: path}.Errorf("a player cannot be read from this file; use %s", input.List(c.Players.Names(), "or"))
	})
}

// enter completes the settings and readies the players, one for each argument.
func (g *Gather) enter(ctx context.Context, rt Runtime) ([]*player, error) {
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
		strategy, err := FindPlayer(rt.Catalog, spec)
		if err != nil {
			return nil, err
		}
		p := &player{name: nameOf(&rt.Catalog.Players, spec, strategy)}
		if p.newPlayer, err = strategy.Prepare(ctx, g.Board); err != nil {
			return nil, fmt.Errorf("%s cannot play %s: %w", p.name, g.describe(), err)
		}
		players[i], prepared[spec] = p, p
	}
	return players, ctx.Err()
}

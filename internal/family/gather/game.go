package gather

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
)

// maxRecorded bounds the moves kept for JSON, CSV or a GIF, at a byte each.
const maxRecorded = 1 << 28

// A Game is one game of gather.
type Game struct {
	GameSettings
	Starts []gather.Point
}

// NewGame returns a game with the default settings.
func NewGame() *Game { return &Game{GameSettings: defaultGameSettings()} }

// Settings makes Gathering an [Experiment].
func (g *Game) Settings() []*setting.Setting {
	return g.settings(setting.New(&g.Starts, "start", "CELLS", `each player's cell from 0, as in "0,0;3,4" (default: random)`, parseStarts, formatStarts))
}

// Exports makes Gathering an [Exporter], of a picture of the trails, an animation and a replay.
func (*Game) Exports() []string { return gameExports() }

func parseStarts(text string) ([]gather.Point, error) {
	var starts []gather.Point
	for cell := range strings.SplitSeq(strings.TrimRight(text, "; "), ";") {
		parts := strings.Split(strings.Trim(cell, " ()"), ",")
		if len(parts) != 2 {
			return nil, input.Errorf(`%s is not a cell; write x,y for each player, with semicolons between, and quote it all: "0,0;3,4"`, input.Quote(cell))
		}
		var xy [2]int
		for i, part := range parts {
			var err error
			if xy[i], err = num.ParseInt(part, 0, gather.MaxSide-1); err != nil {
				return nil, input.Errorf("in the cell %s: %v", input.Quote(cell), err)
			}
		}
		if starts = append(starts, gather.Point{X: xy[0], Y: xy[1]}); len(starts) > gather.MaxPlayers {
			return nil, input.Errorf("the cells are past the limit of %d players", gather.MaxPlayers)
		}
	}
	return starts, nil
}

func formatStarts(starts []gather.Point) string {
	cells := make([]string, len(starts))
	for i, p := range starts {
		cells[i] = formatCell(p)
	}
	return strings.Join(cells, ";")
}

func formatCell(p gather.Point) string { return fmt.Sprintf("%d,%d", p.X, p.Y) }

// Run plays the game.
func (g *Game) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	g.Board.N = cmp.Or(g.Board.N, len(g.Starts), max(defaultTeam, min(len(g.Players), gather.MaxPlayers)))
	if len(g.Players) > g.Board.N {
		return nil, setting.Errorf("n", "%s are named for %s; raise --n, or name fewer", report.Count(len(g.Players), "player"), report.Count(g.Board.N, "seat"))
	}
	players, err := g.enter(ctx, rt)
	if err != nil {
		return nil, err
	}
	if g.Starts != nil {
		if err := g.Board.CheckStarts(g.Starts); err != nil {
			return nil, setting.Errorf("start", "%v", err)
		}
	}
	game, err := gather.NewGame(g.Board)
	if err != nil {
		return nil, err
	}
	saved := &replay.Replay{Board: g.Board, MaxTurns: g.MaxTurns, Seed: g.Seed}
	for _, p := range dealt(players, g.Board.N) {
		saved.Players = append(saved.Players, p.name)
	}
	r, record := newGameReport(saved, rt.Exports), recordFor(rt, saved)
	r.programs = deal(players, g.Board.N)
	batch, err := tournament.OpenGame(ctx, rt, g.Outside, protocol.Gather, r.programs)
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	rt.Monitor.Begin(0, "turns")
	r.Result, err = playTeam(ctx, batch, game, g.Board.N, players, gather.Setup{Seed: g.Seed, Starts: g.Starts, MaxTurns: g.MaxTurns, Observer: func(f *gather.Frame) error {
		rt.Monitor.Advance(int64(min(f.Turn, 1)))
		return cmp.Or(r.observe(f), record(f))
	}})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(float64(r.played)*float64(g.Board.N), "player-turns")
	return r, r.export(ctx, rt.Exports)
}

// recordFor returns an observer that keeps a game's moves, if any output needs them.
func recordFor(rt experiment.Runtime, game *replay.Replay) func(*gather.Frame) error {
	switch {
	case exportsAny(rt.Exports, replay.Extension):
		return recordMoves(game, replay.MostTurns(game.Board.N), "a replay")
	case exportsAny(rt.Exports, ".gif") || slices.ContainsFunc(rt.Formats, func(f string) bool { return f != report.Text }):
		return recordMoves(game, maxRecorded/game.Board.N, "JSON, CSV or a GIF")
	}
	return func(*gather.Frame) error { return nil }
}

// A Replaying verifies a saved game of gather, and shows it again.
type Replaying struct{ File string }

// Settings makes Replaying an [Experiment]. The file has them all.
func (*Replaying) Settings() []*setting.Setting { return nil }

// Arguments returns the file.
func (p *Replaying) Arguments() []string { return []string{p.File} }

// Exports makes Replaying an [Exporter], of what a [Game] exports.
func (*Replaying) Exports() []string { return gameExports() }

// Run reports on the game as the run that played it did.
func (p *Replaying) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	saved, err := replay.Load(ctx, p.File)
	if err != nil {
		return nil, err
	}
	r := newGameReport(saved, rt.Exports)
	if err := saved.Play(ctx, r.observe); err != nil {
		return nil, err
	}
	return r, r.export(ctx, rt.Exports)
}

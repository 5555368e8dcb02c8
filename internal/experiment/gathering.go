package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/exact"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/remote"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/trails"
)

// maxRecorded bounds the moves kept for JSON or CSV, at a byte each.
const maxRecorded = 1 << 28

// A Gathering is one game of gather.
type Gathering struct {
	Gather
	Starts []gather.Point
}

// NewGathering returns a game with the default settings.
func NewGathering() *Gathering { return &Gathering{Gather: defaultGather()} }

// Settings makes Gathering an [Experiment].
func (g *Gathering) Settings() []*setting.Setting {
	return g.settings(setting.New(&g.Starts, "start", "CELLS", `each player's cell from 0, as in "0,0;3,4" (default: random)`, parseStarts, formatStarts))
}

// Exports makes Gathering an [Exporter], of a picture of the trails.
func (*Gathering) Exports() []string { return []string{".png"} }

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
			if xy[i], err = exact.ParseInt(part, 0, gather.MaxSide-1); err != nil {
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
func (g *Gathering) Run(ctx context.Context, rt Runtime) (report.Report, error) {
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
	r := &gatheringReport{Gathering: g, recording: slices.ContainsFunc(rt.Formats, func(f string) bool { return f != report.Text })}
	for seat := range g.Board.N {
		r.names = append(r.names, players[seat%len(players)].name)
	}
	r.programs = deal(players, g.Board.N)
	batch, err := openGame(ctx, rt, g.Outside, remote.Gather, r.programs)
	if err != nil {
		return nil, err
	}
	defer batch.Close()
	var picture *trails.Picture
	if len(rt.Exports) > 0 {
		picture = trails.New(g.Board, r.names)
	}
	rt.Monitor.Begin(0, "turns")
	r.result, err = playTeam(ctx, batch, game, g.Board.N, players, gather.Setup{Seed: g.Seed, Starts: g.Starts, MaxTurns: g.MaxTurns, Observer: func(f *gather.Frame) error {
		rt.Monitor.Advance(int64(min(f.Turn, 1)))
		if picture != nil {
			picture.Observe(f)
		}
		return r.observe(f)
	}})
	if err != nil {
		return nil, err
	}
	rt.Monitor.End(float64(r.played)*float64(g.Board.N), "player-turns")
	for _, out := range rt.Exports {
		if err := picture.WritePNG(out, r.result); err != nil {
			return nil, err
		}
	}
	return r, nil
}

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
	"github.com/agon/agon/internal/family/gather/trails"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
)

// maxRecorded bounds the moves kept for JSON, CSV or a GIF, at a byte each.
const maxRecorded = 1 << 28

// A Game is one game of gather. A zero Board.N or MaxTurns takes its default when the run starts.
type Game struct {
	Players  []string
	Board    gather.Board
	MaxTurns int
	Starts   []gather.Point
	Seed     random.Seed
	// Outside applies to players that are other processes.
	Outside protocol.Options
}

// NewGame returns a game with the default settings.
func NewGame() *Game {
	return &Game{Board: gather.Board{L: defaultSide, W: defaultSide}, Outside: protocol.DefaultOptions()}
}

// Settings makes Game an [experiment.Experiment].
func (g *Game) Settings() []*setting.Setting {
	return append([]*setting.Setting{
		setting.Int(&g.Board.N, "n", 1, gather.MaxPlayers, fmt.Sprintf("players in a game (default %d)", defaultTeam)),
		setting.Int(&g.Board.L, "l", 1, gather.MaxSide, "the board's width"),
		setting.Int(&g.Board.W, "w", 1, gather.MaxSide, "the board's height"),
		maxTurnsSetting(&g.MaxTurns),
		setting.New(&g.Starts, "start", "CELLS", `each player's cell from 0, as in "0,0;3,4" (default: random)`, parseStarts, formatStarts),
		setting.Seed(&g.Seed),
	}, teammateSettings(&g.Outside)...)
}

// SetArguments sets the players.
func (g *Game) SetArguments(args experiment.Arguments) { g.Players = args.Entrants }

// Arguments returns the players.
func (g *Game) Arguments() []string { return g.Players }

// Exports makes Game an [experiment.Exporter], of a picture of the trails, an animation and a replay.
func (*Game) Exports() []string { return []string{".png", ".gif", replay.Extension} }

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
		starts = append(starts, gather.Point{X: xy[0], Y: xy[1]})
		if len(starts) > gather.MaxPlayers {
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
	game, err := gather.NewGame(g.Board)
	if err != nil {
		return nil, err
	}
	g.MaxTurns = cmp.Or(g.MaxTurns, g.Board.DefaultMaxTurns())
	players, err := readyPlayers(ctx, rt, g.Board, g.Players...)
	if err != nil {
		return nil, err
	}
	if g.Starts != nil {
		if err := g.Board.CheckStarts(g.Starts); err != nil {
			return nil, setting.Errorf("start", "%v", err)
		}
	}
	saved := &replay.Replay{Board: g.Board, MaxTurns: g.MaxTurns, Seed: g.Seed}
	for _, p := range dealt(players, g.Board.N) {
		saved.Players = append(saved.Players, p.name)
	}
	r, record := newGameReport(saved, rt.Exports), recordFor(rt, saved)
	r.programs = seatedPrograms(players, g.Board.N)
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

// Settings makes Replaying an [experiment.Experiment]. The file has them all.
func (*Replaying) Settings() []*setting.Setting { return nil }

// Arguments returns the file.
func (p *Replaying) Arguments() []string { return []string{p.File} }

// Exports makes Replaying an [experiment.Exporter], of what a [Game] exports.
func (*Replaying) Exports() []string { return new(Game).Exports() }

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

// A gameReport is on one game, played or replayed. It has the moves only if some output needs them.
type gameReport struct {
	*replay.Replay
	// programs are by seat, and nil for a saved game.
	programs []*protocol.Program
	played   int
	end      []gather.Point
	units    []gather.Set
	// learnt holds the last turn in which each player gained a unit.
	learnt []int
	trails *trails.Picture // if one is wanted
}

func newGameReport(game *replay.Replay, exports []experiment.Export) *gameReport {
	r := &gameReport{Replay: game}
	if exportsAny(exports, ".png") {
		r.trails = trails.New(game.Board, game.Players)
	}
	return r
}

func exportsAny(exports []experiment.Export, extension string) bool {
	return slices.ContainsFunc(exports, func(e experiment.Export) bool { return e.Extension == extension })
}

func (r *gameReport) observe(f *gather.Frame) error {
	if f.Turn == 0 {
		r.Starts, r.units, r.learnt = slices.Clone(f.Positions), slices.Clone(f.Units), make([]int, r.Board.N)
	}
	r.played, r.end = f.Turn, append(r.end[:0], f.Positions...)
	for seat := range f.Units {
		if r.units[seat] != f.Units[seat] {
			r.units[seat], r.learnt[seat] = f.Units[seat], f.Turn
		}
	}
	if r.trails == nil {
		return nil
	}
	return r.trails.Observe(f)
}

func (r *gameReport) export(ctx context.Context, exports []experiment.Export) (err error) {
	for _, out := range exports {
		switch out.Extension {
		case ".png":
			err = r.trails.WritePNG(out, r.Result)
		case ".gif":
			err = trails.WriteGIF(ctx, out, r.Replay)
		default:
			err = r.Write(out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *gameReport) Failure() error {
	if r.Result.Fault == nil || r.programs == nil {
		return nil
	}
	return tournament.DescribeFault(fmt.Sprintf("%s (id %d)", r.Players[r.Result.Culprit-1], r.Result.Culprit), r.Result.Fault, "turn", tournament.Echoed(r.programs[r.Result.Culprit-1]))
}

func (r *gameReport) Text() []report.Table {
	var rows [][]string
	for seat, name := range r.Players {
		rows = append(rows, []string{
			report.Int(seat + 1), name, formatCell(r.Starts[seat]), formatCell(r.end[seat]),
			fmt.Sprintf("%d of %d", r.units[seat].Len(), r.Board.N), report.Int(r.learnt[seat]),
		})
	}
	verdict := "Finished in " + report.Count(r.Result.Turns, "turn") + "."
	switch {
	case r.Result.Fault.Forfeits():
		verdict = fmt.Sprintf("A fault stopped the game after %s, so it scores the cap of %d.", report.Count(r.played, "turn"), r.MaxTurns)
	case !r.Result.Finished:
		verdict = "Unfinished at the cap of " + report.Count(r.MaxTurns, "turn") + "."
	}
	heading := "gather: " + describeBoard(r.Board)
	if r.programs == nil {
		heading += ", a saved game that keeps to the rules"
	}
	return []report.Table{
		report.Paragraph(heading),
		{
			Columns: slices.Concat(report.Numbers("id"), report.Words("player"), report.Numbers("start", "end", "units held", "since turn")),
			Rows:    report.Rows(rows...),
		},
		report.Paragraph(fmt.Sprintf("%s Players who knew each other's starts would need %d.", verdict, r.Board.Bound(r.Starts))),
	}
}

func (r *gameReport) JSON() report.Object {
	o := report.Object{}.With("n", r.Board.N).With("l", r.Board.L).With("w", r.Board.W).With("max_turns", r.MaxTurns).With("seed", r.Seed).
		With("players", r.Players).With("turns", r.Result.Turns).With("finished", r.Result.Finished).With("bound", r.Board.Bound(r.Starts))
	if r.Result.Fault != nil {
		o = o.With("fault", r.Result.Fault).With("culprit", r.Result.Culprit)
	}
	return o.With("start", startPairs(r.Replay)).With("moves", report.ListOf(r.played, func(i int) [][2]int { return movePairs(r.Replay, i+1) }))
}

// startPairs returns each seat's first cell, as JSON has it.
func startPairs(r *replay.Replay) (cells [][2]int) {
	for _, p := range r.Starts {
		cells = append(cells, [2]int{p.X, p.Y})
	}
	return cells
}

// movePairs returns each seat's move in a turn, as JSON has it.
func movePairs(r *replay.Replay, turn int) [][2]int {
	deltas := make([][2]int, r.Board.N)
	for seat := range deltas {
		deltas[seat][0], deltas[seat][1] = r.Move(turn, seat).Delta()
	}
	return deltas
}

func (r *gameReport) CSV() report.Table {
	return report.Table{
		Columns: slices.Concat(report.Numbers("turn", "id"), report.Words("player"), report.Numbers("dx", "dy", "x", "y")),
		Rows: func(yield func([]string) bool) {
			cells := slices.Clone(r.Starts)
			for turn := range r.played + 1 {
				for seat, name := range r.Players {
					move := gather.Stay
					if turn > 0 {
						move = r.Move(turn, seat)
					}
					cells[seat] = r.Board.Step(cells[seat], move)
					dx, dy := move.Delta()
					if !yield([]string{report.Int(turn), report.Int(seat + 1), name, report.Int(dx), report.Int(dy), report.Int(cells[seat].X), report.Int(cells[seat].Y)}) {
						return
					}
				}
			}
		},
	}
}

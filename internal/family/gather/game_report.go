package gather

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/internal/family/gather/trails"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/tournament"
)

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

func gameExports() []string { return []string{".png", ".gif", replay.Extension} }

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
	starts := make([][2]int, r.Board.N)
	for seat, p := range r.Starts {
		starts[seat] = [2]int{p.X, p.Y}
	}
	o := report.Object{}.With("n", r.Board.N).With("l", r.Board.L).With("w", r.Board.W).With("max_turns", r.MaxTurns).With("seed", r.Seed).
		With("players", r.Players).With("turns", r.Result.Turns).With("finished", r.Result.Finished).With("bound", r.Board.Bound(r.Starts))
	if r.Result.Fault != nil {
		o = o.With("fault", r.Result.Fault).With("culprit", r.Result.Culprit)
	}
	deltas := make([][2]int, r.Board.N)
	return o.With("start", starts).With("moves", report.ListOf(r.played, func(i int) [][2]int {
		for seat := range deltas {
			deltas[seat][0], deltas[seat][1] = r.Move(i+1, seat).Delta()
		}
		return deltas
	}))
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

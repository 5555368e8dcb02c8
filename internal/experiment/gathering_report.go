package experiment

import (
	"fmt"
	"slices"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/remote"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

type gatheringReport struct {
	*Gathering
	names       []string // by seat
	programs    []*remote.Program
	result      gather.Result
	played      int
	starts, end []gather.Point
	units       []gather.Set
	// learnt holds the last turn in which each player gained a unit.
	learnt    []int
	recording bool
	moves     []uint8 // by turn, then seat
}

func (r *gatheringReport) observe(f *gather.Frame) error {
	if f.Turn == 0 {
		r.starts, r.units, r.learnt = slices.Clone(f.Positions), slices.Clone(f.Units), make([]int, r.Board.N)
	}
	r.played, r.end = f.Turn, append(r.end[:0], f.Positions...)
	for seat := range f.Units {
		if r.units[seat] != f.Units[seat] {
			r.units[seat], r.learnt[seat] = f.Units[seat], f.Turn
		}
	}
	if !r.recording {
		return nil
	}
	if len(r.moves)+len(f.Moves) > maxRecorded {
		return setting.Errorf("max-turns", "the game's moves are past the limit of %d for JSON or CSV; set this to at most %d", maxRecorded, f.Turn-1)
	}
	for _, m := range f.Moves {
		r.moves = append(r.moves, uint8(m))
	}
	return nil
}

func (r *gatheringReport) Failure() error {
	if r.result.Fault == nil {
		return nil
	}
	return blame(fmt.Sprintf("%s (id %d)", r.names[r.result.Culprit-1], r.result.Culprit), r.result.Fault, "turn", echoed(r.programs[r.result.Culprit-1]))
}

func (r *gatheringReport) Text() []report.Table {
	var rows [][]string
	for seat, name := range r.names {
		rows = append(rows, []string{
			report.Int(seat + 1), name, formatCell(r.starts[seat]), formatCell(r.end[seat]),
			fmt.Sprintf("%d of %d", r.units[seat].Len(), r.Board.N), report.Int(r.learnt[seat]),
		})
	}
	verdict := "Finished in " + report.Count(r.result.Turns, "turn") + "."
	switch {
	case r.result.Fault != nil:
		verdict = fmt.Sprintf("A fault stopped the game after %s, so it scores the cap of %d.", report.Count(r.played, "turn"), r.MaxTurns)
	case !r.result.Finished:
		verdict = "Unfinished at the cap of " + report.Count(r.MaxTurns, "turn") + "."
	}
	return []report.Table{
		report.Paragraph("gather: " + r.describe()),
		{
			Columns: slices.Concat(report.Numbers("id"), report.Words("player"), report.Numbers("start", "end", "units held", "since turn")),
			Rows:    report.Rows(rows...),
		},
		report.Paragraph(fmt.Sprintf("%s Players who knew each other's starts would need %d.", verdict, r.Board.Bound(r.starts))),
	}
}

func (r *gatheringReport) move(turn, seat int) gather.Move {
	return gather.Move(r.moves[(turn-1)*r.Board.N+seat])
}

func (r *gatheringReport) JSON() report.Object {
	starts := make([][2]int, r.Board.N)
	for seat, p := range r.starts {
		starts[seat] = [2]int{p.X, p.Y}
	}
	o := r.settingsJSON().With("players", r.names).With("turns", r.result.Turns).With("finished", r.result.Finished).With("bound", r.Board.Bound(r.starts))
	if r.result.Fault != nil {
		o = o.With("fault", r.result.Fault).With("culprit", r.result.Culprit)
	}
	deltas := make([][2]int, r.Board.N)
	return o.With("start", starts).With("moves", report.ListOf(r.played, func(i int) [][2]int {
		for seat := range deltas {
			deltas[seat][0], deltas[seat][1] = r.move(i+1, seat).Delta()
		}
		return deltas
	}))
}

func (r *gatheringReport) CSV() report.Table {
	return report.Table{
		Columns: slices.Concat(report.Numbers("turn", "id"), report.Words("player"), report.Numbers("dx", "dy", "x", "y")),
		Rows: func(yield func([]string) bool) {
			cells := slices.Clone(r.starts)
			for turn := range r.played + 1 {
				for seat, name := range r.names {
					move := gather.Stay
					if turn > 0 {
						move = r.move(turn, seat)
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

package gatherpage

import (
	"context"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/internal/family/gather/replay"
	"github.com/agon/agon/random"
)

// A game is all that the page needs to show any turn. docs/contributors/api.md has its keys.
type game struct {
	N        int          `json:"n"`
	L        int          `json:"l"`
	W        int          `json:"w"`
	MaxTurns int          `json:"max_turns"`
	Seed     random.Seed  `json:"seed"`
	Players  []string     `json:"players"`
	Turns    int          `json:"turns"`
	Finished bool         `json:"finished"`
	Bound    int          `json:"bound"`
	Fault    *fault.Error `json:"fault,omitempty"`
	Culprit  int          `json:"culprit,omitempty"`
	Start    [][2]int     `json:"start"`
	Steps    string       `json:"steps"`
	Meetings []meeting    `json:"meetings"`
	Replay   string       `json:"replay"`
	Command  string       `json:"command"`
	Notes    []string     `json:"notes"`
}

// A meeting is a turn and a cell at which someone gained a unit. All who were there then hold Units.
type meeting struct {
	Turn    int    `json:"turn"`
	Cell    [2]int `json:"cell"`
	Players []int  `json:"players"`
	Units   []int  `json:"units"`
}

func describe(ctx context.Context, r *replay.Replay, command string, notes []string) (*game, error) {
	g := &game{
		N: r.Board.N, L: r.Board.L, W: r.Board.W, MaxTurns: r.MaxTurns, Seed: r.Seed, Players: r.Players,
		Turns: r.Result.Turns, Finished: r.Result.Finished, Bound: r.Board.Bound(r.Starts), Fault: r.Result.Fault, Culprit: r.Result.Culprit,
		Meetings: []meeting{}, Command: command, Notes: notes,
	}
	held := make([]gather.Set, g.N)
	for seat, p := range r.Starts {
		g.Start = append(g.Start, [2]int{p.X, p.Y})
		held[seat] = gather.SetOf(seat + 1)
	}
	var steps, file strings.Builder
	err := r.Play(ctx, func(f *gather.Frame) error {
		for _, m := range f.Moves {
			steps.WriteByte('0' + byte(m))
		}
		for seat, cell := range f.Positions {
			if held[seat] == f.Units[seat] {
				continue
			}
			m := meeting{Turn: f.Turn, Cell: [2]int{cell.X, cell.Y}, Units: slices.Collect(f.Units[seat].All())}
			for other, p := range f.Positions {
				if p == cell {
					m.Players = append(m.Players, other+1)
					held[other] = f.Units[other]
				}
			}
			g.Meetings = append(g.Meetings, m)
		}
		return nil
	})
	if err == nil {
		err = r.Write(&file)
	}
	g.Steps, g.Replay = steps.String(), file.String()
	return g, err
}

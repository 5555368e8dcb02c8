package ipd

import (
	"context"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
)

// A move is cooperate or defect, whichever action that is in the game.
type move bool

const cooperate, defect move = false, true

// moves holds the index of defect among each player's two actions.
type moves struct{ myDefect, theirDefect int }

func findMoves(side game.Side) (moves, error) {
	var found [2]int
	for i, actions := range [][]string{side.Me().Actions, side.Opponent().Actions} {
		found[i] = input.Find(actions, "defect")
		if found[i] < 0 || input.Find(actions, "cooperate") < 0 || len(actions) != 2 {
			return moves{}, input.Errorf("it needs a game such as ipd, whose only actions are cooperate and defect, not %s", input.List(actions, "and"))
		}
	}
	return moves{found[0], found[1]}, nil
}

func (m moves) action(mine move) int {
	if mine == defect {
		return m.myDefect
	}
	return 1 - m.myDefect
}

// A rule is a strategy whose memory has no bound, so that it cannot be a machine.
type rule struct {
	opening move
	// fresh returns the replies of one match.
	fresh func() reply
}

// A reply is told each round's moves as played, and returns the next move.
type reply func(mine, theirs move) move

func (r rule) entry(name, source, description string) Entry {
	return Entry{name, description, source, func(Params) (repeated.Strategy, error) { return r, nil }}
}

func (r rule) Prepare(_ context.Context, side game.Side) (func() repeated.Agent, error) {
	m, err := findMoves(side)
	if err != nil {
		return nil, err
	}
	return func() repeated.Agent {
		next := r.fresh()
		return repeated.AgentFunc(func(v *repeated.View) int {
			last, ok := v.Last()
			if !ok {
				return m.action(r.opening)
			}
			return m.action(next(last.Action == m.myDefect, last.OpponentAction == m.theirDefect))
		})
	}, nil
}

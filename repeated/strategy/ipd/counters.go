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

// counters returns the strategies that keep a count with no limit.
func counters() []Entry {
	return []Entry{
		rule{cooperate, majority(cooperate)}.entry("soft-majority", "Axelrod 1980b", "Plays the opponent's commoner move; C on a tie"),
		rule{defect, majority(defect)}.entry("hard-majority", "Mittal & Deb 2009", "Plays the opponent's commoner move; D on a tie"),
		rule{cooperate, shubik}.entry("shubik", "Axelrod 1980", "Punishes each betrayal a round longer than the last"),
		rule{cooperate, gradual(false)}.entry("original-gradual", "Beaufils et al. 1997", "Punishes a round longer each time, then offers CC"),
		rule{cooperate, gradual(true)}.entry("gradual", "CRISTAL-SMAC 2018", "Punishes once per defection so far, then offers CC"),
		rule{cooperate, omega}.entry("omega-tit-for-tat", "Slany & Kienreich 2007", "Copies, breaks deadlocks, and gives up on the erratic"),
	}
}

func majority(tie move) func() reply {
	return func() reply {
		lead := 0 // of defections
		return func(_, theirs move) move {
			if theirs == defect {
				lead++
			} else {
				lead--
			}
			if lead == 0 {
				return tie
			}
			return lead > 0
		}
	}
}

func shubik() reply {
	length, left := 0, 0
	return func(mine, theirs move) move {
		if left == 0 && mine == cooperate && theirs == defect {
			length++
			left = length
		}
		if left == 0 {
			return cooperate
		}
		left--
		return defect
	}
}

// gradual punishes for as many rounds as it has counted defections: all of
// them, or only those that started a punishment.
func gradual(countsAll bool) func() reply {
	const peace = 2
	return func() reply {
		counted, left := 0, 0
		return func(_, theirs move) move {
			if theirs == defect && (countsAll || left == 0) {
				counted++
			}
			if theirs == defect && left == 0 {
				left = counted + peace
			}
			if left == 0 {
				return cooperate
			}
			left--
			return left >= peace
		}
	}
}

func omega() reply {
	const deadlocked, hopeless = 3, 8
	deadlock, erratic := 0, 0
	started, latest := false, cooperate
	return func(mine, theirs move) move {
		changed := theirs != latest
		latest = theirs
		switch {
		case !started:
			started = true
			return theirs
		case deadlock >= deadlocked: // cooperate twice, and then count afresh
			deadlock = (deadlock + 1) % (deadlocked + 2)
			return cooperate
		case changed:
			erratic++
		case theirs == cooperate:
			erratic--
		}
		if mine != theirs {
			erratic++
		}
		if erratic >= hopeless {
			return defect
		}
		deadlock++
		if !changed {
			deadlock = 0
		}
		return theirs
	}
}

// This program is a player for agon's game gather.
package main

import (
	"os"

	"github.com/agon/agon/kit/agent"
)

const (
	swerve = 0.15 // how often to change direction
	pause  = 10   // how many turns to ignore a player for, after trying to meet it
)

// MyPlayer walks in straight lines, and meets the players that it sees. It
// ignores the marks: can you use them?
type MyPlayer struct {
	ignoreUntil map[int]int
	heading     agent.Move
}

// Move returns the move for this turn.
func (p *MyPlayer) Move(view *agent.View) agent.Move {
	for _, other := range view.Others() {
		if other.Place != agent.Stay && view.Turn >= p.ignoreUntil[other.ID] {
			p.ignoreUntil[other.ID] = view.Turn + pause
			// If both stepped they would only swap cells, so the lower id waits.
			if view.ID < other.ID {
				return agent.Stay
			}
			return other.Place
		}
	}
	if p.heading == agent.Stay || view.Random.Float64() < swerve {
		p.heading = agent.Choice(view.Random, agent.Moves())
	}
	return p.heading
}

// Run or debug this for a practice game. ME stands for your player; add others,
// such as hunter, after it.
func main() {
	newPlayer := func() agent.Player { return &MyPlayer{ignoreUntil: map[int]int{}} }
	agent.RunPlayer(newPlayer, "gather play ME --n 5 --l 20 --w 20", os.Args[1:]...)
}

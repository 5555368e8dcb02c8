// This program is an agent for agon's repeated games.
package main

import (
	"os"

	"github.com/agon/agon/kit/agent"
)

// explore is how often to try something else, which also breaks a deadlock with
// a copy of this agent.
const explore = 0.1

// MyAgent expects the opponent to do what it did last, and plays the best reply.
// Can you do better?
type MyAgent struct{}

// Act returns the action for this round.
func (a *MyAgent) Act(match *agent.Match) string {
	last, ok := match.Last()
	if !ok || match.Random.Float64() < explore {
		return agent.Choice(match.Random, match.MyActions)
	}
	// In bos-moods, Bob's mood is match.MyType. Alice learns it a round late: last.OpponentType.
	expected := last.OpponentAction
	best := match.MyActions[0]
	for _, action := range match.MyActions {
		if match.MyPayoff(action, expected) > match.MyPayoff(best, expected) {
			best = action
		}
	}
	return best
}

// Run or debug this for a practice game. ME stands for your agent; the first
// agent is the row player.
func main() {
	agent.RunAgent(func() agent.Agent { return &MyAgent{} }, "repeated play bos ME reluctant", os.Args[1:]...)
}

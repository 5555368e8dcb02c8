package agon_test

import (
	"context"
	"io"
	"os"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated"
)

func ExampleRun() {
	c := catalog.Builtin()
	c.Agents.Add("copycat", "Repeats the opponent's last action", repeated.StrategyFunc(func(game.Side) repeated.Agent {
		return repeated.AgentFunc(func(v *repeated.View) int {
			last, _ := v.Last()
			return last.OpponentAction
		})
	}))
	args := []string{"repeated", "play", "ipd", "copycat", "equilibrium", "--trace=false", "--format", "csv"}
	agon.Run(context.Background(), c, args, os.Stdout, io.Discard)
	// Output:
	// role,agent,score
	// row,copycat,99
	// column,equilibrium,104
}

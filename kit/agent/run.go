package agent

import (
	"fmt"
	"os"
	"strings"
)

// RunAgent is what main calls. If agon started the program, it plays agon's
// games. Otherwise it plays a practice game with your agent inside this process,
// so that breakpoints work. Either way it then exits.
//
// newAgent must return a new agent, and is called for each match. practice is an
// agon command in which ME stands for your agent, or "" for bos against reluctant:
//
//	agent.RunAgent(func() agent.Agent { return &MyAgent{} }, "repeated play bos-moods reluctant ME")
//
// It is split at spaces. Any more arguments are added whole, so they may be paths
// with spaces.
func RunAgent(newAgent func() Agent, practice string, more ...string) {
	newSeat := func() seat { return &agentSeat{agent: newAgent()} }
	run(family{"repeated", "repeated play bos ME reluctant", newSeat}, practice, more)
}

// RunPlayer is [RunAgent] for gather. newPlayer is called for each seat of each game.
//
//	agent.RunPlayer(func() agent.Player { return &MyPlayer{} }, "gather play ME hunter --n 5")
func RunPlayer(newPlayer func() Player, practice string, more ...string) {
	newSeat := func() seat { return &playerSeat{player: newPlayer()} }
	run(family{"gather", "gather play ME --n 5 --l 20 --w 20", newSeat}, practice, more)
}

type family struct {
	name, usualPractice string
	newSeat             func() seat
}

func run(f family, practice string, more []string) {
	if fromAgon != nil {
		os.Exit(serve(f))
	}
	code, err := playPractice(f, append(strings.Fields(practice), more...))
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 2
	}
	os.Exit(code)
}

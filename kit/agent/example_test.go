package agent_test

import (
	"fmt"
	"os"

	"github.com/agon/agon/kit/agent"
)

// A yielder is stubborn, but gives way once after each clash.
type yielder struct{}

func (yielder) Act(m *agent.Match) string {
	if last, _ := m.Last(); last.MyAction == "stubborn" && last.OpponentAction == "stubborn" {
		return "compromise"
	}
	return "stubborn"
}

// An agent is an ordinary value, so a test can show it any history.
func ExampleAgent() {
	clash := agent.Round{MyAction: "stubborn", OpponentAction: "stubborn"}
	fmt.Println(yielder{}.Act(&agent.Match{Round: 1}))
	fmt.Println(yielder{}.Act(&agent.Match{Round: 2, History: []agent.Round{clash}}))
	// Output:
	// stubborn
	// compromise
}

// This is the whole of an agent's main.
func ExampleRunAgent() {
	agent.RunAgent(func() agent.Agent { return yielder{} }, "repeated play bos ME reluctant", os.Args[1:]...)
}

func ExampleMove() {
	m := agent.MoveBy(1, -1)
	fmt.Println(m, m.Opposite())
	// Output: north-east south-west
}

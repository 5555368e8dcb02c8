// This program says all that it is shown, as the other languages' probes do.
package main

import (
	"fmt"
	"os"
	"runtime"
	"strings"

	"github.com/agon/agon/kit/agent"
)

func words(values ...any) string {
	return strings.Join(strings.FieldsFunc(fmt.Sprintln(values...), func(r rune) bool { return strings.ContainsRune("[]{} \n", r) }), " ")
}

type probe struct{ label string }

func newProbe() agent.Agent {
	out := os.Stdout
	if runtime.GOOS == "linux" || runtime.GOOS == "darwin" {
		out = descriptor1
	}
	fmt.Fprintln(out, "made")
	go func() { select {} }()
	return new(probe)
}

var descriptor1 = os.NewFile(1, "descriptor 1")

func (p *probe) Act(m *agent.Match) string {
	if m.Round == 99 {
		panic("two\nlines")
	}
	deck := []int{0, 1, 2, 3, 4}
	m.Random.Shuffle(5, func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
	p.label = words(m.Game, m.IsRow, m.IsSymmetric, m.Round, m.MyType, m.MyActions, m.OpponentActions, m.MyTypes, m.OpponentTypes,
		m.MyTypeProbability("bad"), m.OpponentTypeProbability("y"), m.MyPayoff("b", "c"), m.OpponentPayoff("B", "c"),
		m.MyPayoffGiven("a", "d", "good", "y"), m.OpponentPayoffGiven("a", "d", "good", "y"),
		deck, m.Random.IntN(2_000_000_000), int64(m.Random.Float64()*0x1p53))
	return agent.Choice(m.Random, m.MyActions)
}

func (p *probe) Label() string { return p.label }

func (p *probe) End(m *agent.Match) {
	last, _ := m.Last()
	fmt.Println(words("end", len(m.History), m.MyScore, m.OpponentScore, last))
}

type looker struct{}

func (looker) Move(v *agent.View) agent.Move {
	var seen []int
	for _, other := range v.Others() {
		seen = append(seen, other.ID, other.Place.DX(), other.Place.DY())
	}
	fmt.Println(words(v.N, v.Width, v.Height, v.ID, v.Turn, v.Units, v.Players(agent.Stay), v.Marks(agent.NorthEast), seen))
	return agent.MoveBy(1, -1).Opposite()
}

func (looker) End(finished bool) { fmt.Println("end", finished) }

func main() {
	if os.Args[1] == "gather" {
		agent.RunPlayer(func() agent.Player { return looker{} }, "", os.Args[2:]...)
	}
	agent.RunAgent(newProbe, "", os.Args[2:]...)
}

package machine_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

func Example() {
	m, err := machine.Parse("grudger.yaml", []byte(`
start: trusting
states:
  trusting: {play: cooperate, next: {cooperate: trusting, defect: angry}}
  angry:    {play: defect, next: angry}
`))
	if err != nil {
		log.Fatal(err)
	}
	g, err := catalog.Builtin().Games.Get("ipd")
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	newGrudger, err := m.Prepare(ctx, g.Side(game.Row))
	if err != nil {
		log.Fatal(err)
	}
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: 4})
	if err != nil {
		log.Fatal(err)
	}
	actions := g.Player(game.Row).Actions
	alternator := repeated.AgentFunc(func(v *repeated.View) int { return v.Played() % 2 })
	_, err = match.Trace(ctx, random.NewSeed(1), newGrudger(), alternator, func(r repeated.Round) {
		fmt.Println(r.States[game.Row], actions[r.Actions[game.Row]], actions[r.Actions[game.Column]])
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// trusting cooperate cooperate
	// trusting cooperate defect
	// angry defect cooperate
	// angry defect defect
}

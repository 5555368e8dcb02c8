package repeated_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
)

func Example() {
	g, err := catalog.Builtin().Games.Get("ipd")
	if err != nil {
		log.Fatal(err)
	}
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: 10})
	if err != nil {
		log.Fatal(err)
	}
	titForTat := repeated.AgentFunc(func(v *repeated.View) int {
		last, _ := v.Last() // in the first round its actions are 0, which is to cooperate
		return last.OpponentAction
	})
	defector := repeated.AgentFunc(func(*repeated.View) int { return 1 })
	result, err := match.Play(context.Background(), random.NewSeed(1), titForTat, defector)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Scores[game.Row].RatString(), result.Scores[game.Column].RatString())
	// Output: 9 14
}

// A relay also shows an agent a history that a test has made up.
func ExampleRelay() {
	g, err := catalog.Builtin().Games.Get("ipd")
	if err != nil {
		log.Fatal(err)
	}
	copycat := repeated.AgentFunc(func(v *repeated.View) int {
		last, _ := v.Last()
		return last.OpponentAction
	})
	relay := repeated.NewRelay(g.Side(game.Row), random.StreamAt(1))
	relay.Add(game.Play{Action: 0, OpponentAction: 1})
	fmt.Println(copycat.Act(relay.View(0)))
	// Output: 1
}

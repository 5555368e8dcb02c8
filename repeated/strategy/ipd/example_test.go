package ipd_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/strategy/ipd"
)

func ExampleEntries() {
	for _, e := range ipd.Entries() {
		if e.Name == "tit-for-tat" {
			fmt.Printf("%s (%s)\n", e.Description, e.Source)
		}
	}
	// Output:
	// Cooperates, then copies the opponent (Axelrod 1980, as cited by Axelrod-Python)
}

// Tit for tat loses only the first round to a defector.
func Example() {
	ctx, c := context.Background(), catalog.Builtin()
	g, err := c.Games.Get("ipd")
	if err != nil {
		log.Fatal(err)
	}
	titForTat, err := c.Agents.Get("tit-for-tat")
	if err != nil {
		log.Fatal(err)
	}
	newAgent, err := titForTat.Prepare(ctx, g.Side(game.Row))
	if err != nil {
		log.Fatal(err)
	}
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: 200})
	if err != nil {
		log.Fatal(err)
	}
	defector := repeated.AgentFunc(func(*repeated.View) int { return 1 })
	result, err := match.Play(ctx, random.NewSeed(1), newAgent(), defector)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Scores[game.Row].RatString(), result.Scores[game.Column].RatString())
	// Output: 199 204
}

package strategy_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/strategy"
)

// From its second round on, the learner answers what it has seen most.
func ExampleFictitiousPlay() {
	g, err := catalog.Builtin().Games.Get("rock-paper-scissors")
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	newLearner, err := strategy.FictitiousPlay{}.Prepare(ctx, g.Side(game.Row))
	if err != nil {
		log.Fatal(err)
	}
	match, err := repeated.NewMatch(g, repeated.Rules{Rounds: 4})
	if err != nil {
		log.Fatal(err)
	}
	rock := repeated.AgentFunc(func(*repeated.View) int { return 0 })
	var played []string
	_, err = match.Trace(ctx, random.NewSeed(1), newLearner(), rock, func(r repeated.Round) {
		played = append(played, g.Player(game.Row).Actions[r.Actions[game.Row]])
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(played[1:])
	// Output: [paper paper paper]
}

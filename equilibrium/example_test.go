package equilibrium_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/equilibrium"
	"github.com/agon/agon/game"
)

// The Battle of the Sexes has two pure equilibria, and a mixed one that is worse for both.
func ExampleAll() {
	g, err := catalog.Builtin().Games.Get("bos")
	if err != nil {
		log.Fatal(err)
	}
	all, err := equilibrium.All(context.Background(), g, equilibrium.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, e := range all {
		fmt.Println(e.Strategies[game.Row][0], e.Strategies[game.Column][0], "pays", e.Payoffs)
	}
	// Output:
	// [1/1 0/1] [0/1 1/1] pays [7/1 3/1]
	// [7/10 3/10] [7/10 3/10] pays [21/10 21/10]
	// [0/1 1/1] [1/1 0/1] pays [3/1 7/1]
}

func ExampleMinimax() {
	g, err := catalog.Builtin().Games.Get("rock-paper-scissors")
	if err != nil {
		log.Fatal(err)
	}
	value, mix, err := equilibrium.Minimax(context.Background(), g, game.Row)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(value.RatString(), mix[0])
	// Output: 0 [1/3 1/3 1/3]
}

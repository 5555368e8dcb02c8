package player_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/random"
)

// Two teams play from the same starts, since they have the same seed.
func Example() {
	ctx, board := context.Background(), gather.Board{N: 5, L: 20, W: 20}
	g, err := gather.NewGame(board)
	if err != nil {
		log.Fatal(err)
	}
	for _, s := range []gather.Strategy{player.Random(), player.Cross()} {
		newPlayer, err := s.Prepare(ctx, board)
		if err != nil {
			log.Fatal(err)
		}
		result, err := g.Play(ctx, []func() gather.Player{newPlayer}, gather.Setup{Seed: random.NewSeed(1)})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(result.Turns, "turns")
	}
	// Output:
	// 385 turns
	// 34 turns
}

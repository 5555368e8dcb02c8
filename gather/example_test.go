package gather_test

import (
	"context"
	"fmt"
	"log"

	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
)

// A tracker stays put if it is player 1, which is all that the others need to
// agree on. They walk east, and step onto any cell that bears its unit.
type tracker struct{}

func (tracker) Move(v *gather.View) gather.Move {
	if v.Units().Has(1) {
		return gather.Stay
	}
	for place := range gather.NumMoves {
		if v.Marks(place).Has(1) {
			return place
		}
	}
	return gather.East
}

func Example() {
	game, err := gather.NewGame(gather.Board{N: 3, L: 12, W: 3})
	if err != nil {
		log.Fatal(err)
	}
	team := []func() gather.Player{func() gather.Player { return tracker{} }}
	result, err := game.Play(context.Background(), team, gather.Setup{
		Starts: []gather.Point{{X: 5, Y: 1}, {X: 2, Y: 0}, {X: 9, Y: 2}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Turns, result.Finished)
	// Output: 8 true
}

// A relay also shows a player a view that a test has made up.
func ExampleRelay() {
	relay, err := gather.NewRelay(gather.Board{N: 3, L: 12, W: 3}, 2, random.StreamAt(1))
	if err != nil {
		log.Fatal(err)
	}
	var players, marks [gather.NumMoves]gather.Set
	players[gather.Stay], marks[gather.North] = gather.SetOf(2), gather.SetOf(1)
	fmt.Println(tracker{}.Move(relay.View(5, gather.SetOf(2), players, marks)) == gather.North)
	// Output: true
}

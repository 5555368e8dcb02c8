package game_test

import (
	"fmt"
	"log"
	"math/big"

	"github.com/agon/agon/game"
)

func Example() {
	g, err := game.Parse("entry.yaml", []byte(`
row:
  actions: [enter, stay-out]
column:
  actions: [fight, share]
payoffs:
  enter:    [[-1, -1], [1.5, 2/3]]
  stay-out: [[0, 3], [0, 3]]
`))
	if err != nil {
		log.Fatal(err)
	}
	const enter, share = 0, 1
	outcome := game.Outcome{Actions: [2]int{enter, share}}
	fmt.Println(g.Name(), g.Payoff(game.Row, outcome), g.Payoff(game.Column, outcome))

	side := g.Side(game.Column)
	fmt.Println(side.Me().Actions, side.ExactPayoff(game.Play{Action: share, OpponentAction: enter}))
	// Output:
	// entry 3/2 2/3
	// [fight share] 2/3
}

func ExampleNew() {
	player := game.Player{Actions: []string{"keep", "give"}}
	g, err := game.New(game.Definition{
		Name: "donation", Row: player, Column: player,
		Payoffs: func(o game.Outcome) (row, column *big.Rat) {
			r, c := int64(o.Actions[game.Row]), int64(o.Actions[game.Column])
			return big.NewRat(3*c-r, 1), big.NewRat(3*r-c, 1) // a gift costs 1 and is worth 3
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Symmetric(), g.Payoff(game.Row, game.Outcome{Actions: [2]int{1, 1}}).RatString())
	// Output: true 2
}

package catalog_test

import (
	"fmt"
	"log"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated"
)

func Example() {
	c := catalog.Builtin()
	g, err := c.Games.Get("Stag-Hunt")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(g.Name(), g.Player(game.Row).Actions)

	_, err = c.Players.Get("huntre")
	fmt.Println(err)
	// Output:
	// stag-hunt [stag hare]
	// unknown name "huntre"; did you mean "hunter"?
}

func ExampleList_AddFunc() {
	var c catalog.Catalog
	c.Agents.AddFunc("cycler", "Changes its action every few rounds", func(p *catalog.Params) repeated.Strategy {
		period := p.Int("period", 3, 1, 100)
		return repeated.StrategyFunc(func(game.Side) repeated.Agent {
			return repeated.AgentFunc(func(v *repeated.View) int { return v.Played() / period % v.NumActions() })
		})
	})
	fmt.Println(c.Agents.Entries()[0].Defaults)

	_, err := c.Agents.Get("cycler:period=0")
	fmt.Println(err)
	// Output:
	// [period=3]
	// cycler: period: 0 is too small; the least is 1
}

// Command aspiration is agon with one more update rule, agent and player. It has every command:
//
//	go run . spatial run --rule aspiration:level=6,haste=0.5
//	go run . run sweep.yaml
//	go run . repeated tournament ipd patient tit-for-tat defector
//	go run . gather tournament drifter random
package main

import (
	"errors"
	"fmt"

	"github.com/agon/agon"
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/gather"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/spatial"
)

// aspiration leaves a cell as it is while it earns at least level. One that
// earns less copies a random neighbour, with probability haste.
type aspiration struct{ level, haste float64 }

func (a aspiration) Next(c spatial.Cell, draws *random.Stream) spatial.Strategy {
	if c.Payoff() >= a.level || c.Degree() == 0 || draws.Float64() >= a.haste {
		return c.Strategy()
	}
	return c.Neighbor(draws.IntN(c.Degree())).Strategy()
}

func (a aspiration) String() string {
	return fmt.Sprintf("aspiration:level=%v,haste=%v", a.level, a.haste)
}

// Check is optional. It refuses parameters before any work is done.
func (a aspiration) Check() error {
	if a.haste < 0 || a.haste > 1 {
		return errors.New("haste is a probability; write one from 0 to 1")
	}
	return nil
}

// OnlyImitates is optional too. It lets a run stop once one strategy is left.
func (aspiration) OnlyImitates() {}

func newCatalog() *catalog.Catalog {
	c := catalog.Builtin()
	c.Rules.AddFunc("aspiration", "Copies a random neighbour when it earns too little", func(p *catalog.Params) spatial.Rule {
		return aspiration{level: p.Float("level", 6), haste: p.Float("haste", 1)}
	})
	c.Agents.AddFunc("patient", "Changes its action after too many poor rounds", func(p *catalog.Params) repeated.Strategy {
		return newPatient(p.Int("rounds", 2, 1, 100))
	})
	c.Players.Add("drifter", "Walks in long straight lines, and meets whoever it sees", gather.StrategyFunc(newDrifter))
	return c
}

func main() { agon.Main(newCatalog()) }

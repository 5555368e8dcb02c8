package catalog

import (
	"math/big"

	"github.com/agon/agon/spatial"
)

func (c *Catalog) addRules() {
	c.Rules.Add("best", "Copies whoever earns most, of itself and its neighbours", spatial.Best())
	c.Rules.AddFunc("fermi", "Copies a random neighbour, more likely the more that one earns", func(p *Params) spatial.Rule {
		return spatial.Fermi(p.Number("temperature", big.NewRat(1, 10)))
	})
	c.Rules.Add("proportional", "Copies a random neighbour who earns more, in proportion to the gap", spatial.Proportional())
	c.Rules.AddFunc("death-birth", "A cell dies, and its neighbours compete for its place by fitness", func(p *Params) spatial.Rule {
		return spatial.DeathBirth(p.Number("selection", big.NewRat(1, 100)))
	})
	c.Rules.AddFunc("birth-death", "A parent is picked by fitness, and replaces a random neighbour", func(p *Params) spatial.Rule {
		return spatial.BirthDeath(p.Number("selection", big.NewRat(1, 100)))
	})
}

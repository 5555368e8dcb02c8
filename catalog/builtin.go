package catalog

import (
	"embed"
	"math"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/strategy"
	"github.com/agon/agon/repeated/strategy/ipd"
	"github.com/agon/agon/spatial"
)

//go:embed games/*.yaml
var gameFiles embed.FS

// Builtin returns a new catalogue of all that comes with agon.
func Builtin() *Catalog {
	c := &Catalog{}
	for _, name := range []string{"bos", "bos-classic", "bos-moods", "ipd", "stag-hunt", "chicken", "matching-pennies", "rock-paper-scissors"} {
		g := builtinGame(name + ".yaml")
		c.Games.Add(g.Name(), g.Description(), g)
	}

	for _, m := range strategy.Machines() {
		c.Agents.Add(m.Name(), m.Description(), m)
	}
	c.Agents.Add("negotiator", "agon's own entrant for a class competition", strategy.Negotiator{})
	c.Agents.Add("random", "Picks each action equally often", strategy.Random{})
	c.Agents.Add("fictitious-play", "Best reply to the opponent's actions so far", strategy.FictitiousPlay{})
	c.Agents.AddFunc("exponential-weights", "Favours the actions with the best average reward", func(p *Params) repeated.Strategy {
		return strategy.ExponentialWeights{Rate: p.Float("rate", 1), OwnFeedback: p.Choice("feedback", "all", "own") == "own"}
	})
	c.Agents.AddFunc("equilibrium", "Plays a Nash or Bayes-Nash equilibrium of one round", func(p *Params) repeated.Strategy {
		return strategy.Equilibrium{Index: p.Int("index", 0, 0, math.MaxInt32)}
	})
	c.Agents.cite("random", "Axelrod 1980, as cited by Axelrod-Python")
	c.Agents.items = append(c.Agents.items, classics()...)

	c.addPlayers()
	c.addRules()
	for _, p := range spatial.Patterns() {
		c.Patterns.Add(p.Name, p.Description, p.Lattice)
	}
	return c
}

// classics are added all at once, since AddFunc copies the list each time.
func classics() (items []item[repeated.Strategy]) {
	for _, e := range ipd.Entries() {
		items = append(items, item[repeated.Strategy]{name: e.Name, description: e.Description, source: e.Source, key: input.Fold(e.Name), build: func(p *Params) repeated.Strategy {
			s, err := e.New(p)
			p.fail(err)
			return s
		}})
	}
	return items
}

func builtinGame(file string) *game.Game {
	data, _ := gameFiles.ReadFile("games/" + file)
	g, err := game.Parse(file, data)
	if err != nil {
		panic(err) // the files are part of the program
	}
	return g
}

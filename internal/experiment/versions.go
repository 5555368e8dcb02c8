package experiment

import (
	"cmp"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/repeated/machine"
)

// A versionedByGame is a strategy whose behaviour has changed in only some games.
type versionedByGame interface {
	VersionIn(*game.Game) int
}

// Builtins tells how the catalogue's entrants behave in one experiment.
type Builtins struct {
	catalog *catalog.Catalog
	gather  bool
	// gameSpec names the agents' game. It is read into game when first needed.
	gameSpec string
	game     *game.Game
}

// Builtins takes the experiment's game as its argument or its setting names it.
func (k Kind) Builtins(c *catalog.Catalog, gameSpec string) *Builtins {
	// Only a lattice's agents can have no game named, and they then play ipd.
	return &Builtins{catalog: c, gather: k.Family == "gather", gameSpec: cmp.Or(strings.TrimSpace(gameSpec), "ipd")}
}

func (b *Builtins) findGame() (_ *game.Game, err error) {
	if b.game == nil {
		b.game, err = FindGame(b.catalog, b.gameSpec)
	}
	return b.game, err
}

// Version returns the version of an entrant's behaviour. It is 1 for one that is not in the catalogue.
func (b *Builtins) Version(spec string) (int, error) {
	if b.gather {
		return b.catalog.Players.Version(spec), nil
	}
	if !b.catalog.Agents.Has(spec) {
		return 1, nil
	}
	strategy, err := b.catalog.Agents.Get(spec)
	if err != nil {
		return 0, err
	}
	version := b.catalog.Agents.Version(spec)
	byGame, ok := strategy.(versionedByGame)
	if !ok {
		return version, nil
	}
	g, err := b.findGame()
	if err != nil {
		return 0, err
	}
	return max(version, byGame.VersionIn(g)), nil
}

// MachineFile returns the file of the machine that a built-in agent plays as, or nil if it has none.
func (b *Builtins) MachineFile(spec string) []byte {
	if b.gather {
		return nil
	}
	strategy, err := b.catalog.Agents.Get(spec)
	maker, ok := strategy.(machine.Maker)
	if err != nil || !ok {
		return nil
	}
	g, err := b.findGame()
	if err != nil {
		return nil
	}
	m, err := maker.MachineFor(g)
	if err != nil {
		return nil
	}
	return m.Source()
}

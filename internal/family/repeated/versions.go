package repeated

import (
	"cmp"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/repeated/machine"
)

// A versionedByGame is a strategy whose behaviour has changed in only some games.
type versionedByGame interface {
	VersionIn(*game.Game) int
}

// builtins tells how the catalogue's agents behave in one game.
type builtins struct {
	catalog *catalog.Catalog
	// gameSpec names the agents' game. It is read into game when first needed.
	gameSpec string
	game     *game.Game
}

// NewBuiltins takes the experiment's game as its argument or its setting names it.
func NewBuiltins(c *catalog.Catalog, gameSpec string) experiment.Builtins {
	// Only a lattice's agents can have no game named, and they then play ipd.
	return &builtins{catalog: c, gameSpec: cmp.Or(strings.TrimSpace(gameSpec), "ipd")}
}

func (b *builtins) findGame() (_ *game.Game, err error) {
	if b.game == nil {
		b.game, err = experiment.FindGame(b.catalog, b.gameSpec)
	}
	return b.game, err
}

// Version returns the version of an entrant's behaviour. It is 1 for one that is not in the catalogue.
func (b *builtins) Version(spec string) (int, error) {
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
func (b *builtins) MachineFile(spec string) []byte {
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

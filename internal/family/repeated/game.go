package repeated

import (
	"os"
	"path/filepath"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated/machine"
)

// GameFor returns the game that gameSpec names, or else the machine's own, or else the first in the catalogue that fits.
func GameFor(rt experiment.Runtime, maker machine.Maker, path, gameSpec string) (*game.Game, error) {
	if gameSpec != "" {
		return experiment.FindGame(rt.Catalog, gameSpec)
	}
	if maker.Game() != "" {
		return gameNamedIn(rt, path, maker.Game())
	}
	m, ok := maker.(*machine.Machine)
	if !ok {
		return nil, input.Errorf("%s has a machine for each game; name one with --game", path)
	}
	var games []*game.Game
	for _, name := range rt.Catalog.Games.Names() {
		if g, err := rt.Catalog.Games.Get(name); err == nil {
			games = append(games, g)
		}
	}
	if g := m.ClosestGame(games); g != nil {
		return g, nil
	}
	return nil, input.Place{Source: path}.Errorf("no game in the catalogue has this machine's actions; check their spelling, or name its game with --game")
}

// gameNamedIn finds the game that a file names. One that is not in the
// catalogue is looked for beside that file, with or without its extension.
func gameNamedIn(rt experiment.Runtime, path, name string) (*game.Game, error) {
	for _, file := range []string{name, name + ".yaml", name + ".yml"} {
		file = filepath.Join(filepath.Dir(path), file)
		if info, err := os.Stat(file); err == nil && !info.IsDir() && !rt.Catalog.Games.Has(name) {
			return game.Load(file)
		}
	}
	g, err := experiment.FindGame(rt.Catalog, name)
	if err != nil {
		return nil, input.Place{Source: path}.Errorf("game: %v. Name the game's file with --game", err)
	}
	return g, nil
}

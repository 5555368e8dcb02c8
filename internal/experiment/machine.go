package experiment

import (
	"context"
	"os"
	"path/filepath"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated/machine"
)

// A CompiledMachine is a machine with its table for each role that it plays in a game.
type CompiledMachine struct {
	Machine *machine.Machine
	Game    *game.Game
	// Tables holds just one in a symmetric game.
	Tables []*automaton.Table
}

// CompileMachine compiles a machine for the game that gameSpec names, or else
// the one that its file names, or else the first in the catalogue that fits.
func CompileMachine(ctx context.Context, rt Runtime, spec, gameSpec string) (*CompiledMachine, error) {
	agents, err := findAgents(rt, []string{spec})
	if err != nil {
		return nil, err
	}
	a := agents[0]
	m, ok := a.strategy.(*machine.Machine)
	if !ok {
		return nil, input.Errorf("%s is not a machine; name a machine file, or a built-in machine such as reluctant", a.name)
	}
	c := &CompiledMachine{Machine: m}
	if c.Game, err = gameFor(rt, m, spec, gameSpec); err != nil {
		return nil, err
	}
	if err := a.prepareAll(ctx, c.Game); err != nil {
		return nil, err
	}
	passOnNotes(rt.Monitor, agents)
	for _, role := range roles() {
		if t := a.tables[role]; t != nil && t.Side.Role() == role {
			c.Tables = append(c.Tables, t)
		}
	}
	return c, nil
}

func gameFor(rt Runtime, m *machine.Machine, path, gameSpec string) (*game.Game, error) {
	if gameSpec != "" {
		return FindGame(rt.Catalog, gameSpec)
	}
	if m.Game() != "" {
		return gameNamedIn(rt, path, m.Game())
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
func gameNamedIn(rt Runtime, path, name string) (*game.Game, error) {
	for _, file := range []string{name, name + ".yaml", name + ".yml"} {
		file = filepath.Join(filepath.Dir(path), file)
		if info, err := os.Stat(file); err == nil && !info.IsDir() && !rt.Catalog.Games.Has(name) {
			return game.Load(file)
		}
	}
	g, err := FindGame(rt.Catalog, name)
	if err != nil {
		return nil, input.Place{Source: path}.Errorf("game: %v", err)
	}
	return g, nil
}

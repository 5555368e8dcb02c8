package repeated

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// A candidate is one agent on its own, in a check or on a laptop.
type candidate struct {
	rt      experiment.Runtime
	spec    string
	entrant tournament.Entrant[repeated.Strategy]
}

// Candidate makes Format a [tournament.Format].
func (Format) Candidate(rt experiment.Runtime, spec string, program *protocol.Program) (tournament.Candidate, error) {
	if program != nil {
		return &candidate{rt, spec, tournament.Entrant[repeated.Strategy]{Name: program.Name, Program: program}}, nil
	}
	e, err := findAgent(rt, spec)
	return &candidate{rt, spec, e}, err
}

func (c *candidate) Name() string { return c.entrant.Name }

func (c *candidate) Join(ctx context.Context, gameFile string) (protocol.Starter, error) {
	g, err := game.Parse("the server's game", []byte(gameFile))
	if err != nil {
		return nil, fmt.Errorf("cannot join: %w", err)
	}
	var starter protocol.Starter
	if c.entrant.Program == nil {
		starter, err = protocol.AgentStarter(ctx, c.entrant.Strategy, g)
	} else {
		err = c.checkManifest(g)
	}
	if errors.Is(err, repeated.ErrOtherRole) {
		return nil, input.Errorf("cannot join: it plays only one role of %s, and a live round seats it in both", g.Name())
	} else if err != nil {
		return nil, input.Errorf("cannot play %s: %v", g.Name(), err)
	}
	return starter, nil
}

// checkManifest fails if a program says that it is for another game, or for only one of this game's roles.
func (c *candidate) checkManifest(g *game.Game) error {
	p := c.entrant.Program
	if p.Game != "" {
		own, err := gameNamedIn(c.rt, p.Path, p.Game)
		if err != nil {
			return err
		}
		if own.Name() != g.Name() {
			return fmt.Errorf("it is for %s; if it plays this game too, change the line with game: in %s", own.Name(), p.Path)
		}
	}
	if p.Role != "" && !g.Symmetric() {
		return repeated.ErrOtherRole
	}
	return nil
}

// games returns the game that is named, or else the agent's own, or else the usual two.
func (c *candidate) games(gameSpec string) ([]*game.Game, error) {
	rt, e := c.rt, c.entrant
	if m, ok := e.Strategy.(machine.Maker); ok {
		g, err := GameFor(rt, m, c.spec, gameSpec)
		return []*game.Game{g}, err
	}
	if gameSpec == "" && e.Program != nil && e.Program.Game != "" {
		g, err := gameNamedIn(rt, e.Program.Path, e.Program.Game)
		return []*game.Game{g}, err
	}
	g, err := experiment.FindGame(rt.Catalog, cmp.Or(gameSpec, "bos"))
	if err != nil || gameSpec != "" {
		return []*game.Game{g}, err
	}
	moods, err := experiment.FindGame(rt.Catalog, "bos-moods")
	return []*game.Game{g, moods}, err
}

func (c *candidate) Trials(ctx context.Context, gameSpec string) ([]*tournament.Trial, error) {
	rt, e := c.rt, c.entrant
	games, err := c.games(gameSpec)
	if err != nil {
		return nil, err
	}
	var trials []*tournament.Trial
	opponents := experiment.Buildable(rt.Monitor, &rt.Catalog.Agents)
	for _, g := range games {
		me := &Agent{Name: e.Name, Strategy: e.Strategy, program: e.Program}
		if err := me.PrepareAll(ctx, g); err != nil {
			return nil, err
		}
		me.Name = "itself"
		field, err := FindAgents(rt, opponents)
		if err != nil {
			return nil, err
		}
		for _, opponent := range append([]*Agent{me}, field...) {
			opponent.PrepareAll(ctx, g) // one that cannot play has no roles
			for _, role := range DistinctRoles(g) {
				if me.NewAgent[role] == nil || opponent.NewAgent[role.Other()] == nil || role == game.Column && opponent == me {
					continue
				}
				trials = append(trials, matchTrial(ctx, g, role, me, opponent, nil))
				if opponent.Name == "random" {
					trials = append(trials, matchTrial(ctx, g, role, me, opponent, big.NewRat(1, 10)))
				}
			}
		}
		PassOnNotes(rt.Monitor, me)
	}
	return trials, ctx.Err()
}

func matchTrial(ctx context.Context, g *game.Game, role game.Role, me, opponent *Agent, noise *big.Rat) *tournament.Trial {
	t := &tournament.Trial{Game: g.Name(), Seat: role.String(), Others: opponent.Name}
	if g.Symmetric() {
		t.Seat = "either"
	}
	if noise != nil {
		t.Others += ", with noise"
	}
	t.Where = fmt.Sprintf("against %s in %s", t.Others, t.Game)
	var seated [2]*Agent
	seated[role], seated[role.Other()] = me, opponent
	t.Play = func(b *protocol.Batch, seed random.Seed, record io.Writer) (tournament.TrialResult, error) {
		m, err := repeated.NewMatch(g, repeated.Rules{Noise: noise})
		if err != nil {
			return tournament.TrialResult{}, err
		}
		result, err := PlayMatch(ctx, b, m, seed, seated, func(r repeated.Round) { fmt.Fprint(record, r.Chosen) })
		return tournament.TrialResult{Scores: []*big.Rat{result.Scores[role], result.Scores[role.Other()]}, Fault: cmp.Or(result.Faults[role], result.Faults[role.Other()])}, err
	}
	return t
}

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

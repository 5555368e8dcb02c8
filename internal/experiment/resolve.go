package experiment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// maxEntrants bounds a tournament, whose tables grow with the square of it.
const maxEntrants = 1000

// find returns what an argument names: an entry of the list, or else a file.
func find[T any](what string, list *catalog.List[T], spec string, load func(path string) (T, error)) (T, error) {
	if list.Has(spec) {
		return list.Get(spec)
	}
	name, _, hasParams := strings.Cut(spec, ":")
	_, err := os.Lstat(spec)
	if looksLikePath := strings.ContainsAny(spec, `./\`) && (!hasParams || len(name) == 1); err == nil || looksLikePath {
		return load(spec)
	}
	var none T
	return none, input.Errorf("%s", input.Unknown(what, name, list.Names()))
}

// FindGame returns the game that an argument names.
func FindGame(c *catalog.Catalog, spec string) (*game.Game, error) {
	return find("game", &c.Games, spec, game.Load)
}

// FindStrategy returns the strategy for repeated games that an argument names.
func FindStrategy(c *catalog.Catalog, spec string) (repeated.Strategy, error) {
	return find("agent", &c.Agents, spec, func(path string) (repeated.Strategy, error) { return machine.Load(path) })
}

// nameOf returns the name under which something enters: the catalogue's
// spelling with the parameters as given, or the name that it gives itself.
func nameOf[T any](list *catalog.List[T], spec string, value T) string {
	if named, ok := any(value).(interface{ Name() string }); ok && !list.Has(spec) {
		return named.Name()
	}
	name, params, _ := strings.Cut(spec, ":")
	name, _ = input.Choose("", name, list.Names())
	return strings.TrimSuffix(name+":"+input.Line(params), ":")
}

// A roll hands out distinct names.
type roll map[string]bool

func (r roll) enter(name string) string {
	distinct := name
	for n := 2; r[input.Fold(distinct)]; n++ {
		distinct = fmt.Sprintf("%s#%d", name, n)
	}
	r[input.Fold(distinct)] = true
	return distinct
}

// entrants expands the wildcards that a Windows shell leaves alone, and checks the count.
func entrants(specs []string) ([]string, error) {
	var all []string
	for _, spec := range specs {
		if _, err := os.Lstat(spec); err != nil && strings.Contains(spec, "*") {
			if paths, _ := filepath.Glob(spec); len(paths) > 0 {
				all = append(all, paths...)
				continue
			}
		}
		all = append(all, spec)
	}
	if len(all) > maxEntrants {
		return nil, input.Errorf("%d entrants are past the limit of %d", len(all), maxEntrants)
	}
	return all, nil
}

// An agent is an entrant in a repeated game.
type agent struct {
	spec, name string
	strategy   repeated.Strategy
	// roles holds nil for a role that it cannot play, or that was not asked for.
	roles [2]func() repeated.Agent
	// tables holds nil unless it plays the role as a machine.
	tables [2]*automaton.Table
}

func findAgents(rt Runtime, specs []string) ([]*agent, error) {
	agents, names := make([]*agent, len(specs)), roll{}
	for i, spec := range specs {
		strategy, err := FindStrategy(rt.Catalog, spec)
		if err != nil {
			return nil, err
		}
		name := nameOf(&rt.Catalog.Agents, spec, strategy)
		agents[i] = &agent{spec: spec, name: names.enter(name), strategy: strategy}
		if agents[i].name != name && !rt.Catalog.Agents.Has(spec) {
			rt.Monitor.Note(fmt.Sprintf("%s enters as %s, since its name is taken", input.Line(spec), agents[i].name))
		}
	}
	return agents, nil
}

// prepare readies the agent for a role.
func (a *agent) prepare(ctx context.Context, g *game.Game, role game.Role) (err error) {
	if other := a.roles[role.Other()]; other != nil && g.Symmetric() {
		a.roles[role], a.tables[role] = other, a.tables[role.Other()]
		return nil
	}
	if a.roles[role], err = a.strategy.Prepare(ctx, g.Side(role)); err != nil {
		return fmt.Errorf("%s cannot play %s: %w", a.name, g.Name(), err)
	}
	a.tables[role] = automaton.TableOf(fresh(a.roles[role]))
	return nil
}

// prepareAll readies the agent for every role that it plays, of which there must be one.
func (a *agent) prepareAll(ctx context.Context, g *game.Game) error {
	var refusal error
	for _, role := range roles() {
		if err := a.prepare(ctx, g, role); errors.Is(err, repeated.ErrOtherRole) {
			refusal = input.Errorf("%v", err)
		} else if err != nil {
			return err
		}
	}
	if a.roles[game.Row] == nil && a.roles[game.Column] == nil {
		return refusal
	}
	return nil
}

// passOnNotes reports each of the machines' notes once.
func passOnNotes(m Monitor, agents []*agent) {
	seen := map[string]bool{}
	for _, a := range agents {
		for _, t := range a.tables {
			if t != nil {
				for _, note := range t.Notes {
					if !seen[note] {
						seen[note] = true
						m.Note(note)
					}
				}
			}
		}
	}
}

// Roles returns the roles in which a strategy can play a game.
func Roles(ctx context.Context, s repeated.Strategy, g *game.Game) []game.Role {
	a := agent{strategy: s}
	var playable []game.Role
	for _, role := range roles() {
		if a.prepare(ctx, g, role) == nil {
			playable = append(playable, role)
		}
	}
	return playable
}

func roles() [2]game.Role { return [2]game.Role{game.Row, game.Column} }

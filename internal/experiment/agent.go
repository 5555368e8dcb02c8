package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// An agent is an entrant in a repeated game.
type agent struct {
	name    string
	builtin bool
	// It has a strategy if it runs in this process, and else a program.
	strategy repeated.Strategy
	program  *protocol.Program
	// roles holds nil for a role that it cannot play, or that was not asked for.
	// The seat is nil for a strategy.
	roles [2]func(*protocol.Seat) repeated.Agent
	// tables holds nil unless it plays the role as a machine.
	tables [2]*fsm.Table
}

func findAgent(rt Runtime, spec string) (entrant[repeated.Strategy], error) {
	return findEntrant("agent", &rt.Catalog.Agents, spec, func(path string) (repeated.Strategy, error) {
		m, err := machine.Load(path)
		if ext := strings.ToLower(filepath.Ext(path)); err != nil && !slices.Contains([]string{".yaml", ".yml", ".txt", ".json", ""}, ext) {
			err = fmt.Errorf("%w\nIt was read as a machine file. For a program, write \"exec:INTERPRETER %s\"", err, path)
		}
		return m, err
	})
}

// findAgents gives the first agents any names that are given.
func findAgents(rt Runtime, specs []string, given ...string) (_ []*agent, err error) {
	agents, found := make([]*agent, len(specs)), make([]entrant[repeated.Strategy], len(specs))
	for i, spec := range specs {
		if found[i], err = findAgent(rt, spec); err != nil {
			return nil, err
		}
	}
	names, err := nameEntrants(rt.Monitor, given, found, specs, rt.Catalog.Agents.Has)
	if err != nil {
		return nil, err
	}
	for i, e := range found {
		agents[i] = &agent{name: names[i], builtin: rt.Catalog.Agents.Has(specs[i]), strategy: e.strategy, program: e.program}
	}
	return agents, nil
}

// prepare readies the agent for a role.
func (a *agent) prepare(ctx context.Context, g *game.Game, role game.Role) (err error) {
	if other := a.roles[role.Other()]; other != nil && g.Symmetric() {
		a.roles[role], a.tables[role] = other, a.tables[role.Other()]
		return nil
	}
	var newAgent func() repeated.Agent
	if a.program == nil {
		newAgent, err = a.strategy.Prepare(ctx, g.Side(role))
	} else if a.program.Role == role.Other().String() && !g.Symmetric() {
		err = repeated.ErrOtherRole
	}
	switch m, isMachine := a.strategy.(*machine.Machine); {
	case isMachine && a.builtin && m.Game() != "" && input.IsBad(err) && !errors.Is(err, repeated.ErrOtherRole):
		return input.Errorf("%s cannot play %s: it is written for %s; agon list agents shows what each plays", a.name, g.Name(), m.Game())
	case err != nil:
		return fmt.Errorf("%s cannot play %s: %w", a.name, g.Name(), err)
	case a.program != nil:
		briefing := protocol.Brief(g.Side(role))
		a.roles[role] = func(seat *protocol.Seat) repeated.Agent { return seat.Agent(briefing) }
	default:
		a.roles[role], a.tables[role] = func(*protocol.Seat) repeated.Agent { return fresh(newAgent) }, fsm.TableOf(fresh(newAgent))
	}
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

// defaultField returns the catalogue's agents that can play a game.
func defaultField(ctx context.Context, rt Runtime, g *game.Game) (names []string) {
	for _, name := range buildable(rt.Monitor, &rt.Catalog.Agents) {
		s, err := rt.Catalog.Agents.Get(name)
		if err == nil && len(Roles(ctx, s, g)) > 0 {
			names = append(names, name)
		}
	}
	return names
}

func roles() [2]game.Role { return [2]game.Role{game.Row, game.Column} }

// absent stands in for an agent that has faulted before its first move.
type absent struct{ fault *fault.Error }

func (absent) Act(*repeated.View) int { return -1 }
func (a absent) Err() error           { return a.fault }

// fresh makes an agent, and counts a panic in doing so as the agent's.
func fresh(newAgent func() repeated.Agent) (a repeated.Agent) {
	defer func() {
		if value := recover(); value != nil {
			a = absent{fault.Panicked(value, 0)}
		}
	}()
	return newAgent()
}

func programsOf(agents ...*agent) []*protocol.Program {
	programs := make([]*protocol.Program, len(agents))
	for i, a := range agents {
		if a != nil {
			programs[i] = a.program
		}
	}
	return programs
}

// playMatch plays two agents, by role, with any processes from the batch. A nil agent forfeits.
func playMatch(ctx context.Context, b *protocol.Batch, m *repeated.Match, seed random.Seed, agents [2]*agent, watch func(repeated.Round)) (repeated.Result, error) {
	seats, err := b.Seat(programsOf(agents[:]...))
	if err != nil {
		return repeated.Result{}, err
	}
	playing := [2]repeated.Agent{absent{&fault.Error{}}, absent{&fault.Error{}}}
	for role, a := range agents {
		if a != nil {
			playing[role] = a.roles[role](seats[role])
		}
	}
	result, err := m.Trace(ctx, seed, playing[game.Row], playing[game.Column], watch)
	atEnd, endErr := b.End(false)
	for role, f := range atEnd {
		result.Faults[role] = cmp.Or(result.Faults[role], f)
	}
	return result, cmp.Or(err, endErr)
}

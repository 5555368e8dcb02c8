package repeated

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
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/random"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// An Agent is an entrant in a repeated game.
type Agent struct {
	Name    string
	builtin bool
	// Strategy is set if the agent runs in this process, and else program is.
	Strategy repeated.Strategy
	program  *protocol.Program
	// NewAgent makes the agent for one match, by role. It is nil for a role that the agent cannot play, or was not prepared for.
	// The seat is nil for a strategy.
	NewAgent [2]func(*protocol.Seat) repeated.Agent
	// Tables is by role, and holds nil unless the agent plays that role as a machine.
	Tables [2]*fsm.Table
}

func findAgent(rt experiment.Runtime, spec string) (tournament.Entrant[repeated.Strategy], error) {
	return tournament.FindEntrant(rt.System, "agent", &rt.Catalog.Agents, spec, func(path string) (repeated.Strategy, error) {
		m, err := machine.Load(path)
		if ext := strings.ToLower(filepath.Ext(path)); err != nil && !slices.Contains([]string{".yaml", ".yml", ".txt", ".json", ""}, ext) {
			err = fmt.Errorf("%w\nIt was read as a machine file. For a program, write \"exec:INTERPRETER %s\"", err, path)
		}
		return m, err
	})
}

// FindAgents returns the agents that some arguments name. The first ones take any names that are given.
func FindAgents(rt experiment.Runtime, specs []string, given ...string) (_ []*Agent, err error) {
	agents, found := make([]*Agent, len(specs)), make([]tournament.Entrant[repeated.Strategy], len(specs))
	for i, spec := range specs {
		if found[i], err = findAgent(rt, spec); err != nil {
			return nil, err
		}
	}
	names, err := tournament.NameEntrants(rt.Monitor, given, found, specs, rt.Catalog.Agents.Has)
	if err != nil {
		return nil, err
	}
	for i, e := range found {
		agents[i] = &Agent{Name: names[i], builtin: rt.Catalog.Agents.Has(specs[i]), Strategy: e.Strategy, program: e.Program}
	}
	return agents, nil
}

// prepare readies the agent for a role.
func (a *Agent) prepare(ctx context.Context, g *game.Game, role game.Role) (err error) {
	if other := a.NewAgent[role.Other()]; other != nil && g.Symmetric() {
		a.NewAgent[role], a.Tables[role] = other, a.Tables[role.Other()]
		return nil
	}
	var newAgent func() repeated.Agent
	if a.program == nil {
		newAgent, err = a.Strategy.Prepare(ctx, g.Side(role))
	} else if a.program.Role == role.Other().String() && !g.Symmetric() {
		err = repeated.ErrOtherRole
	}
	switch m, isMachine := a.Strategy.(*machine.Machine); {
	case isMachine && a.builtin && m.Game() != "" && input.IsBad(err) && !errors.Is(err, repeated.ErrOtherRole):
		return input.Errorf("%s cannot play %s: it is written for %s; agon list agents shows what each plays", a.Name, g.Name(), m.Game())
	case err != nil:
		return fmt.Errorf("%s cannot play %s: %w", a.Name, g.Name(), err)
	case a.program != nil:
		encoded := protocol.EncodeSide(g.Side(role))
		a.NewAgent[role] = func(seat *protocol.Seat) repeated.Agent { return seat.Agent(encoded) }
	default:
		a.NewAgent[role] = func(*protocol.Seat) repeated.Agent { return newOrAbsent(newAgent) }
		a.Tables[role] = fsm.TableOf(newOrAbsent(newAgent))
	}
	return nil
}

// PrepareAll readies the agent for every role that it plays, of which there must be one.
func (a *Agent) PrepareAll(ctx context.Context, g *game.Game) error {
	var refusal error
	for _, role := range Roles() {
		if err := a.prepare(ctx, g, role); errors.Is(err, repeated.ErrOtherRole) {
			refusal = input.Errorf("%v", err)
		} else if err != nil {
			return err
		}
	}
	if a.NewAgent[game.Row] == nil && a.NewAgent[game.Column] == nil {
		return refusal
	}
	return nil
}

// ReadyAgents finds some agents, readies each for every role that it plays in a game, and reports their notes.
func ReadyAgents(ctx context.Context, rt experiment.Runtime, g *game.Game, specs []string, given ...string) ([]*Agent, error) {
	agents, err := FindAgents(rt, specs, given...)
	if err != nil {
		return nil, err
	}
	for _, a := range agents {
		if err := a.PrepareAll(ctx, g); err != nil {
			return nil, err
		}
	}
	PassOnNotes(rt.Monitor, agents...)
	return agents, nil
}

// PassOnNotes reports each of the machines' notes once.
func PassOnNotes(m experiment.Monitor, agents ...*Agent) {
	seen := map[string]bool{}
	for _, a := range agents {
		for _, t := range a.Tables {
			if t == nil {
				continue
			}
			for _, note := range t.Notes {
				if !seen[note] {
					seen[note] = true
					m.Note(note)
				}
			}
		}
	}
}

// PlayableRoles returns the roles in which a strategy can play a game.
func PlayableRoles(ctx context.Context, s repeated.Strategy, g *game.Game) []game.Role {
	a := Agent{Strategy: s}
	var playable []game.Role
	for _, role := range Roles() {
		if a.prepare(ctx, g, role) == nil {
			playable = append(playable, role)
		}
	}
	return playable
}

// DefaultField returns the catalogue's agents that can play a game.
func DefaultField(ctx context.Context, rt experiment.Runtime, g *game.Game) (names []string) {
	for _, name := range experiment.Buildable(rt.Monitor, &rt.Catalog.Agents) {
		s, err := rt.Catalog.Agents.Get(name)
		if err == nil && len(PlayableRoles(ctx, s, g)) > 0 {
			names = append(names, name)
		}
	}
	return names
}

// Roles returns row and then column.
func Roles() [2]game.Role { return [2]game.Role{game.Row, game.Column} }

// DistinctRoles returns only row for a symmetric game, and both roles for any other.
func DistinctRoles(g *game.Game) []game.Role {
	if g.Symmetric() {
		return []game.Role{game.Row}
	}
	return []game.Role{game.Row, game.Column}
}

// absent stands in for an agent that has faulted before its first move.
type absent struct{ fault *fault.Error }

func (absent) Act(*repeated.View) int { return -1 }
func (a absent) Err() error           { return a.fault }

// newOrAbsent makes an agent, and counts a panic in doing so as the agent's.
func newOrAbsent(newAgent func() repeated.Agent) (a repeated.Agent) {
	defer func() {
		if value := recover(); value != nil {
			a = absent{fault.Panicked(value, 0)}
		}
	}()
	return newAgent()
}

// ProgramsOf returns each agent's program, or nil.
func ProgramsOf(agents ...*Agent) []*protocol.Program {
	programs := make([]*protocol.Program, len(agents))
	for i, a := range agents {
		if a != nil {
			programs[i] = a.program
		}
	}
	return programs
}

// PlayMatch plays two agents, by role, with any processes from the batch. A nil agent forfeits.
func PlayMatch(ctx context.Context, b *protocol.Batch, m *repeated.Match, seed random.Seed, agents [2]*Agent, watch func(repeated.Round)) (repeated.Result, error) {
	seats, err := b.Seat(ProgramsOf(agents[:]...))
	if err != nil {
		return repeated.Result{}, err
	}
	playing := [2]repeated.Agent{absent{&fault.Error{}}, absent{&fault.Error{}}}
	for role, a := range agents {
		if a != nil {
			playing[role] = a.NewAgent[role](seats[role])
		}
	}
	result, err := m.Trace(ctx, seed, playing[game.Row], playing[game.Column], watch)
	endErr := endMatch(b, &result)
	return result, cmp.Or(err, endErr)
}

// endMatch tells the programs that their match is over, and adds any fault in that to the result.
func endMatch(b *protocol.Batch, result *repeated.Result) error {
	atEnd, err := b.End(false)
	for role, f := range atEnd {
		result.Faults[role] = cmp.Or(result.Faults[role], f)
	}
	return err
}

// AgentName returns the name under which an agent enters a tournament, unless another has taken it.
func AgentName(rt experiment.Runtime, spec string) (string, error) {
	e, err := findAgent(rt, spec)
	return e.Name, err
}

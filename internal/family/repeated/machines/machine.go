// Package machines has the commands about finite-state machines: the exact scores of two ([Expectation]), the best
// reply to one ([Beat]), the search for one that does well ([Training]), and compiling, minimizing and importing their files.
package machines

import (
	"bytes"
	"cmp"
	"context"
	"strings"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/axelrod"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/repeated/machine"
)

// A CompiledMachine is a machine with its table for each role that it plays in a game.
type CompiledMachine struct {
	Machine *machine.Machine
	Game    *game.Game
	// Tables holds just one in a symmetric game.
	Tables []*fsm.Table
}

// CompileMachine compiles a machine for the game that gameSpec names, or else
// the one that its file names, or else the first in the catalogue that fits.
func CompileMachine(ctx context.Context, rt experiment.Runtime, spec, gameSpec string) (*CompiledMachine, error) {
	agents, err := repeatedfamily.FindAgents(rt, []string{spec})
	if err != nil {
		return nil, err
	}
	a := agents[0]
	maker, ok := a.Strategy.(machine.Maker)
	if !ok {
		return nil, input.Errorf("%s has no machine file; name one, or a built-in machine such as reluctant", a.Name)
	}
	c := &CompiledMachine{}
	if c.Game, err = repeatedfamily.GameFor(rt, maker, spec, gameSpec); err != nil {
		return nil, err
	}
	if err := a.PrepareAll(ctx, c.Game); err != nil {
		return nil, err
	}
	if c.Machine, err = maker.MachineFor(c.Game); err != nil {
		return nil, err
	}
	repeatedfamily.PassOnNotes(rt.Monitor, a)
	for _, role := range repeatedfamily.Roles() {
		if t := a.Tables[role]; t != nil && t.Side.Role() == role {
			c.Tables = append(c.Tables, t)
		}
	}
	return c, nil
}

// A RewrittenMachine is a new machine file, which has been read back as a check.
type RewrittenMachine struct {
	*CompiledMachine
	// Before holds the number of states that each table was made from.
	Before []int
}

// MinimizeMachine returns the smallest machine that plays as the named one
// does, in the game that [CompileMachine] finds for it.
func MinimizeMachine(ctx context.Context, rt experiment.Runtime, spec, gameSpec string) (*RewrittenMachine, error) {
	c, err := CompileMachine(ctx, rt, spec, gameSpec)
	if err != nil {
		return nil, err
	}
	m, r := c.Machine, &RewrittenMachine{}
	var small []*fsm.Table
	for _, t := range c.Tables {
		small, r.Before = append(small, t.Minimize()), append(r.Before, len(t.States))
	}
	heading := fsm.Heading{Name: m.Name(), Description: m.Description(), Game: cmp.Or(gameSpec, m.Game(), c.Game.Name())}
	if !c.Game.Symmetric() {
		root, _ := yamldoc.Parse(spec, m.Source())
		heading.AnyRole = root.Has("states")
	}
	r.CompiledMachine, err = rewrite(ctx, spec, heading, small)
	return r, err
}

// ImportMachine converts a file that holds one of Axelrod's machines, and minimizes it.
func ImportMachine(ctx context.Context, rt experiment.Runtime, path, gameSpec string, o axelrod.Overrides) (*RewrittenMachine, error) {
	g, err := experiment.FindGame(rt.Catalog, gameSpec)
	if err != nil {
		return nil, err
	}
	data, err := input.ReadFile(path, axelrod.MaxSize)
	if err != nil {
		return nil, err
	}
	m, err := axelrod.Parse(path, data, o)
	if err != nil {
		return nil, err
	}
	r := &RewrittenMachine{}
	var small []*fsm.Table
	for _, role := range repeatedfamily.DistinctRoles(g) {
		t, err := m.Table(g.Side(role))
		if err != nil {
			return nil, err
		}
		small, r.Before = append(small, t.Minimize()), append(r.Before, m.States())
	}
	for _, note := range m.Notes {
		rt.Monitor.Note(note)
	}
	heading := fsm.Heading{Description: strings.TrimSpace("Imported Axelrod machine " + m.Name), Game: gameSpec, AnyRole: true}
	r.CompiledMachine, err = rewrite(ctx, path, heading, small)
	return r, err
}

// rewrite writes minimal tables as a file. It has sections for the roles unless
// the heading allows otherwise and one table's text serves for them all.
func rewrite(ctx context.Context, path string, h fsm.Heading, tables []*fsm.Table) (*CompiledMachine, error) {
	for i := 0; h.AnyRole && len(tables) > 1 && i < len(tables); i++ {
		c, err := readBack(ctx, path, h.File(tables[i]), tables)
		if err == nil && bytes.Equal(h.File(c.Tables[1-i].Minimize()), h.File(tables[1-i])) {
			return c, nil
		}
	}
	c, err := readBack(ctx, path, h.File(tables...), tables)
	if err != nil {
		return nil, input.Errorf("the result would not be a machine file that agon can read: %v", err)
	}
	return c, nil
}

// readBack compiles a file for the same sides as some tables.
func readBack(ctx context.Context, path string, file []byte, like []*fsm.Table) (*CompiledMachine, error) {
	m, err := machine.Parse(path, file)
	if err != nil {
		return nil, err
	}
	c := &CompiledMachine{Machine: m, Game: like[0].Side.Game()}
	for _, t := range like {
		newAgent, err := m.Prepare(ctx, t.Side)
		if err != nil {
			return nil, err
		}
		c.Tables = append(c.Tables, fsm.TableOf(newAgent()))
	}
	return c, nil
}

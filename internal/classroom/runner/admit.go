package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/repeated/machine"
)

// A refusal is why an agent cannot enter, where that is its own doing.
type refusal struct{ error }

// gameOf returns nil in gather.
func (r *Runner) gameOf(family, spec string) (*game.Game, error) {
	if family == protocol.Gather {
		return nil, nil
	}
	return experiment.FindGame(r.Catalog, spec)
}

// admit finds what would keep a tournament from starting, or make it unfair, and returns any warnings.
// It runs nothing, and pays no heed to the game that an agent names. The game is nil in gather.
func admit(ctx context.Context, g *game.Game, spec string) (notes []string, _ error) {
	if !filepath.IsAbs(spec) { // it is on a laptop, or built in
		return nil, nil
	}
	if _, err := os.Stat(spec); err != nil {
		return nil, fmt.Errorf("an agent is not where it was installed: %w", err)
	}
	var err error
	switch {
	case protocol.IsLocal(spec):
		err = admitProgram(g, spec)
	case g == nil:
		err = input.Errorf("a machine file cannot play gather; hand in a program")
	default:
		notes, err = admitMachine(ctx, g, spec)
	}
	if input.IsBad(err) {
		return nil, refusal{err}
	}
	return notes, err
}

func admitProgram(g *game.Game, spec string) error {
	source, err := toolchain.Locate(spec)
	if err != nil {
		return err
	}
	if g != nil && !g.Symmetric() && source.Role != "" {
		return input.Errorf("%s; remove role: from its agon.yaml", oneRole(g, source.Role))
	}
	_, _, err = toolchain.Contents(spec)
	return err
}

func admitMachine(ctx context.Context, g *game.Game, spec string) (notes []string, _ error) {
	m, err := machine.Load(spec)
	if err != nil {
		return nil, err
	}
	for _, role := range []game.Role{game.Row, game.Column} {
		newAgent, err := m.Prepare(ctx, g.Side(role))
		if errors.Is(err, repeated.ErrOtherRole) {
			return nil, input.Errorf("%s; write a machine under row: and one under column:", oneRole(g, role.Other().String()))
		} else if err != nil {
			return nil, fmt.Errorf("it cannot play %s: %w", g.Name(), err)
		}
		for _, note := range fsm.TableOf(newAgent()).Notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
		if g.Symmetric() {
			break
		}
	}
	return notes, nil
}

func oneRole(g *game.Game, role string) string {
	return fmt.Sprintf("it plays only %s, and every agent plays both roles of %s equally", role, g.Name())
}

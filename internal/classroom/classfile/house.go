package classfile

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy/ipd"
)

const (
	// EntrantPrefix starts the name of every student's agent, and of no house agent.
	EntrantPrefix = "entrant-"
	// standIn takes a student's place when a tournament is planned. A laptop can take any seat of any game.
	standIn  = protocol.LivePrefix + EntrantPrefix + "0"
	maxHouse = 100
)

// path returns where a path in the file leads. Either kind of slash will do, since class folders change machines.
func (l loader) path(text string) string {
	path := filepath.FromSlash(strings.ReplaceAll(text, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.folder, path)
}

// resolve returns a name in the catalogue, or the absolute path of something that exists.
func (l loader) resolve(i item, what string, list tournament.NameList) (string, error) {
	if list.Has(i.text) {
		return i.text, nil
	}
	path := l.path(i.text)
	_, err := os.Stat(path)
	name, _, hasParams := strings.Cut(i.text, ":")
	switch {
	case err == nil && i.text != "":
		return path, nil
	case strings.ContainsAny(name, `./\`) || hasParams && len(name) == 1:
		return "", blame(i.Node, input.FileError(path, "read", err))
	}
	return "", i.Errorf("%s", input.Unknown(what, name, list.Names()))
}

// plan plans the tournament of one student and some others.
func (r *reader) plan(ctx context.Context, others ...string) (experiment.Plan, error) {
	r.setup.SetArguments(experiment.Arguments{Game: r.game, Entrants: append([]string{standIn}, others...)})
	return r.setup.Plan(ctx, experiment.Runtime{Catalog: r.catalog, System: proc.System{}, Threads: 1, Monitor: experiment.Silent{}})
}

// checkSettings finds what is wrong with the settings as a whole, by planning a tournament of two students.
func (r *reader) checkSettings(ctx context.Context, at yamldoc.Node) error {
	_, err := r.plan(ctx, standIn+"0")
	return blame(at, err)
}

func (r *reader) readHouse(ctx context.Context) error {
	at := cmp.Or(r.fields["house"], r.node)
	items, err := itemsOf(r.fields["house"])
	if err := cmp.Or(err, r.checkSettings(ctx, r.fields[r.setup.Terms().Required[0][0]])); err != nil {
		return err
	}
	if len(items) > maxHouse {
		return at.Errorf("%d house agents are past the limit of %d", len(items), maxHouse)
	}
	if key, problem := r.setup.Validate(len(items)); problem != "" {
		return cmp.Or(r.fields[key], r.node).Errorf("%s", problem)
	}
	for _, i := range items {
		spec, name, err := r.findHouseAgent(i)
		if strings.HasPrefix(input.Fold(name), EntrantPrefix) {
			return i.Errorf("this agent is named %s, and names that start with %s are for students; rename it", input.Quote(name), EntrantPrefix)
		} else if err != nil {
			return err
		}
		if slices.Contains(r.house, spec) || !filepath.IsAbs(spec) && input.Find(r.house, spec) >= 0 {
			return i.Errorf("%s is already in the house; keep one", input.Quote(i.text))
		}
		// They are planned one at a time, so that a refusal has its line.
		_, err = r.plan(ctx, spec)
		if _, impossible := errors.AsType[*ipd.PayoffError](err); impossible {
			r.LeftOut = append(r.LeftOut, i.Errorf("%v", err))
			continue
		}
		if err != nil {
			return i.Errorf("%v", err)
		}
		r.house = append(r.house, spec)
	}
	plan, err := r.plan(ctx, r.house...)
	if err == nil {
		err = r.setup.CheckFairness(plan.Jobs().Lanes, standIn, r.house)
	}
	return blame(at, err)
}

// findHouseAgent returns the argument that names a house agent in a tournament, and the agent's own name.
func (r *reader) findHouseAgent(i item) (spec, name string, err error) {
	if kind, _, ok := strings.Cut(input.Fold(i.text), ":"); ok && slices.Contains([]string{"exec", "stdio", "live"}, kind) {
		return "", "", i.Errorf("a round keeps a copy of each house agent, which it cannot do for %s:; name a built-in, a file or a folder", kind)
	}
	_, entrants := r.setup.Builtins(r.catalog)
	spec, err = r.resolve(i, strings.TrimSuffix(r.command.Entrants, "s"), entrants)
	if !filepath.IsAbs(spec) {
		return spec, i.text, err
	}
	switch inside, err := filepath.Rel(spec, r.folder); {
	case err == nil && filepath.IsLocal(inside):
		return "", "", i.Errorf("%s holds the whole class, which its agent could then read; give the agent a folder of its own", input.Quote(i.text))
	case protocol.IsLocal(spec):
		source, err := toolchain.Locate(spec)
		if err != nil {
			return "", "", blame(i.Node, err)
		}
		name = source.Name
	case r.setup.Terms().Machines:
		m, err := machine.Load(spec)
		if err != nil {
			return "", "", blame(i.Node, err)
		}
		name = m.Name()
	}
	return spec, name, nil
}

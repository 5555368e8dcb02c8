package classfile

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/gather/player"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/input/yamldoc"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/toolchain"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/repeated/machine"
	"github.com/agon/agon/repeated/strategy"
	"github.com/agon/agon/repeated/strategy/ipd"
)

const (
	// entrantPrefix starts the name of every student's agent.
	entrantPrefix = "entrant-"
	// standIn takes a student's place when a tournament is planned.
	standIn  = entrantPrefix + "0"
	maxHouse = 100
)

func withStandIn(c *catalog.Catalog) *catalog.Catalog {
	own := *c
	own.Agents.Add(standIn, "", strategy.Random{})
	own.Players.Add(standIn, "", player.Random())
	return &own
}

// path returns where a path in the file leads. Either kind of slash will do, since class folders change machines.
func (l loader) path(text string) string {
	path := filepath.FromSlash(strings.ReplaceAll(text, `\`, "/"))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(l.folder, path)
}

// resolve returns a name in the catalogue, or the absolute path of something that exists.
func resolve[T any](l loader, i item, what string, list *catalog.List[T]) (string, error) {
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
	return "", i.Errorf("%s", input.Unknown(what, name, slices.DeleteFunc(list.Names(), func(name string) bool { return name == standIn })))
}

// plan plans the tournament of one student and a house.
func (d *reader) plan(ctx context.Context, house ...string) (experiment.Plan, error) {
	entrants := append([]string{standIn}, house...)
	if d.gather != nil {
		d.gather.Players = entrants
	} else {
		d.repeated.Game, d.repeated.Agents = d.game, entrants
	}
	return d.tournament.Plan(ctx, experiment.Runtime{Catalog: d.catalog, System: proc.System{}, Threads: 1, Monitor: experiment.Silent{}})
}

// checkBoards finds what is wrong with the settings of gather as a whole.
func (d *reader) checkBoards(ctx context.Context, at yamldoc.Node) error {
	if d.gather == nil {
		return nil
	}
	_, err := d.plan(ctx)
	return blame(at, err)
}

func (d *reader) readHouse(ctx context.Context) error {
	at := cmp.Or(d.fields["house"], d.node)
	items, err := itemsOf(d.fields["house"])
	switch err = cmp.Or(err, d.checkBoards(ctx, d.fields["boards"])); {
	case err != nil:
		return err
	case len(items) > maxHouse:
		return at.Errorf("%d house agents are past the limit of %d", len(items), maxHouse)
	case len(items) == 0 && d.mixed():
		return at.Errorf("mixed teams need house agents, as teammates for checks and practice; add a line such as house: [hunter, handshake]")
	case len(items) == 0 && d.repeated != nil && !d.repeated.SelfPlay:
		return at.Errorf("with no house and no self-play, the first student would have no opponent; add a line such as house: [random]")
	}
	for _, i := range items {
		spec, err := d.houseAgent(i)
		if err != nil {
			return err
		}
		if slices.Contains(d.house, spec) || !filepath.IsAbs(spec) && input.Find(d.house, spec) >= 0 {
			return i.Errorf("%s is already in the house; keep one", input.Quote(i.text))
		}
		// One at a time, so that a refusal has its line.
		_, err = d.plan(ctx, spec)
		if _, impossible := errors.AsType[*ipd.PayoffError](err); impossible {
			d.LeftOut = append(d.LeftOut, i.Errorf("%v", err))
			continue
		}
		if err != nil {
			return i.Errorf("%v", err)
		}
		d.house = append(d.house, spec)
	}
	plan, err := d.plan(ctx, d.house...)
	if err != nil || d.gather != nil {
		return blame(at, err)
	}
	return checkRoles(at, plan.Jobs().Lanes, d.house)
}

func (d *reader) houseAgent(i item) (spec string, err error) {
	if kind, _, ok := strings.Cut(input.Fold(i.text), ":"); ok && slices.Contains([]string{"exec", "stdio", "live"}, kind) {
		return "", i.Errorf("a round keeps a copy of each house agent, which it cannot do for %s:; name a built-in, a file or a folder", kind)
	}
	if d.gather != nil {
		spec, err = resolve(d.loader, i, "player", &d.catalog.Players)
	} else {
		spec, err = resolve(d.loader, i, "agent", &d.catalog.Agents)
	}
	if err != nil {
		return "", err
	}
	name := spec
	switch inside, err := filepath.Rel(spec, d.folder); {
	case !filepath.IsAbs(spec):
	case err == nil && filepath.IsLocal(inside):
		return "", i.Errorf("%s holds the whole class, which its agent could then read; give the agent a folder of its own", input.Quote(i.text))
	case protocol.IsLocal(spec):
		source, err := toolchain.Locate(spec)
		if err != nil {
			return "", blame(i.Node, err)
		}
		name = source.Name
	case d.gather == nil:
		m, err := machine.Load(spec)
		if err != nil {
			return "", blame(i.Node, err)
		}
		name = m.Name()
	}
	if strings.HasPrefix(input.Fold(name), entrantPrefix) {
		return "", i.Errorf("this agent is named %s, and names that start with %s are for students; rename it", input.Quote(name), entrantPrefix)
	}
	return spec, nil
}

// checkRoles refuses a house against which a student would play one role more than the other.
func checkRoles(at yamldoc.Node, lanes []experiment.Lane, house []string) error {
	var plays [2][]string // the student's opponents, by their roles
	for _, lane := range lanes {
		for role, spec := range lane.Entrants {
			if lane.Entrants[1-role] == standIn {
				plays[role] = append(plays[role], spec)
			}
		}
	}
	if len(plays[0]) == len(plays[1]) {
		return nil
	}
	roles, more := [2]string{"row", "column"}, 0
	if len(plays[1]) > len(plays[0]) {
		more = 1
	}
	var only []string
	for _, spec := range house {
		if !slices.Contains(plays[1-more], spec) {
			only = append(only, filepath.Base(spec))
		}
	}
	return at.Errorf("students would play %s more often than %s, since %s can play only %[2]s; the house needs as many agents that play only %[1]s, or fewer of these",
		roles[1-more], roles[more], input.List(only, "and"))
}

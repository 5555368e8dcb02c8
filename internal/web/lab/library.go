package lab

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/repeated"
	"github.com/agon/agon/spatial"
)

// A Library is all that a request can name: the catalogue, and the files that were given on the command line.
type Library struct {
	// Catalog also holds the games, machines and patterns of those files.
	Catalog   catalog.Catalog
	Databases []Source

	programs []Source
	// files are where the catalogue's additions came from.
	files map[entry]string
}

// A Source is a name for a file or a command.
type Source struct{ Name, Path string }

type entry struct{ kind, folded string }

const (
	gameKind    = "game"
	agentKind   = "agent"
	playerKind  = "player"
	patternKind = "pattern"
)

// NewLibrary returns a library of just a catalogue.
func NewLibrary(c *catalog.Catalog) *Library { return &Library{Catalog: *c, files: map[entry]string{}} }

// IsPrivate reports whether the library holds any of the user's programs or databases.
func (l *Library) IsPrivate() bool { return len(l.programs) > 0 || len(l.Databases) > 0 }

// clone may share the catalogue's lists, since adding a new name to one copies it.
func (l *Library) clone() *Library {
	c := *l
	c.files = maps.Clone(l.files)
	return &c
}

// AddGame adds a game under a free name like the one wanted, which it returns. Commands name the file in its place.
func (l *Library) AddGame(name, file string, g *game.Game) string {
	return add(l, gameKind, &l.Catalog.Games, name, file, g, nil)
}

// AddAgent is [Library.AddGame] for an agent.
func (l *Library) AddAgent(name, file string, s repeated.Strategy) string {
	return add(l, agentKind, &l.Catalog.Agents, name, file, s, namesOf(l.programs))
}

// AddPattern is [Library.AddGame] for a pattern.
func (l *Library) AddPattern(name, file string, p *spatial.Lattice) string {
	return add(l, patternKind, &l.Catalog.Patterns, name, file, p, plainStarts())
}

func plainStarts() []string { return []string{"random", "center"} }

func add[T any](l *Library, kind string, list *catalog.List[T], name, file string, value T, reserved []string) string {
	name = freeName(name, append(list.Names(), reserved...))
	list.Add(name, "From a file", value)
	l.files[entry{kind, input.Fold(name)}] = file
	return name
}

// freeName returns a name that is not taken, and that holds nothing with a meaning in an address or a list of names.
func freeName(wanted string, taken []string) string {
	wanted = strings.Map(func(r rune) rune {
		if strings.ContainsRune(`:;,=*/\@`, r) {
			return '-'
		}
		return r
	}, input.Line(wanted))
	name := wanted
	for n := 2; strings.Trim(name, ".") == "" || input.Find(taken, name) >= 0; n++ {
		name = fmt.Sprintf("%s-%d", wanted, n)
	}
	return name
}

func namesOf(sources []Source) (names []string) {
	for _, s := range sources {
		names = append(names, s.Name)
	}
	return names
}

// A listing is one name, for a page's menus.
type listing struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Defaults    []string `json:"defaults,omitempty"`
	Outside     bool     `json:"outside,omitempty"`
}

func (l *Library) describe() map[string][]listing {
	list := func(entries []catalog.Entry, programs ...Source) []listing {
		all := []listing{}
		for _, e := range entries {
			all = append(all, listing{Name: e.Name, Description: e.Description, Defaults: e.Defaults})
		}
		for _, p := range programs {
			all = append(all, listing{Name: p.Name, Description: "An outside program", Outside: true})
		}
		return all
	}
	c := &l.Catalog
	return map[string][]listing{
		"games": list(c.Games.Entries()), "patterns": list(c.Patterns.Entries()), "rules": list(c.Rules.Entries()),
		"agents": list(c.Agents.Entries(), l.programs...), "players": list(c.Players.Entries(), l.programs...),
	}
}

func (l *Library) addProgram(spec string) error {
	if protocol.IsParent(spec) {
		return input.Place{Source: spec}.Errorf("the lab cannot play its parent process; name a file, a folder or exec:COMMAND")
	}
	p, err := protocol.Locate(spec)
	if err != nil {
		return err
	}
	taken := slices.Concat(l.Catalog.Agents.Names(), l.Catalog.Players.Names(), namesOf(l.programs))
	l.programs = append(l.programs, Source{freeName(p.Name, taken), spec})
	return nil
}

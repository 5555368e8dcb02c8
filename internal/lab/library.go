package lab

import (
	"fmt"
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
	Catalog catalog.Catalog
	// System starts the programs. It is nil where there can be none, as in a browser.
	System protocol.System

	// programs are the names of outside agents and players.
	programs []string
	// files maps each addition to the file or command that it came from.
	files map[entry]string
}

// An entry identifies a name in a library. Names of different kinds may be the same.
type entry struct{ kind, foldedName string }

const (
	gameKind    = "game"
	agentKind   = "agent"
	playerKind  = "player"
	patternKind = "pattern"
	programKind = "program"
)

// NewLibrary returns a library of just a catalogue.
func NewLibrary(c *catalog.Catalog) *Library { return &Library{Catalog: *c, files: map[entry]string{}} }

// AddGame adds a game under a free name like the one wanted, which it returns. Commands name the file in its place.
func (l *Library) AddGame(name, file string, g *game.Game) string {
	return add(l, gameKind, &l.Catalog.Games, name, file, g, nil)
}

// AddAgent is [Library.AddGame] for an agent.
func (l *Library) AddAgent(name, file string, s repeated.Strategy) string {
	return add(l, agentKind, &l.Catalog.Agents, name, file, s, l.programs)
}

// AddPattern is [Library.AddGame] for a pattern.
func (l *Library) AddPattern(name, file string, p *spatial.Lattice) string {
	return add(l, patternKind, &l.Catalog.Patterns, name, file, p, plainStarts())
}

// AddProgram adds an outside program, as both an agent and a player. The spec is its file, folder or command.
func (l *Library) AddProgram(name, spec string) {
	name = FreeName(name, slices.Concat(l.Catalog.Agents.Names(), l.Catalog.Players.Names(), l.programs))
	l.programs = append(l.programs, name)
	l.files[entry{programKind, input.Fold(name)}] = spec
}

func plainStarts() []string { return []string{"random", "center"} }

func add[T any](l *Library, kind string, list *catalog.List[T], name, file string, value T, reserved []string) string {
	name = FreeName(name, append(list.Names(), reserved...))
	list.Add(name, "From a file", value)
	l.files[entry{kind, input.Fold(name)}] = file
	return name
}

// FreeName returns a name that is not taken, and that holds nothing with a meaning in an address or a list of names.
func FreeName(wanted string, taken []string) string {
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

// A Listing is one name, for a page's menus.
type Listing struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Defaults    []string `json:"defaults,omitempty"`
	Outside     bool     `json:"outside,omitempty"`
}

// Describe lists the library's names, by their kind.
func (l *Library) Describe() map[string][]Listing {
	list := func(entries []catalog.Entry, programs ...string) []Listing {
		all := []Listing{}
		for _, e := range entries {
			all = append(all, Listing{Name: e.Name, Description: e.Description, Defaults: e.Defaults})
		}
		for _, name := range programs {
			all = append(all, Listing{Name: name, Description: "An outside program", Outside: true})
		}
		return all
	}
	c := &l.Catalog
	return map[string][]Listing{
		"games": list(c.Games.Entries()), "patterns": list(c.Patterns.Entries()), "rules": list(c.Rules.Entries()),
		"agents": list(c.Agents.Entries(), l.programs...), "players": list(c.Players.Entries(), l.programs...),
	}
}

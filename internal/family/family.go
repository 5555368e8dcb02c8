// Package family lists the families of games, and the commands of each.
//
// Everything above this package learns what a family can do from its [Family] value,
// and never from its name. docs/contributors/architecture.md says how to add one.
package family

import (
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/gather"
	"github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/family/repeated/evolve"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/family/spatial/classify"
	"github.com/agon/agon/internal/tournament"
)

// A Family is a kind of game, with all that agon can do with it.
type Family struct {
	// Name is in commands, experiment files, class files and the agent protocol.
	Name string
	// Commands are those that an experiment file can name. The first is the default, and must be the tournament if there is one.
	Commands []experiment.Command
	// Builtins tells how the catalogue's entrants behave in a game, which may be "".
	Builtins func(c *catalog.Catalog, gameSpec string) experiment.Builtins
	Legend   experiment.Legend
	// FileSettings may each name a file, and EntrantSettings a list of entrants, as a command's arguments do.
	// A sweep keys its jobs by the content of such files, and sends them to workers.
	FileSettings, EntrantSettings []string
	// Tournament is nil if the family has no tournaments, and so no outside agents to check and no classes.
	Tournament tournament.Format
}

// All returns every family. The first is the default wherever there is one.
func All() []Family {
	all := []Family{
		{Name: "repeated", Commands: repeatedCommands(), Builtins: repeated.NewBuiltins, Legend: repeated.Legend(), Tournament: repeated.Format{}},
		{
			Name: "spatial", Commands: spatialCommands(), Legend: spatial.Legend(),
			Builtins:     repeated.NewBuiltins, // Cells can hold the agents of repeated games.
			FileSettings: []string{"game", "init", "graph"}, EntrantSettings: []string{"agents"},
		},
		{
			Name: "gather", Commands: gatherCommands(), Builtins: gather.NewBuiltins, Legend: gather.Legend(), Tournament: gather.Format{},
			EntrantSettings: []string{"among"},
		},
	}
	for _, f := range all {
		for i := range f.Commands {
			f.Commands[i].Family = f.Name
		}
	}
	return all
}

func repeatedCommands() []experiment.Command {
	commands := []experiment.Command{
		{Name: "tournament", New: withArguments(repeated.NewRoundRobin), Most: -1, Repeats: "repeats", Length: "rounds"},
		{Name: "play", New: withArguments(repeated.NewMatch), Least: 2, Most: 2, Length: "rounds"},
		{Name: "expect", New: withArguments(machines.NewExpectation), Least: 2, Most: 2},
		{Name: "beat", New: withArguments(machines.NewBeat), Least: 1, Most: 1},
		{Name: "evolve", New: withArguments(evolve.NewEvolution), Most: -1, Version: 2},
		{Name: "train", New: withArguments(machines.NewTraining), Least: 1, Most: -1, Length: "generations", Version: 2},
	}
	for i := range commands {
		commands[i].TakesGame, commands[i].Entrants = true, "agents"
	}
	return commands
}

func spatialCommands() []experiment.Command {
	return []experiment.Command{
		{Name: "run", New: withoutArguments(spatial.NewLattice), Repeats: "repeats", Length: "steps"},
		{Name: "fixation", New: withoutArguments(spatial.NewFixation), Repeats: "trials", PooledTrials: true},
		{Name: "explain", New: withoutArguments(spatial.NewExplanation)},
		{Name: "classify", New: withoutArguments(classify.NewClassification)},
		{Name: "search", New: withoutArguments(classify.NewSearch)},
	}
}

func gatherCommands() []experiment.Command {
	return []experiment.Command{
		{Name: "tournament", New: withArguments(gather.NewTeamTournament), Entrants: "players", Most: -1, Repeats: "games"},
		{Name: "compare", New: withArguments(gather.NewTeamComparison), Entrants: "players", Least: 2, Most: 2, Repeats: "games"},
		{Name: "play", New: withArguments(gather.NewGame), Entrants: "players", Least: 1, Most: -1},
	}
}

// An argumentTaker is an experiment that names a game or entrants.
type argumentTaker interface {
	experiment.Experiment
	SetArguments(experiment.Arguments)
}

func withArguments[E argumentTaker](build func() E) func(experiment.Arguments) experiment.Experiment {
	return func(args experiment.Arguments) experiment.Experiment {
		e := build()
		e.SetArguments(args)
		return e
	}
}

func withoutArguments[E experiment.Experiment](build func() E) func(experiment.Arguments) experiment.Experiment {
	return func(experiment.Arguments) experiment.Experiment { return build() }
}

// Find returns the family with this name.
func Find(name string) (Family, bool) {
	for _, f := range All() {
		if f.Name == name {
			return f, true
		}
	}
	return Family{}, false
}

// Command returns the family's command with this name.
func (f Family) Command(name string) (experiment.Command, bool) {
	for _, c := range f.Commands {
		if c.Name == name {
			return c, true
		}
	}
	return experiment.Command{}, false
}

// Formats returns the format of each family that has tournaments.
func Formats() (formats []tournament.Format) {
	for _, f := range All() {
		if f.Tournament != nil {
			formats = append(formats, f.Tournament)
		}
	}
	return formats
}

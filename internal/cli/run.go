package cli

import (
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/remote"
)

// runs makes a command run an experiment, whose settings become its flags.
// take hands the experiment the command's arguments.
func (a *app) runs(cmd *cobra.Command, e experiment.Experiment, take func(args []string)) *cobra.Command {
	out := newOutput()
	if exporter, ok := e.(experiment.Exporter); ok {
		out = newOutput(exporter.Exports()...)
	}
	settings, threads := e.Settings(), 0
	addFlags(cmd, settings...)
	addFlags(cmd, threadsSetting(&threads))
	out.addFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		take(args)
		monitor := &progress{w: a.stderr, command: func() string { return commandLine(cmd.CommandPath(), e.Arguments(), settings) }}
		return a.run(cmd.Context(), e, threadsOrAll(threads), monitor, out)
	}
	return cmd
}

func (a *app) run(ctx context.Context, e experiment.Experiment, threads int, monitor *progress, out *output) error {
	defer monitor.stop()
	defer out.discard()
	exports, formats, err := out.open()
	if err != nil {
		return err
	}
	for i := range exports {
		exports[i].Writer = interruptible{ctx, exports[i].Writer}
	}
	rt, stdout := experiment.Runtime{Catalog: a.catalog, Threads: threads, Monitor: monitor, Exports: exports, Formats: formats}, a.stdout
	if slices.ContainsFunc(e.Arguments(), remote.IsParent) {
		rt.Stdio, stdout = struct {
			io.Reader
			io.Writer
		}{a.stdin, a.stdout}, a.stderr
	}
	r, err := e.Run(ctx, rt)
	if err != nil {
		return err
	}
	if err := out.write(ctx, stdout, r); err != nil {
		return err
	}
	if f, ok := r.(experiment.Failure); ok {
		return f.Failure()
	}
	return nil
}

const agentHelp = `
GAME is a name from "agon list games", or a game file. An agent is a name from
"agon list agents", perhaps with parameters (exponential-weights:rate=2), a
machine file, a .java, .py or .go file, a folder, or exec:COMMAND.`

func (a *app) completeGameThenAgents() cobra.CompletionFunc {
	return completeNames(func(position int) []string {
		if position == 0 {
			return a.catalog.Games.Names()
		}
		return a.catalog.Agents.Names()
	})
}

func (a *app) matchCommand() *cobra.Command {
	m := experiment.NewMatch()
	return a.runs(&cobra.Command{
		Use: "play GAME A B", Short: "Play one match, and show it round by round", Args: arity(3, 3),
		Long: "Play one match, with A as the row player and B as the column player.\n" + agentHelp,
		Example: `  agon repeated play bos reluctant punitive
  agon repeated play bos-moods fictitious-play mood-swinger --rounds 20 --noise 0.05`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, m, func(args []string) { m.Game, m.Agents = args[0], args[1:] })
}

func (a *app) roundRobinCommand() *cobra.Command {
	t := experiment.NewRoundRobin()
	return a.runs(&cobra.Command{
		Use: "tournament GAME [AGENT...]", Short: "Play a round robin, and rank the agents", Args: arity(1, -1),
		Long: "Play a round robin, and rank the agents by mean payoff a round. With no\nagents named, every built-in that can play the game enters.\n" + agentHelp,
		Example: `  agon repeated tournament bos
  agon repeated tournament bos entries/*.yaml reluctant --noise 0.05 --repeats 1000 --out standings.csv`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, t, func(args []string) { t.Game, t.Agents = args[0], args[1:] })
}

func (a *app) latticeCommand() *cobra.Command {
	return a.runs(&cobra.Command{
		Use: "run", Short: "Run the spatial Prisoner's Dilemma of Nowak and May", Args: arity(0, 0),
		Long: `Run the spatial Prisoner's Dilemma of Nowak and May. Each cell plays its 3 x 3
block, itself included, and then copies the best cell in it.

--out writes the last lattice (.txt, .png), the whole run (.gif), the number of
cooperators at each step (.csv), or the summary (.json).`,
		Example: `  agon spatial run --size 200 --steps 500 --burn-in 200 --out chaos.gif
  agon spatial run --init kaleidoscope --edges fixed --steps 217 --out carpet.png`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, experiment.NewLattice(), func([]string) {})
}

const playerHelp = `
A player is a name from "agon list players", a .java, .py or .go file, a
folder, or exec:COMMAND.`

func (a *app) completePlayers() cobra.CompletionFunc {
	return completeNames(func(int) []string { return a.catalog.Players.Names() })
}

func (a *app) gatheringCommand() *cobra.Command {
	g := experiment.NewGathering()
	return a.runs(&cobra.Command{
		Use: "play PLAYER...", Short: "Play one game", Args: arity(1, -1),
		Long: "Play one game. The players are dealt to ids 1 to n in turn, starting over when\nthey run out. --out FILE.png draws their trails.\n" + playerHelp,
		Example: `  agon gather play hunter --n 5 --l 20 --w 20 --out trails.png
  agon gather play sweeper waiter --start "0,0;7,12" --format json`,
		ValidArgsFunction: a.completePlayers(),
	}, g, func(args []string) { g.Players = args })
}

func (a *app) teamsCommand() *cobra.Command {
	t := experiment.NewTeamTournament()
	return a.runs(&cobra.Command{
		Use: "tournament [PLAYER...]", Short: "Play many games, and rank the players", Args: arity(0, -1),
		Long: "Play many games, and rank the players by mean turns. With no players named,\nevery built-in enters.\n" + playerHelp,
		Example: `  agon gather tournament random handshake hunter --n 5 --l 20 --w 20 --games 2000
  agon gather tournament --teams mixed --n 3 --games 5000`,
		ValidArgsFunction: a.completePlayers(),
	}, t, func(args []string) { t.Players = args })
}

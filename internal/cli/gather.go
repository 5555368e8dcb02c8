package cli

import (
	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	gatherfamily "github.com/agon/agon/internal/family/gather"
)

const playerHelp = `
A player is a name from "agon list players", a .java, .py or .go file, a
folder, or exec:COMMAND.`

const gameFilesHelp = `--out writes the trails and meetings (.png), an animation (.gif), or a file
for "agon gather replay" (.replay).
`

func (a *app) gatherCommand() *cobra.Command {
	return familyGroup("gather", "Let players on a torus meet and pool what they know", a.gatherPlayCommand(), a.gatherTournamentCommand(), a.compareCommand(), a.replayCommand())
}

// withPlayers makes a command run an experiment whose arguments are players.
func (a *app) withPlayers(e argumentTaker, cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = completeNames(func(int) []string { return a.Catalog.Players.Names() })
	return a.experimentCommand(cmd, e, func(args []string) { e.SetArguments(experiment.Arguments{Entrants: args}) })
}

func (a *app) gatherPlayCommand() *cobra.Command {
	return a.withPlayers(gatherfamily.NewGame(), &cobra.Command{
		Use: "play PLAYER...", Short: "Play one game", Args: cmdutil.Arity(1, -1),
		Long: "Play one game. The players are dealt to ids 1 to n in turn, starting over when\nthey run out.\n\n" + gameFilesHelp + playerHelp,
		Example: `  agon gather play hunter --n 5 --l 20 --w 20 --out trails.png
  agon gather play hunter random --out game.gif --out game.replay
  agon gather play sweeper waiter --start "0,0;7,12" --format json`,
	})
}

func (a *app) gatherTournamentCommand() *cobra.Command {
	return a.withPlayers(gatherfamily.NewTeamTournament(), &cobra.Command{
		Use: "tournament [PLAYER...]", Short: "Play many games, and rank the players", Args: cmdutil.Arity(0, -1),
		Long: `Play many games, and rank the players by mean turns. With no players named,
every built-in enters. In single teams an entrant fills every seat; in mixed
teams the seats are dealt to the entrants at random; and with --among an entrant
plays beside the teammates that you name.

Lists are crossed: every --n is played with every --l and every --w, or on each
of --boards. Several settings also give overall standings.
` + playerHelp,
		Example: `  agon gather tournament random handshake hunter --n 5 --l 20 --w 20 --games 2000
  agon gather tournament --teams mixed --n 3 --games 5000
  agon gather tournament hunter sweeper --n 2,5 --boards 15x22,92x1 --out standings.csv
  agon gather tournament --preset course`,
	})
}

func (a *app) compareCommand() *cobra.Command {
	return a.withPlayers(gatherfamily.NewTeamComparison(), &cobra.Command{
		Use: "compare A B", Short: "Tell whether one player is better than another", Args: cmdutil.Arity(2, 2),
		Long: `Play two players from the same starts, and say whether the difference between
them is more than luck. With --among, both get the same teammates and ids.
` + playerHelp,
		Example: `  agon gather compare hunter handshake --n 5 --l 20 --w 20
  agon gather compare hunter sweeper --among random --n 9 --boards 15x22,92x1`,
	})
}

func (a *app) replayCommand() *cobra.Command {
	p := &gatherfamily.Replaying{}
	return a.experimentCommand(&cobra.Command{
		Use: "replay FILE", Short: "Check a saved game against the rules, and draw it again", Args: cmdutil.Arity(1, 1),
		Long: `Check a saved game against the rules, and show it again. FILE is a .replay or
.json file from "agon gather play --out". No player's code is needed or run.

` + gameFilesHelp,
		Example: `  agon gather play hunter --out game.replay
  agon gather replay game.replay --out game.gif --out trails.png`,
	}, p, func(args []string) { p.File = args[0] })
}

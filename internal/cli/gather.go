package cli

import (
	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
)

const playerHelp = `
A player is a name from "agon list players", a .java, .py or .go file, a
folder, or exec:COMMAND.`

func (a *app) gatherCommand() *cobra.Command {
	return group("gather", "Let players on a torus meet and pool what they know", a.gatheringCommand(), a.teamsCommand())
}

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

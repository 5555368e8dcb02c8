package cli

import (
	"github.com/spf13/cobra"

	repeatedfamily "github.com/agon/agon/internal/family/repeated"
)

func (a *app) repeatedCommand() *cobra.Command {
	return familyGroup("repeated", "Play a two-player game many times", a.matchCommand(), a.roundRobinCommand(), a.expectCommand(), a.beatCommand(), a.evolveCommand(), a.trainCommand())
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
	m := repeatedfamily.NewMatch()
	return a.runs(&cobra.Command{
		Use: "play GAME A B", Short: "Play one match, and show it round by round", Args: arity(3, 3),
		Long: "Play one match, with A as the row player and B as the column player.\n" + agentHelp,
		Example: `  agon repeated play bos reluctant punitive
  agon repeated play bos-moods fictitious-play mood-swinger --rounds 20 --noise 0.05`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, m, func(args []string) { m.Game, m.Agents = args[0], args[1:] })
}

func (a *app) roundRobinCommand() *cobra.Command {
	t := repeatedfamily.NewRoundRobin()
	return a.runs(&cobra.Command{
		Use: "tournament GAME [AGENT...]", Short: "Play a round robin, and rank the agents", Args: arity(1, -1),
		Long: "Play a round robin, and rank the agents by mean payoff a round. With no\nagents named, every built-in that can play the game enters.\n" + agentHelp,
		Example: `  agon repeated tournament bos
  agon repeated tournament bos entries/*.yaml reluctant --noise 0.05 --repeats 1000 --out standings.csv`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, t, func(args []string) { t.Game, t.Agents = args[0], args[1:] })
}

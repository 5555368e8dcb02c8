package cli

import (
	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/family/repeated/evolve"
)

func (a *app) evolveCommand() *cobra.Command {
	e := evolve.NewEvolution()
	return a.runs(&cobra.Command{
		Use: "evolve GAME [AGENT...]", Short: "Let agents multiply by their payoffs, and see which survive", Args: arity(1, -1),
		Long: `Find what each agent earns against each other, and follow their shares of a
population: an infinite one by replicator dynamics, or a finite one by the Moran
process. A game that is not symmetric has a population for each role. With no
agents named, every built-in that can play the game enters.

--out writes the trajectory as .csv, or plots it as .svg, .png or .pdf: over time,
or with --plot simplex as a triangle with the flow and rest points of three agents.
` + agentHelp,
		Example: `  agon repeated evolve bos reluctant punitive follower --out shares.svg
  agon repeated evolve bos reluctant punitive follower --plot simplex --out flow.png
  agon repeated evolve bos reluctant punitive --process moran --size 50 --start 1,49`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, e, func(args []string) { e.Game, e.Agents = args[0], args[1:] })
}

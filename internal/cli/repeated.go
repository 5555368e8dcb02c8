package cli

import (
	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/family/repeated/evolve"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/setting"
)

func (a *app) repeatedCommand() *cobra.Command {
	return familyGroup("repeated", "Play a two-player game many times", a.matchCommand(), a.roundRobinCommand(), a.expectCommand(), a.beatCommand(), a.evolveCommand(), a.trainCommand())
}

const agentHelp = `
GAME is a name from "agon list games", or a game file. An agent is a name from
"agon list agents", perhaps with parameters (exponential-weights:rate=2), a
machine file, a .java, .py or .go file, a folder, or exec:COMMAND.`

// withGameAndAgents makes a command run an experiment whose arguments are a game and then agents.
func (a *app) withGameAndAgents(e argumentTaker, cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgsFunction = completeNames(func(position int) []string {
		if position == 0 {
			return a.Catalog.Games.Names()
		}
		return a.Catalog.Agents.Names()
	})
	return a.experimentCommand(cmd, e, func(args []string) { e.SetArguments(experiment.Arguments{Game: args[0], Entrants: args[1:]}) })
}

func (a *app) matchCommand() *cobra.Command {
	return a.withGameAndAgents(repeatedfamily.NewMatch(), &cobra.Command{
		Use: "play GAME A B", Short: "Play one match, and show it round by round", Args: cmdutil.Arity(3, 3),
		Long: "Play one match, with A as the row player and B as the column player.\n" + agentHelp,
		Example: `  agon repeated play bos reluctant punitive
  agon repeated play bos-moods fictitious-play mood-swinger --rounds 20 --noise 0.05`,
	})
}

func (a *app) roundRobinCommand() *cobra.Command {
	return a.withGameAndAgents(repeatedfamily.NewRoundRobin(), &cobra.Command{
		Use: "tournament GAME [AGENT...]", Short: "Play a round robin, and rank the agents", Args: cmdutil.Arity(1, -1),
		Long: "Play a round robin, and rank the agents by mean payoff a round. With no\nagents named, every built-in that can play the game enters.\n" + agentHelp,
		Example: `  agon repeated tournament bos
  agon repeated tournament bos entries/*.yaml reluctant --noise 0.05 --repeats 1000 --out standings.csv`,
	})
}

func (a *app) evolveCommand() *cobra.Command {
	return a.withGameAndAgents(evolve.NewEvolution(), &cobra.Command{
		Use: "evolve GAME [AGENT...]", Short: "Let agents multiply by their payoffs, and see which survive", Args: cmdutil.Arity(1, -1),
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
	})
}

func (a *app) expectCommand() *cobra.Command {
	e := machines.NewExpectation()
	cmd := a.withGameAndAgents(e, &cobra.Command{
		Use: "expect GAME A B", Short: "Compute what two machines expect to score", Args: cmdutil.Arity(3, 3),
		Long: "Compute the expected scores of two machines, with A as the row player, from\ntheir Markov chain. Noise, mixed actions and types need no sampling.",
		Example: `  agon repeated expect bos reluctant punitive --noise 0.05
  agon repeated expect bos-moods mood-pleaser mood-swinger --long-run`,
	})
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if e.LongRun && cmd.Flags().Changed("rounds") {
			return setting.Errorf("long-run", "an endless match has no --rounds; keep one of the two")
		}
		return nil
	}
	return cmd
}

func (a *app) beatCommand() *cobra.Command {
	return a.withGameAndAgents(machines.NewBeat(), &cobra.Command{
		Use: "beat GAME MACHINE", Short: "Find the best reply to a machine", Args: cmdutil.Arity(2, 2),
		Long: "Find the reply that expects the highest score against a machine, or the largest\nlead over it. --out FILE.yaml saves it as a machine file.",
		Example: `  agon repeated beat bos punitive --objective margin --out winner.yaml
  agon repeated beat bos-moods reluctant-moods --role column --noise 0.01`,
	})
}

func (a *app) trainCommand() *cobra.Command {
	return a.withGameAndAgents(machines.NewTraining(), &cobra.Command{
		Use: "train GAME AGENT...", Short: "Breed a machine that does well against a field", Args: cmdutil.Arity(2, -1),
		Long: "Search for the machine of up to --states states that does best against some\nagents. --out FILE.yaml saves it, also after Ctrl-C.\n" + agentHelp,
		Example: `  agon repeated train bos reluctant punitive follower --states 5 --out entry.yaml
  agon repeated train ipd tit-for-tat grudger random --noise 0.02 --generations 500`,
	})
}

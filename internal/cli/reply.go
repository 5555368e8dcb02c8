package cli

import (
	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/setting"
)

func (a *app) expectCommand() *cobra.Command {
	e := machines.NewExpectation()
	cmd := a.runs(&cobra.Command{
		Use: "expect GAME A B", Short: "Compute what two machines expect to score", Args: arity(3, 3),
		Long: "Compute the expected scores of two machines, with A as the row player, from\ntheir Markov chain. Noise, mixed actions and types need no sampling.",
		Example: `  agon repeated expect bos reluctant punitive --noise 0.05
  agon repeated expect bos-moods mood-pleaser mood-swinger --long-run`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, e, func(args []string) { e.Game, e.Agents = args[0], args[1:] })
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if e.LongRun && cmd.Flags().Changed("rounds") {
			return setting.Errorf("long-run", "an endless match has no --rounds; keep one of the two")
		}
		return nil
	}
	return cmd
}

func (a *app) beatCommand() *cobra.Command {
	b := machines.NewBeat()
	return a.runs(&cobra.Command{
		Use: "beat GAME MACHINE", Short: "Find the best reply to a machine", Args: arity(2, 2),
		Long: "Find the reply that expects the highest score against a machine, or the largest\nlead over it. --out FILE.yaml saves it as a machine file.",
		Example: `  agon repeated beat bos punitive --objective margin --out winner.yaml
  agon repeated beat bos-moods reluctant-moods --role column --noise 0.01`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, b, func(args []string) { b.Game, b.Agents = args[0], args[1:] })
}

func (a *app) trainCommand() *cobra.Command {
	t := machines.NewTraining()
	return a.runs(&cobra.Command{
		Use: "train GAME AGENT...", Short: "Breed a machine that does well against a field", Args: arity(2, -1),
		Long: "Search for the machine of up to --states states that does best against some\nagents. --out FILE.yaml saves it, also after Ctrl-C.\n" + agentHelp,
		Example: `  agon repeated train bos reluctant punitive follower --states 5 --out entry.yaml
  agon repeated train ipd tit-for-tat grudger random --noise 0.02 --generations 500`,
		ValidArgsFunction: a.completeGameThenAgents(),
	}, t, func(args []string) { t.Game, t.Agents = args[0], args[1:] })
}

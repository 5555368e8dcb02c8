package cli

import (
	"github.com/spf13/cobra"

	spatialfamily "github.com/agon/agon/internal/family/spatial"

	"github.com/agon/agon/internal/cli/cmdutil"
)

func (a *app) spatialCommand() *cobra.Command {
	commands := []*cobra.Command{a.latticeCommand(), a.fixationCommand(), a.explainCommand(), a.classifyCommand(), a.searchCommand()}
	for _, cmd := range commands {
		alwaysPrintSelfPlay(cmd)
	}
	return familyGroup("spatial", "Let cells on a lattice or a graph imitate their neighbours", commands...)
}

// alwaysPrintSelfPlay sets --self to the value that it has, so that --print-experiment writes it even at its default.
func alwaysPrintSelfPlay(cmd *cobra.Command) {
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		self := cmd.Flags().Lookup("self").Value
		if err := self.Set(self.String()); err != nil {
			return err
		}
		return run(cmd, args)
	}
}

func (a *app) latticeCommand() *cobra.Command {
	l := spatialfamily.NewLattice()
	return a.completeModel(a.experimentCommand(&cobra.Command{
		Use: "run", Short: "Run a game on a lattice or a graph", Args: cmdutil.Arity(0, 0),
		Long: `Run a game on a lattice or a graph. The default is the spatial Prisoner's Dilemma
of Nowak and May: each cell plays its 3 x 3 block, itself included, and then
copies the best cell in it. In any other game, and on a graph, a cell does not
play itself unless --self says so.

--out writes the last lattice (.txt, .rle, .png), the whole run (.gif), the
shares and whatever --measure adds at each step (.csv), or the summary (.json).`,
		Example: `  agon spatial run --size 200 --steps 500 --burn-in 200 --out chaos.gif
  agon spatial run --init kaleidoscope --edges fixed --steps 217 --out carpet.png
  agon spatial run --b 1.4 --neighbors von-neumann --update async --rule fermi --repeats 10
  agon spatial run --game snowdrift --r 0.6 --graph scale-free:nodes=10000 --rule proportional
  agon spatial run --game ipd --agents tit-for-tat,gradual,defector --rounds 50 --out agents.gif`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, l, func([]string) {
		if l.Checkpoint != "" {
			a.WaitOnInterrupt()
		}
	}))
}

func (a *app) fixationCommand() *cobra.Command {
	return a.completeModel(a.experimentCommand(&cobra.Command{
		Use: "fixation", Short: "Estimate how likely one mutant is to take over", Args: cmdutil.Arity(0, 0),
		Long: `Put one mutant at a random cell among residents, and run until it is lost or holds
every cell. The share of trials in which it fixes is given with its 95% interval,
and times the N cells: that is 1 for a neutral mutant, and more if selection favours it.

The model's flags are those of spatial run, but the defaults are async
death-birth updates with no self-play. A random graph is drawn again for
every 10 trials.`,
		Example: `  agon spatial fixation --game donation --b 6 --neighbors von-neumann
  agon spatial fixation --game ipd --agents tit-for-tat,defector --graph ring:nodes=50,degree=2`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, spatialfamily.NewFixation(), func([]string) {}))
}

// completeModel offers the catalogue's names to the flags that take them.
func (a *app) completeModel(cmd *cobra.Command) *cobra.Command {
	cmd.RegisterFlagCompletionFunc("rule", completeNames(func(int) []string { return a.Catalog.Rules.Names() }))
	cmd.RegisterFlagCompletionFunc("game", completeNames(func(int) []string { return append(spatialfamily.SpatialGames(), a.Catalog.Games.Names()...) }))
	return cmd
}

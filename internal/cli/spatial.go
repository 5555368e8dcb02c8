package cli

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/family/spatial/classify"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"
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

// modelCommand is experimentCommand for the flags of a spatial model, to which it offers the catalogue's names.
func (a *app) modelCommand(cmd *cobra.Command, e experiment.Experiment, take func([]string)) *cobra.Command {
	a.experimentCommand(cmd, e, take)
	cmd.Args = cmdutil.Arity(0, 0)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.RegisterFlagCompletionFunc("rule", completeNames(func(int) []string { return a.Catalog.Rules.Names() }))
	cmd.RegisterFlagCompletionFunc("game", completeNames(func(int) []string { return append(spatialfamily.SpatialGames(), a.Catalog.Games.Names()...) }))
	return cmd
}

func (a *app) latticeCommand() *cobra.Command {
	l := spatialfamily.NewLattice()
	return a.modelCommand(&cobra.Command{
		Use: "run", Short: "Run a game on a lattice or a graph",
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
	}, l, func([]string) {
		if l.Checkpoint != "" {
			a.WaitOnInterrupt()
		}
	})
}

func (a *app) fixationCommand() *cobra.Command {
	return a.modelCommand(&cobra.Command{
		Use: "fixation", Short: "Estimate how likely one mutant is to take over",
		Long: `Put one mutant at a random cell among residents, and run until it is lost or holds
every cell. The share of trials in which it fixes is given with its 95% interval,
and times the N cells: that is 1 for a neutral mutant, and more if selection favours it.

The model's flags are those of spatial run, but the defaults are async
death-birth updates with no self-play. A random graph is drawn again for
every 10 trials.`,
		Example: `  agon spatial fixation --game donation --b 6 --neighbors von-neumann
  agon spatial fixation --game ipd --agents tit-for-tat,defector --graph ring:nodes=50,degree=2`,
	}, spatialfamily.NewFixation(), func([]string) {})
}

func (a *app) explainCommand() *cobra.Command {
	return a.modelCommand(&cobra.Command{
		Use: "explain", Short: "Say why a cell chose as it did",
		Long: `Show a cell's block with each strategy and exact payoff, whom the cell copies, and
whether a tie decides it. It covers the best rule with sync updates on a lattice.
With the same flags and seed, the lattice is that of spatial run after --steps.`,
		Example: `  agon spatial explain --init tumbler --b 3/2 --cell 3,2
  agon spatial explain --init tumbler --b 3/2 --steps 1 --table
  agon spatial explain --game rock-paper-scissors --seed 7 --steps 20 --cell 10,10`,
	}, spatialfamily.NewExplanation(), func([]string) {})
}

func (a *app) classifyCommand() *cobra.Command {
	c := classify.NewClassification()
	cmd := a.experimentCommand(&cobra.Command{
		Use: "classify PATTERN", Short: "Say whether a pattern dies, stands still, oscillates, walks or grows", Args: cmdutil.Arity(0, 1),
		Long: `Follow a pattern on an unbounded plane, and say what becomes of it and for which
exact interval of b. Growth is only observed; every other fate is proved.

The background is defectors if the pattern says so, or has a frame of defectors
around cooperators. Otherwise it is cooperators.`,
		Example: `  agon spatial classify glider
  agon spatial classify tumbler --b 3/2 --all
  agon spatial classify mine.rle --background defectors`,
		ValidArgsFunction: completeNames(func(int) []string { return a.Catalog.Patterns.Names() }),
	}, c, func([]string) {})
	cmd.Flags().String("seed", "", "has no effect, and lets a script give every command the same flags")
	cmd.Flags().MarkHidden("seed")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 && cmd.Flags().Changed("init") {
			return setting.Errorf("init", "the pattern is already given as %s; keep one of the two", input.Quote(args[0]))
		} else if len(args) > 0 {
			c.Pattern = args[0]
		}
		return nil
	}
	return cmd
}

func (a *app) searchCommand() *cobra.Command {
	s := classify.NewSearch()
	cmd := a.experimentCommand(&cobra.Command{
		Use: "search", Short: "Find the walkers and oscillators that arise from small starts", Args: cmdutil.Arity(0, 0),
		Long: `Run every start that fits in a small square, both of defectors among cooperators
and the reverse, and list the walkers and oscillators that they leave. Each is
tried alone, and listed once for all its phases and mirror images.

--out DIR saves each as a pattern file, with the command that shows it.`,
		Example: `  agon spatial search --b 1.85 --out finds
  agon spatial search --b 3/2 --box 6 --starts 1e6 --background cooperators`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, s, func([]string) {})
	s.Command = func(words []string) string { return setting.CommandLine(cmd.Parent().CommandPath()+" run", nil, words) }
	out := cmd.Flags().Lookup("out")
	out.Usage = "save each find in a folder, or also write the list to a file that ends in .csv, .json or .txt; the `PATH` may be repeated"
	cmd.PreRunE = func(*cobra.Command, []string) error {
		paths := out.Value.(pflag.SliceValue)
		for _, path := range paths.GetSlice() {
			if !namesFolder(path) {
				continue
			}
			if s.Folder != "" {
				return setting.Errorf("out", "%s and %s are both folders; keep one", input.Quote(s.Folder), input.Quote(path))
			}
			s.Folder = path
		}
		return paths.Replace(slices.DeleteFunc(paths.GetSlice(), namesFolder))
	}
	return cmd
}

// namesFolder reports whether a path is a folder, or is new and has no extension with a letter in it.
func namesFolder(path string) bool {
	if info, err := os.Stat(path); err == nil {
		return info.IsDir()
	}
	return path != "" && !strings.ContainsFunc(cmdutil.Extension(path), unicode.IsLetter)
}

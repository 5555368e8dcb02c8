package cli

import (
	"os"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/setting"

	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/family/spatial/classify"
)

func (a *app) explainCommand() *cobra.Command {
	return a.completeModel(a.experimentCommand(&cobra.Command{
		Use: "explain", Short: "Say why a cell chose as it did", Args: cmdutil.Arity(0, 0),
		Long: `Show a cell's block with each strategy and exact payoff, whom the cell copies, and
whether a tie decides it. It covers the best rule with sync updates on a lattice.
With the same flags and seed, the lattice is that of spatial run after --steps.`,
		Example: `  agon spatial explain --init tumbler --b 3/2 --cell 3,2
  agon spatial explain --init tumbler --b 3/2 --steps 1 --table
  agon spatial explain --game rock-paper-scissors --seed 7 --steps 20 --cell 10,10`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}, spatialfamily.NewExplanation(), func([]string) {}))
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
		paths := out.Value.(interface {
			GetSlice() []string
			Replace([]string) error
		})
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

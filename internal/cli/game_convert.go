package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

const nfgFormat = "nfg"

// A conversion is what `game convert` was asked to write.
type conversion struct {
	format, variant string
	paths           []string
}

func (a *app) gameConvertCommand() *cobra.Command {
	c := &conversion{variant: "payoffs"}
	cmd := &cobra.Command{
		Use: "convert GAME", Short: "Write a game as a YAML file or in Gambit's .nfg format", Args: cmdutil.Arity(1, 1),
		Long: "Write a game as a YAML file or in Gambit's .nfg format.\n\n" +
			"A .nfg file has no types, so a game with types becomes its strategic form,\nin which a player picks an action for each of its types at once.",
		Example:           "  agon game convert bos --out bos.nfg\n  agon game convert from-gambit.nfg --out mine.yaml\n  agon game convert ipd --variant outcomes",
		ValidArgsFunction: a.completeGames(),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.convert(cmd.Context(), args[0], *c) },
	}
	cmd.Flags().StringArrayVar(&c.paths, "out", nil, "write a `FILE` that ends in .nfg, .yaml or .yml, in place of standard output; may be repeated")
	cmdutil.AddFlags(cmd,
		setting.Choice(&c.format, "format", []string{nfgFormat, report.YAML}, "the form of standard output (default: yaml from a .nfg file, else nfg)"),
		setting.Choice(&c.variant, "variant", []string{"payoffs", "outcomes"}, "how a .nfg file gives its cells"))
	return cmd
}

func (a *app) convert(ctx context.Context, spec string, c conversion) error {
	g, err := experiment.FindGame(a.Catalog, spec)
	if err != nil {
		return err
	}
	if c.format == "" && len(c.paths) == 0 {
		c.format = nfgFormat
		if cmdutil.Extension(spec) == ".nfg" {
			c.format = report.YAML
		}
	}
	var printed []byte
	if c.format != "" {
		if printed, err = c.encode(g, c.format); err != nil {
			return err
		}
	}
	wroteNFG := c.format == nfgFormat
	err = a.WriteFiles(ctx, c.paths, func(f *fsutil.File) error {
		format := map[string]string{".nfg": nfgFormat, ".yaml": report.YAML, ".yml": report.YAML}[cmdutil.Extension(f.Path)]
		if format == "" {
			return setting.Errorf("out", "cannot write %s; end its name in .nfg, .yaml or .yml", input.Quote(f.Path))
		}
		wroteNFG = wroteNFG || format == nfgFormat
		text, err := c.encode(g, format)
		f.Remember()
		f.Write(text) // Commit reports any failure
		return cmp.Or(err, a.Guard.CheckRemake(f.Path, text))
	})
	if err != nil {
		return err
	}
	if wroteNFG {
		a.Warn(g.NFGChanges()...)
	}
	if wroteNFG && len(g.Player(game.Row).Types)+len(g.Player(game.Column).Types) > 0 {
		a.Note("A .nfg file has no types, so this is the strategic form: each strategy is an action for every type.")
	}
	_, err = a.Stdout.Write(printed)
	return err
}

func (c conversion) encode(g *game.Game, format string) (text []byte, err error) {
	switch {
	case format == report.YAML:
		text = g.YAML()
	case c.variant == "outcomes":
		text, err = g.NFG(game.NFGOutcomes)
	default:
		text, err = g.NFG(game.NFGPayoffs)
	}
	if err != nil {
		return nil, input.Errorf("a .nfg file has no types, and %v; keep this game as YAML", err)
	}
	// A game within the limits of one format may be past those of the other.
	if _, err := game.Parse("the result", text); err != nil {
		return nil, input.Errorf("agon could not read this game back as %s, so it wrote nothing: %v", format, err)
	}
	return text, nil
}

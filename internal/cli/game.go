package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/game"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/solve"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func (a *app) gameCommand() *cobra.Command {
	return cmdutil.Group("game", "Show, solve or convert a two-player game", a.gameShowCommand(), a.gameSolveCommand(), a.gameConvertCommand())
}

func (a *app) completeGames() cobra.CompletionFunc {
	return completeNames(func(int) []string { return a.Catalog.Games.Names() })
}

func (a *app) gameSolveCommand() *cobra.Command {
	e := new(solve.Solving)
	return a.experimentCommand(&cobra.Command{
		Use: "solve GAME", Short: "List a game's equilibria, in exact fractions", Args: cmdutil.Arity(1, 1),
		Long: "List all extreme Nash equilibria of a game, or Bayes-Nash equilibria if it has types, in exact fractions.\n\n" +
			"It also shows dominated actions, minimax values, Pareto-optimal outcomes, the correlated equilibrium\n" +
			"with the highest total payoff and, in a symmetric game, which equilibria are evolutionarily stable.",
		Example:           "  agon game solve bos-moods\n  agon game solve from-gambit.nfg --format json",
		ValidArgsFunction: a.completeGames(),
	}, e, func(args []string) { e.Game = args[0] })
}

func (a *app) gameShowCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "show GAME", Short: "Show a game's actions, types and payoffs", Args: cmdutil.Arity(1, 1),
		Example:           "  agon game show bos-moods\n  agon game show ipd --out my-game.yaml",
		ValidArgsFunction: a.completeGames(),
	}
	return a.reportCommand(cmd, a.NewOutput().WithYAML(), func(_ context.Context, args []string) (report.Report, error) {
		g, err := experiment.FindGame(a.Catalog, args[0])
		if err != nil {
			return nil, err
		}
		return gameReport{g, [2]game.Player{g.Player(game.Row), g.Player(game.Column)}}, nil
	})
}

// A gameReport shows a game's actions, types and payoffs.
type gameReport struct {
	*game.Game
	players [2]game.Player
}

func (r gameReport) playerName(role game.Role) string {
	if name := r.players[role].Name; name != "" {
		return fmt.Sprintf("%s (%v)", name, role)
	}
	return role.String()
}

func (r gameReport) Text() []report.Table {
	lines := []string{strings.TrimSuffix(r.Name()+": "+r.Description(), ": ")}
	if r.Symmetric() {
		lines = append(lines, "It is symmetric, so both agents are shown it from the row's side.")
	}
	blocks := []report.Table{report.Paragraph(lines...)}
	cells := r.NumActions(game.Row) * r.NumActions(game.Column)
	for first := 0; first < r.NumOutcomes(); first += cells {
		blocks = append(blocks, r.matrix(r.Outcome(first)))
	}
	return blocks
}

// matrix shows the payoffs for an outcome's types.
func (r gameReport) matrix(o game.Outcome) report.Table {
	var conditions []string
	for role, p := range r.players {
		if len(p.Types) > 0 {
			t := p.Types[o.Types[role]]
			conditions = append(conditions, fmt.Sprintf("%s is %s, with probability %s", r.playerName(game.Role(role)), t.Name, t.Probability.RatString()))
		}
	}
	t := report.Table{Columns: slices.Concat(report.Words(r.playerName(game.Row)+` \ `+r.playerName(game.Column)), report.Numbers(r.players[game.Column].Actions...))}
	if conditions != nil {
		t.Title = "When " + strings.Join(conditions, ", and ") + ":"
	}
	t.Rows = func(yield func([]string) bool) {
		for i, action := range r.players[game.Row].Actions {
			row := []string{action}
			for j := range r.NumActions(game.Column) {
				o.Actions = [2]int{i, j}
				row = append(row, num.String(r.Payoff(game.Row, o))+", "+num.String(r.Payoff(game.Column, o)))
			}
			if !yield(row) {
				return
			}
		}
	}
	return t
}

// An outcome is one cell of the payoff matrix, in words. Its pairs are by role.
type outcome struct {
	Types   [2]*string     `json:"types"`
	Actions [2]string      `json:"actions"`
	Payoffs [2]json.Number `json:"payoffs"`
}

func (r gameReport) outcome(index int) (c outcome) {
	o := r.Outcome(index)
	for role, p := range r.players {
		c.Actions[role] = p.Actions[o.Actions[role]]
		c.Payoffs[role] = report.Number(r.Payoff(game.Role(role), o))
		if len(p.Types) > 0 {
			c.Types[role] = &p.Types[o.Types[role]].Name
		}
	}
	return c
}

func (r gameReport) JSON() report.Object {
	type ownType struct {
		Name        string      `json:"name"`
		Probability json.Number `json:"probability"`
	}
	type player struct {
		Name    string    `json:"name"`
		Actions []string  `json:"actions"`
		Types   []ownType `json:"types"`
	}
	o := report.Object{}.With("name", r.Name()).With("description", r.Description()).With("symmetric", r.Symmetric())
	for role, p := range r.players {
		shown := player{p.Name, p.Actions, []ownType{}}
		for _, t := range p.Types {
			shown.Types = append(shown.Types, ownType{t.Name, report.Number(t.Probability)})
		}
		o = o.With(game.Role(role).String(), shown)
	}
	return o.With("outcomes", report.ListOf(r.NumOutcomes(), r.outcome))
}

func (r gameReport) CSV() report.Table {
	return report.Table{
		Columns: slices.Concat(report.Words("row_type", "column_type", "row_action", "column_action"), report.Numbers("row_payoff", "column_payoff")),
		Rows: func(yield func([]string) bool) {
			for i := range r.NumOutcomes() {
				c := r.outcome(i)
				if !yield([]string{report.OrEmpty(c.Types[0]), report.OrEmpty(c.Types[1]), c.Actions[0], c.Actions[1], string(c.Payoffs[0]), string(c.Payoffs[1])}) {
					return
				}
			}
		},
	}
}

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

package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/fsm/axelrod"
	"github.com/agon/agon/internal/fsm/diagram"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func (a *app) machineCommand() *cobra.Command {
	return cmdutil.Group("machine", "Show, minimize, draw or import a finite-state machine",
		a.machineShowCommand(), a.machineMinimizeCommand(), a.machineDrawCommand(), a.machineImportCommand())
}

// addMachineArgument gives a command its one argument, a machine, and the flag for that machine's game.
func (a *app) addMachineArgument(cmd *cobra.Command, gameSpec *string) {
	cmd.Args = cmdutil.Arity(1, 1)
	cmd.ValidArgsFunction = completeNames(func(int) []string { return a.Catalog.Agents.Names() })
	cmdutil.AddFlags(cmd, setting.Text(gameSpec, "game", "GAME", "the game to play (default: the file's own, else the first in the catalogue that fits)"))
}

func (a *app) machineRuntime() experiment.Runtime { return a.runtime(0, &progress{w: a.Stderr}) }

func (a *app) machineShowCommand() *cobra.Command {
	var gameSpec string
	cmd := &cobra.Command{
		Use: "show MACHINE", Short: "Check a machine, and show it as a table",
		Long:    "Check a machine file or a built-in machine, and show it as a table, in which a\nstate's first outcome that matches applies. As YAML it is the machine's own file,\nto read or to start from.",
		Example: "  agon machine show punitive\n  agon machine show reluctant --out mine.yaml",
	}
	a.addMachineArgument(cmd, &gameSpec)
	return a.reportCommand(cmd, a.NewOutput().WithYAML(), func(ctx context.Context, args []string) (report.Report, error) {
		c, err := machines.CompileMachine(ctx, a.machineRuntime(), args[0], gameSpec)
		if err != nil {
			return nil, err
		}
		a.protectGameOf(c.Machine, args[0])
		return machineReport{c}, nil
	})
}

// describeSide names the game that a table plays, and its role if that matters.
func describeSide(t *fsm.Table) string {
	if g := t.Side.Game(); !g.Symmetric() {
		return fmt.Sprintf("%s as %v", g.Name(), t.Side.Role())
	}
	return t.Side.Game().Name()
}

// A machineReport shows a machine as a table of transitions.
type machineReport struct{ *machines.CompiledMachine }

func (r machineReport) YAML() []byte { return r.Machine.Source() }

// A transition is one rule of one state of one role's machine.
type transition struct {
	Role    string `json:"role"`
	State   string `json:"state"`
	Start   bool   `json:"start"`
	Play    string `json:"play"`
	Outcome string `json:"outcome"`
	Next    string `json:"next"`
}

// transitions lists the rules of some tables, state by state.
func transitions(tables ...*fsm.Table) iter.Seq[transition] {
	return func(yield func(transition) bool) {
		for _, t := range tables {
			names := fsm.Names(t.Side)
			for state, name := range t.States {
				play := strings.Join(t.DescribeChoices(state), "; ")
				rules := t.Rules(state)
				for i, rule := range rules {
					if !yield(transition{t.Side.Role().String(), name, state == t.Start, play, fsm.Condition(names, rules, i), t.States[rule.To]}) {
						return
					}
				}
			}
		}
	}
}

func (r machineReport) Text() []report.Table {
	blocks := []report.Table{report.Paragraph(strings.TrimSuffix(r.Machine.Name()+": "+r.Machine.Description(), ": "))}
	for _, t := range r.Tables {
		blocks = append(blocks, report.Table{
			Title:   fmt.Sprintf("In %s: %s, starting in %s", describeSide(t), report.Count(len(t.States), "state"), t.States[t.Start]),
			Columns: report.Words("state", "plays", "outcome", "next"),
			Rows: func(yield func([]string) bool) {
				last := ""
				transitions(t)(func(x transition) bool {
					if x.State == last {
						return yield([]string{"", "", x.Outcome, x.Next})
					}
					last = x.State
					return yield([]string{x.State, x.Play, x.Outcome, x.Next})
				})
			},
		})
	}
	return blocks
}

func (r machineReport) JSON() report.Object {
	return report.Object{}.With("name", r.Machine.Name()).With("description", r.Machine.Description()).With("game", r.Game.Name()).
		With("transitions", report.List(func(yield func(any) bool) {
			transitions(r.Tables...)(func(x transition) bool { return yield(x) })
		}))
}

func (r machineReport) CSV() report.Table {
	return report.Table{
		Columns: report.Words("role", "state", "start", "play", "outcome", "next"),
		Rows: func(yield func([]string) bool) {
			transitions(r.Tables...)(func(x transition) bool {
				return yield([]string{x.Role, x.State, fmt.Sprint(x.Start), x.Play, x.Outcome, x.Next})
			})
		},
	}
}

func (a *app) machineMinimizeCommand() *cobra.Command {
	gameSpec := ""
	cmd := &cobra.Command{
		Use: "minimize MACHINE", Aliases: []string{"minimise"}, Short: "Write the smallest machine that plays the same",
		Long:    "Write the machine with the fewest states that plays the same after every history,\nincluding those that only noise can cause.",
		Example: "  agon machine minimize punitive-moods\n  agon machine minimize mine.yaml --out small.yaml",
	}
	a.addMachineArgument(cmd, &gameSpec)
	a.addMachineOutput(cmd, func(spec string) (*machines.RewrittenMachine, error) {
		return machines.MinimizeMachine(cmd.Context(), a.machineRuntime(), spec, gameSpec)
	})
	return cmd
}

func (a *app) machineImportCommand() *cobra.Command {
	gameSpec, overrides := "ipd", axelrod.Overrides{}
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Convert a machine from the Axelrod library", Args: cmdutil.Arity(1, 1),
		Long: "Convert a machine from the Axelrod library for Python to a machine file. FILE holds\n" +
			"its tuples of (state, opponent's last move, next state, my move), alone or in the\nclass or the call that defines it. The code is never run.",
		Example: "  agon machine import fortress.py --out fortress.yaml\n  agon machine import tuples.txt --initial-state 0 --initial-action D",
	}
	cmdutil.AddFlags(cmd,
		setting.Text(&gameSpec, "game", "GAME", "the game to play, whose first action stands for C and second for D"),
		overrideSetting(&overrides.InitialState, "initial-state", "N", "the state to start in (default: the file's, else 1)", axelrod.ParseState),
		overrideSetting(&overrides.InitialAction, "initial-action", "C|D", "the first move (default: the file's, else C)", axelrod.ParseMove))
	a.addMachineOutput(cmd, func(path string) (*machines.RewrittenMachine, error) {
		return machines.ImportMachine(cmd.Context(), a.machineRuntime(), path, gameSpec, overrides)
	})
	return cmd
}

// overrideSetting is a setting that stays nil unless it is given.
func overrideSetting[T any](v **T, name, kind, help string, parse func(string) (T, error)) *setting.Setting {
	return setting.New(v, name, kind, help, func(text string) (*T, error) {
		value, err := parse(text)
		return &value, err
	}, func(value *T) string {
		if value == nil {
			return ""
		}
		return fmt.Sprint(*value)
	})
}

// addMachineOutput makes a command print or save the machine that it makes from its argument.
func (a *app) addMachineOutput(cmd *cobra.Command, rewrite func(arg string) (*machines.RewrittenMachine, error)) {
	out := a.NewOutput().WithRemadeYAML()
	out.Format = report.YAML
	out.AddFlags(cmd)
	cmd.Flag("out").Usage = "write a `FILE` that ends in .yaml, .yml, .json, .csv or .txt instead; may be repeated"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := rewrite(args[0])
		if err != nil {
			return err
		}
		a.protectGameOf(r.Machine, args[0])
		stdout := a.Stdout
		if savedOnly(cmd) {
			stdout = io.Discard
		}
		if err := out.Show(cmd.Context(), stdout, rewrittenReport{machineReport{r.CompiledMachine}, r.Before}); err != nil {
			return err
		}
		for i, t := range r.Tables {
			fmt.Fprintf(a.Stderr, "In %s: %s before, %d now\n", describeSide(t), report.Count(r.Before[i], "state"), len(t.States))
		}
		return nil
	}
}

// savedOnly is for a result that is itself a file: once --out has saved it, it
// is printed only if --format asks for that too.
func savedOnly(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("out") && !cmd.Flags().Changed("format")
}

// A rewrittenReport is a new machine, with the number of states that each role had before.
type rewrittenReport struct {
	machineReport
	before []int
}

func (r rewrittenReport) JSON() report.Object {
	type size struct {
		Role   string `json:"role"`
		Before int    `json:"before"`
		After  int    `json:"after"`
	}
	return r.machineReport.JSON().With("states", report.ListOf(len(r.Tables), func(i int) size {
		return size{r.Tables[i].Side.Role().String(), r.before[i], len(r.Tables[i].States)}
	})).With("file", string(r.YAML()))
}

func (a *app) machineDrawCommand() *cobra.Command {
	gameSpec, format := "", "svg"
	var paths []string
	cmd := &cobra.Command{
		Use: "draw MACHINE", Short: "Draw a machine as SVG, or as DOT for Graphviz",
		Long:    "Draw a machine, once for each role that it plays. SVG needs no other program, and\nopens in a browser. DOT is for Graphviz, and JSON lists the states and arrows.",
		Example: "  agon machine draw punitive --out punitive.svg\n  agon machine draw mine.yaml --format dot | dot -Tpdf > mine.pdf",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := machines.CompileMachine(cmd.Context(), a.machineRuntime(), args[0], gameSpec)
			if err != nil {
				return err
			}
			a.protectGameOf(c.Machine, args[0])
			var graphs []*diagram.Graph
			for _, t := range c.Tables {
				graphs = append(graphs, diagram.New(c.Machine.Name()+" in "+describeSide(t), t))
			}
			err = a.WriteFiles(cmd.Context(), paths, func(f *fsutil.File) error {
				picture, err := renderDiagrams(cmd.Context(), c, graphs, f.Path)
				f.Write(picture) // Commit reports any failure
				return err
			})
			if err != nil || savedOnly(cmd) {
				return err
			}
			picture, err := renderDiagrams(cmd.Context(), c, graphs, "."+format)
			if err == nil {
				_, err = a.Stdout.Write(picture)
			}
			return err
		},
	}
	a.addMachineArgument(cmd, &gameSpec)
	cmdutil.AddFlags(cmd, setting.Choice(&format, "format", []string{"svg", "dot", report.JSON}, "the form of standard output"))
	cmd.Flags().StringArrayVar(&paths, "out", nil, "write a `FILE` that ends in "+drawingExtensions+" instead; may be repeated")
	return cmd
}

const drawingExtensions = ".svg, .dot, .gv or .json"

// renderDiagrams returns the contents for a file of this name. There is a graph for each role that the machine plays.
func renderDiagrams(ctx context.Context, c *machines.CompiledMachine, graphs []*diagram.Graph, path string) ([]byte, error) {
	switch cmdutil.Extension(path) {
	case ".svg":
		return diagram.SVG(graphs...)
	case ".dot", ".gv":
		return diagram.DOT(graphs...), nil
	case ".json":
		fields := report.Object{}.With("name", c.Machine.Name()).With("game", c.Game.Name()).
			With("diagrams", report.ListOf(len(graphs), func(i int) *diagram.Graph { return graphs[i] }))
		var b bytes.Buffer
		err := report.Write(ctx, &b, cmdutil.StaticReport{Fields: fields}, report.JSON)
		return b.Bytes(), err
	}
	return nil, setting.Errorf("out", "cannot write %s; end its name in %s", input.Quote(path), drawingExtensions)
}

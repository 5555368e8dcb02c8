package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/fsm"
	"github.com/agon/agon/internal/proc"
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

func (a *app) machineRuntime() experiment.Runtime {
	return experiment.Runtime{Catalog: a.Catalog, System: proc.System{}, Monitor: &progress{w: a.Stderr}}
}

func (a *app) machineShowCommand() *cobra.Command {
	var gameSpec string
	out := a.NewOutput().WithYAML()
	cmd := &cobra.Command{
		Use: "show MACHINE", Short: "Check a machine, and show it as a table",
		Long:    "Check a machine file or a built-in machine, and show it as a table, in which a\nstate's first outcome that matches applies. As YAML it is the machine's own file,\nto read or to start from.",
		Example: "  agon machine show punitive\n  agon machine show reluctant --out mine.yaml",
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := machines.CompileMachine(cmd.Context(), a.machineRuntime(), args[0], gameSpec)
			if err != nil {
				return err
			}
			a.protectGameOf(c.Machine, args[0])
			return out.Show(cmd.Context(), a.Stdout, machineReport{c})
		},
	}
	a.addMachineArgument(cmd, &gameSpec)
	out.AddFlags(cmd)
	return cmd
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

func transitions(t *fsm.Table, yield func(transition) bool) bool {
	names := fsm.Names(t.Side)
	for state, name := range t.States {
		play := strings.Join(t.DescribeChoices(state), "; ")
		rules := t.Rules(state)
		for i, rule := range rules {
			if !yield(transition{t.Side.Role().String(), name, state == t.Start, play, fsm.Condition(names, rules, i), t.States[rule.To]}) {
				return false
			}
		}
	}
	return true
}

func (r machineReport) transitions(yield func(transition) bool) {
	for _, t := range r.Tables {
		if !transitions(t, yield) {
			return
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
				transitions(t, func(x transition) bool {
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
			r.transitions(func(x transition) bool { return yield(x) })
		}))
}

func (r machineReport) CSV() report.Table {
	return report.Table{
		Columns: report.Words("role", "state", "start", "play", "outcome", "next"),
		Rows: func(yield func([]string) bool) {
			r.transitions(func(x transition) bool {
				return yield([]string{x.Role, x.State, fmt.Sprint(x.Start), x.Play, x.Outcome, x.Next})
			})
		},
	}
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/automaton"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

func (a *app) machineCommand() *cobra.Command {
	return group("machine", "Look at a finite-state machine", a.machineShowCommand())
}

func (a *app) machineShowCommand() *cobra.Command {
	out, gameSpec := newOutput().withYAML(), ""
	cmd := &cobra.Command{
		Use: "show MACHINE", Short: "Check a machine, and show it as a table", Args: arity(1, 1),
		Long:              "Check a machine file or a built-in machine, and show it as a table. As YAML it is\nthe machine's own file, to read or to start from.",
		Example:           "  agon machine show punitive\n  agon machine show reluctant --out mine.yaml",
		ValidArgsFunction: completeNames(func(int) []string { return a.catalog.Agents.Names() }),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.compileMachine(cmd.Context(), args[0], gameSpec)
			if err != nil {
				return err
			}
			return out.show(cmd.Context(), a.stdout, r)
		},
	}
	addFlags(cmd, setting.Text(&gameSpec, "game", "GAME", "the game to play (default: the file's own, else the first in the catalogue that fits)"))
	out.addFlags(cmd)
	return cmd
}

func (a *app) compileMachine(ctx context.Context, spec, gameSpec string) (machineReport, error) {
	c, err := experiment.CompileMachine(ctx, experiment.Runtime{Catalog: a.catalog, Monitor: &progress{w: a.stderr}}, spec, gameSpec)
	return machineReport{c}, err
}

type machineReport struct{ *experiment.CompiledMachine }

func (r machineReport) YAML() []byte { return r.Machine.Source() }

// outcomes words each of a table's observations.
func outcomes(t *automaton.Table) []string {
	names, words := automaton.Names(t.Side), make([]string, t.Sight.Width())
	for i := range words {
		words[i] = cmp.Or(t.Sight.Describe(names, i), "any")
	}
	return words
}

// A transition is one state and outcome of one role's machine.
type transition struct {
	Role    string `json:"role"`
	State   string `json:"state"`
	Start   bool   `json:"start"`
	Play    string `json:"play"`
	Outcome string `json:"outcome"`
	Next    string `json:"next"`
}

func transitions(t *automaton.Table, yield func(transition) bool) bool {
	words := outcomes(t)
	for state, name := range t.States {
		play := strings.Join(t.DescribeChoices(state), "; ")
		for i, outcome := range words {
			if !yield(transition{t.Side.Role().String(), name, state == t.Start, play, outcome, t.States[t.Next[state*len(words)+i]]}) {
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
		title := fmt.Sprintf("In %s as %v", r.Game.Name(), t.Side.Role())
		if r.Game.Symmetric() {
			title = "In " + r.Game.Name()
		}
		blocks = append(blocks, report.Table{
			Title:   fmt.Sprintf("%s: %s, starting in %s", title, report.Count(len(t.States), "state"), t.States[t.Start]),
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

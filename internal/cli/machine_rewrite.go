package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/family/repeated/machines"
	"github.com/agon/agon/internal/fsm/axelrod"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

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

// Package cli is the command line: a thin front end over package experiment.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/input"
)

// The exit codes.
const (
	done        = 0
	failed      = 1
	badInput    = 2
	interrupted = 130
)

// An app is one invocation.
type app struct {
	catalog        *catalog.Catalog
	stdin          io.Reader
	stdout, stderr io.Writer
}

// Run runs one command line, without the program's name, and returns its exit code.
func Run(ctx context.Context, c *catalog.Catalog, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{c, stdin, stdout, stderr}
	root := group("agon", "A game-theory laboratory and tournament platform",
		a.demoCommand(), a.listCommand(),
		group("game", "Look at a two-player game", a.gameShowCommand()),
		group("machine", "Look at a finite-state machine", a.machineShowCommand()),
		group("repeated", "Play a two-player game many times", a.matchCommand(), a.roundRobinCommand()),
		group("spatial", "Let cells on a lattice imitate their best neighbour", a.latticeCommand()),
		group("gather", "Let players on a torus meet and pool what they know", a.gatheringCommand(), a.teamsCommand()),
		group("agent", "Write an agent in Java, Python or Go", a.newAgentCommand(), a.checkCommand()), a.doctorCommand(),
	)
	root.Long = root.Short + ".\n\nStart with `agon demo`, or see what there is to play with `agon list`."
	root.Version, root.SilenceErrors, root.SilenceUsage = version(), true, true
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.SetFlagErrorFunc(flagError)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return done
	case ctx.Err() != nil:
		fmt.Fprintln(stderr, "agon: interrupted")
		return interrupted
	}
	fmt.Fprintln(stderr, "agon:", input.Lines(err.Error()))
	if input.IsBad(err) {
		return badInput
	}
	return failed
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.ArbitraryArgs, DisableFlagsInUseLine: true,
		// The flags of a mistyped command must not hide the slip itself.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			var names []string
			for _, c := range cmd.Commands() {
				if c.IsAvailableCommand() {
					names = append(names, c.Name())
				}
			}
			switch {
			case len(args) > 0:
				return input.Errorf("%s", input.Unknown("command", args[0], names))
			case cmd.HasParent():
				return input.Errorf("%s needs a command; use %s", cmd.CommandPath(), input.List(names, "or"))
			}
			return cmd.Help()
		},
	}
	cmd.AddCommand(commands...)
	return cmd
}

func flagError(cmd *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*input.Error](err); ok {
		return bad
	}
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		cmd.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
		typed := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			typed = "-" + short
			if name, _, _ := strings.Cut(short, "="); cmd.Flags().Lookup(name) != nil {
				return input.Errorf("unknown flag %s; write it with two dashes, as --%s", input.Quote(typed), name)
			}
		}
		return input.Errorf("%s", input.Unknown("flag", typed, names))
	}
	return input.Errorf("%v; see %s --help", err, cmd.CommandPath())
}

// arity requires from least to most arguments, or any number from least if most is negative.
func arity(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := strings.TrimSuffix(cmd.UseLine(), " [flags]")
		switch {
		case len(args) < least:
			return input.Errorf("too few arguments; the form is: %s", usage)
		case most >= 0 && len(args) > most:
			return input.Errorf("%s is one argument too many; the form is: %s (quote a value that holds spaces)", input.Quote(args[most]), usage)
		}
		return nil
	}
}

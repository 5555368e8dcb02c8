// Package cli is the command line: a thin front end over package experiment.
// The commands of a class are in classcmd, and what all commands share is in cmdutil.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/cli/classcmd"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep"
)

// The exit codes.
const (
	done        = 0
	failed      = 1
	badInput    = 2
	interrupted = 130
)

// An app makes the commands, for one run of the command line.
type app struct{ *cmdutil.Env }

// runtime returns what an experiment needs to run on this machine. 0 threads means one for each CPU.
func (a *app) runtime(threads int, monitor *progress) experiment.Runtime {
	return experiment.Runtime{Catalog: a.Catalog, System: proc.System{}, Threads: cmdutil.ThreadsOrAll(threads), Monitor: monitor}
}

// reportCommand makes a command write the report that build returns.
func (a *app) reportCommand(cmd *cobra.Command, out *cmdutil.Output, build func(ctx context.Context, args []string) (report.Report, error)) *cobra.Command {
	out.AddFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, err := build(cmd.Context(), args)
		if err != nil {
			return err
		}
		return out.Show(cmd.Context(), a.Stdout, r)
	}
	return cmd
}

// Run runs one command line, without the program's name, and returns its exit code.
func Run(ctx context.Context, c *catalog.Catalog, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{&cmdutil.Env{Catalog: c, Stdin: stdin, Stdout: stdout, Stderr: stderr}}
	root := cmdutil.Group("agon", "A game-theory laboratory and tournament platform",
		a.demoCommand(), a.listCommand(),
		a.gameCommand(), a.machineCommand(), a.repeatedCommand(),
		a.spatialCommand(), a.gatherCommand(),
		a.serveCommand(), a.runCommand(), a.resultsCommand(), a.mergeCommand(), a.workerCommand(),
		cmdutil.Group("agent", "Write an agent in Java, Python or Go", a.newAgentCommand(), a.checkCommand()), a.doctorCommand(),
		a.versionCommand(),
	)
	root.AddCommand(classcmd.Commands(a.Env)...)
	a.guardOutputs(root)
	root.Long = root.Short + ".\n\nStart with `agon demo`, or see what there is to play with `agon list`."
	root.Version = sweep.Version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetArgs(append([]string{}, args...)) // nil would mean os.Args
	root.SetOut(stdout)
	if slices.ContainsFunc(args, protocol.IsParent) {
		root.SetOut(stderr)
	}
	root.SetErr(stderr)
	refuseUnknownTopics(root) // after SetOut, since the completion command keeps its writer
	root.SetFlagErrorFunc(flagError)
	root.FParseErrWhitelist.UnknownFlags = slices.ContainsFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
	err := checkSwitches(root, args)
	if err == nil {
		err = a.execute(ctx, root)
	}
	switch {
	case err == nil:
		return done
	case errors.Is(err, syscall.EPIPE): // whoever was reading has seen enough
		return failed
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

// execute gives up on a command that is slow to heed an interruption, such as
// one that is stuck in a library or in an agent's own code.
func (a *app) execute(ctx context.Context, root *cobra.Command) error {
	if _, err := sandbox.MaxLevel(); err != nil {
		fmt.Fprintln(a.Stderr, "warning:", err)
	}
	result := make(chan error, 1)
	go func() { result <- root.ExecuteContext(ctx) }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-result:
		return err
	case <-time.After(a.GracePeriod()):
		return ctx.Err()
	}
}

// checkSwitches catches "--trace false", which would turn the switch on and pass false as an argument.
func checkSwitches(root *cobra.Command, args []string) error {
	cmd, _, _ := root.Find(args)
	for i, arg := range args[:max(0, len(args)-1)] {
		name, isFlag := strings.CutPrefix(arg, "--")
		if f, value := cmd.Flags().Lookup(name), input.Fold(args[i+1]); isFlag && f != nil && f.NoOptDefVal != "" && (value == "true" || value == "false") {
			return input.Errorf("write %s=%s, with no space", arg, value)
		}
	}
	return nil
}

// refuseUnknownTopics makes "agon help nonsense" and "agon completion nonsense"
// bad input, where cobra would show some help and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	check := func(topic *cobra.Command, rest []string) error {
		if len(rest) > 0 && topic.HasSubCommands() {
			return input.Errorf("%s", input.Unknown("command", rest[0], cmdutil.CommandNames(topic)))
		}
		return nil
	}
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"})
	help.Args = func(_ *cobra.Command, args []string) error {
		topic, rest, _ := root.Find(args)
		return check(topic, rest)
	}
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	completion.Args = check
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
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

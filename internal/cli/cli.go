// Package cli is the command line: a thin front end over package experiment.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/proc/sandbox"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/sweep"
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
	// saving is set by a command that has work to store when it is interrupted.
	saving atomic.Bool
	// guard checks every file that the command writes.
	guard fsutil.Guard
	// warned holds the warnings that were printed.
	warned map[string]bool
}

func (a *app) waitOnInterrupt() { a.saving.Store(true) }

// warn prints each warning on standard error, once.
func (a *app) warn(warnings ...string) {
	for _, text := range warnings {
		if !a.warned[text] {
			a.warned[text] = true
			fmt.Fprintln(a.stderr, "warning:", input.Lines(text))
		}
	}
}

// Run runs one command line, without the program's name, and returns its exit code.
func Run(ctx context.Context, c *catalog.Catalog, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{catalog: c, stdin: stdin, stdout: stdout, stderr: stderr, warned: map[string]bool{}}
	root := group("agon", "A game-theory laboratory and tournament platform",
		a.demoCommand(), a.listCommand(),
		a.gameCommand(), a.machineCommand(), a.repeatedCommand(),
		a.spatialCommand(), a.gatherCommand(),
		a.serveCommand(), a.classCommand(), a.submitCommand(), a.joinCommand(),
		a.runCommand(), a.resultsCommand(), a.mergeCommand(), a.workerCommand(),
		group("agent", "Write an agent in Java, Python or Go", a.newAgentCommand(), a.checkCommand()), a.doctorCommand(),
		a.versionCommand(),
	)
	a.guardOutputs(root)
	root.Long = root.Short + ".\n\nStart with `agon demo`, or see what there is to play with `agon list`."
	root.Version, root.SilenceErrors, root.SilenceUsage = sweep.Version(), true, true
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
	if _, err := sandbox.Ceiling(); err != nil {
		fmt.Fprintln(a.stderr, "warning:", err)
	}
	result := make(chan error, 1)
	go func() { result <- root.ExecuteContext(ctx) }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	}
	patience := time.Second
	if a.saving.Load() {
		patience = 25 * time.Second // Slurm and Kubernetes allow 30
	}
	select {
	case err := <-result:
		return err
	case <-time.After(patience):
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

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Args: cobra.ArbitraryArgs, DisableFlagsInUseLine: true,
		// The flags of a mistyped command must not hide the slip itself.
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true},
		RunE: func(cmd *cobra.Command, args []string) error {
			names := commandNames(cmd)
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

func commandNames(group *cobra.Command) (names []string) {
	for _, c := range group.Commands() {
		if c.IsAvailableCommand() {
			names = append(names, c.Name())
		}
	}
	return names
}

// refuseUnknownTopics makes "agon help nonsense" and "agon completion nonsense"
// bad input, where cobra would show some help and succeed.
func refuseUnknownTopics(root *cobra.Command) {
	check := func(topic *cobra.Command, rest []string) error {
		if len(rest) > 0 && topic.HasSubCommands() {
			return input.Errorf("%s", input.Unknown("command", rest[0], commandNames(topic)))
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
	completion.Args, completion.RunE = check, func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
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
			return input.Errorf("%s is one argument too many; the form is: %s (%s)", input.Quote(args[most]), usage, strayAdvice(cmd, args, most))
		}
		return nil
	}
}

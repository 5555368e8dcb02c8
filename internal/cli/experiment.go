package cli

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"
)

// An argumentTaker is an experiment that names a game or entrants.
type argumentTaker interface {
	experiment.Experiment
	SetArguments(experiment.Arguments)
}

// experimentCommand makes a command run an experiment, whose settings become its flags.
// take hands the experiment the command's arguments.
func (a *app) experimentCommand(cmd *cobra.Command, e experiment.Experiment, take func(args []string)) *cobra.Command {
	out := a.NewOutput()
	if exporter, ok := e.(experiment.Exporter); ok {
		out = a.NewOutput(exporter.Exports()...)
	}
	if _, ok := e.(experiment.Author); ok {
		out.WithRemadeYAML()
	}
	var threads int
	settings := e.Settings()
	cmdutil.AddFlags(cmd, settings...)
	cmdutil.AddFlags(cmd, cmdutil.ThreadsSetting(&threads))
	out.AddFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		take(args)
		if printOnly, _ := cmd.Flags().GetBool(printFlag); printOnly {
			f, _ := family.Find(cmd.Parent().Name())
			command, _ := f.Command(cmd.Name())
			_, err := a.Stdout.Write(sweep.Print(command, e, settings))
			return err
		}
		seed := cmd.Flags().Lookup("seed")
		monitor := &progress{w: a.Stderr, command: func() string {
			// Nobody can type the command of a practice game.
			if seed != nil && slices.ContainsFunc(e.Arguments(), protocol.IsParent) {
				return "add --seed " + seed.Value.String()
			}
			return setting.CommandLine(cmd.CommandPath(), e.Arguments(), setting.Flags(settings, (*setting.Setting).String))
		}}
		// A sandboxed run hides its seed, unless the user gave it. An agent could find a short one by search.
		if sandboxed, _ := cmd.Flags().GetBool("sandbox"); sandboxed && seed != nil && !seed.Changed {
			seed.Value.Set(random.SecretSeed().String()) // a seed's own text cannot fail
			monitor.commandLast = true
		}
		defer monitor.finish()
		return a.run(cmd.Context(), e, threads, monitor, out)
	}
	return cmd
}

func (a *app) run(ctx context.Context, e experiment.Experiment, threads int, monitor *progress, out *cmdutil.Output) error {
	defer out.Discard()
	writing := ctx
	if _, ok := e.(experiment.Anytime); ok {
		writing = context.WithoutCancel(ctx)
	}
	exports, formats, err := out.Open(writing)
	if err != nil {
		return err
	}
	if err := out.CheckYAML(nil); err != nil {
		return err
	}
	rt := a.runtime(threads, monitor)
	rt.Exports, rt.Formats = exports, formats
	stdout := a.Stdout
	if slices.ContainsFunc(e.Arguments(), protocol.IsParent) {
		stdout = a.Stderr // since standard output carries the protocol
		rt.Stdio = struct {
			io.Reader
			io.Writer
		}{a.Stdin, a.Stdout}
	}
	r, err := e.Run(ctx, rt)
	monitor.stop()
	if err != nil {
		return err
	}
	if err := out.Write(writing, stdout, r); err != nil {
		return err
	}
	if f, ok := r.(experiment.Failure); ok {
		return f.Failure()
	}
	return ctx.Err()
}

const printFlag = "print-experiment"

// familyGroup holds a family's commands. Those that an experiment file can name can also print one.
func familyGroup(name, short string, commands ...*cobra.Command) *cobra.Command {
	f, _ := family.Find(name)
	for _, cmd := range commands {
		if _, found := f.Command(cmd.Name()); found {
			cmdutil.AddFlags(cmd, setting.Bool(new(bool), printFlag, "print this command as a file for agon run, and play nothing"))
		}
	}
	return cmdutil.Group(name, short, commands...)
}

// completeNames offers names, and files if none of them fits.
func completeNames(names func(position int) []string) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		return slices.DeleteFunc(names(len(args)), func(name string) bool { return !strings.HasPrefix(name, typed) }), cobra.ShellCompDirectiveDefault
	}
}

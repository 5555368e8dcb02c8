package cli

import (
	"context"
	"io"
	"slices"

	"github.com/agon/agon/internal/family"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"
)

// runs makes a command run an experiment, whose settings become its flags.
// take hands the experiment the command's arguments.
func (a *app) runs(cmd *cobra.Command, e experiment.Experiment, take func(args []string)) *cobra.Command {
	out := a.newOutput()
	if exporter, ok := e.(experiment.Exporter); ok {
		out = a.newOutput(exporter.Exports()...)
	}
	if _, ok := e.(experiment.Author); ok {
		out.withRemadeYAML()
	}
	settings, threads := e.Settings(), 0
	addFlags(cmd, settings...)
	addFlags(cmd, threadsSetting(&threads))
	out.addFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		take(args)
		if flag := cmd.Flags().Lookup(printFlag); flag != nil && flag.Value.String() == "true" {
			f, _ := family.Find(cmd.Parent().Name())
			command, _ := f.Command(cmd.Name())
			_, err := a.stdout.Write(sweep.Print(command, e, settings))
			return err
		}
		monitor := &progress{w: a.stderr, command: func() string {
			// Nobody can type the command of a practice game.
			if seed := cmd.Flags().Lookup("seed"); seed != nil && slices.ContainsFunc(e.Arguments(), protocol.IsParent) {
				return "add --seed " + seed.Value.String()
			}
			return setting.CommandLine(cmd.CommandPath(), e.Arguments(), setting.Flags(settings, (*setting.Setting).String))
		}}
		if seed := seedToHide(settings); seed != nil {
			seed.Set(random.SecretSeed().String()) // a seed's own text cannot fail
			monitor.commandLast = true
		}
		defer monitor.finish()
		return a.run(cmd.Context(), e, threadsOrAll(threads), monitor, out)
	}
	return cmd
}

// seedToHide returns the seed of a sandboxed run, unless the user gave it. An agent could find a short one by search.
func seedToHide(settings []*setting.Setting) *setting.Setting {
	sandboxed := slices.ContainsFunc(settings, func(s *setting.Setting) bool { return s.Name == "sandbox" && s.String() == "true" })
	for _, s := range settings {
		if sandboxed && s.Name == "seed" && !s.Given {
			return s
		}
	}
	return nil
}

func (a *app) run(ctx context.Context, e experiment.Experiment, threads int, monitor *progress, out *output) error {
	defer monitor.stop()
	defer out.discard()
	writing := ctx
	if _, ok := e.(experiment.Anytime); ok {
		writing = context.WithoutCancel(ctx)
	}
	exports, formats, err := out.open(writing)
	if err != nil {
		return err
	}
	if err := out.checkYAML(nil); err != nil {
		return err
	}
	rt, stdout := experiment.Runtime{Catalog: a.catalog, Threads: threads, Monitor: monitor, Exports: exports, Formats: formats}, a.stdout
	if slices.ContainsFunc(e.Arguments(), protocol.IsParent) {
		rt.Stdio, stdout = struct {
			io.Reader
			io.Writer
		}{a.stdin, a.stdout}, a.stderr
	}
	r, err := e.Run(ctx, rt)
	if err != nil {
		return err
	}
	if err := out.write(writing, stdout, r); err != nil {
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
			addFlags(cmd, setting.Bool(new(bool), printFlag, "print this command as a file for agon run, and play nothing"))
		}
	}
	return group(name, short, commands...)
}

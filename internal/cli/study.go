package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"
)

// A studyRun is one agon run.
type studyRun struct {
	*app
	database string
	shard    sweep.Shard
	seed     string
	dryRun   bool
	redo     bool
	sandbox  bool
	threads  int
	bench    sweep.ExecutorOptions
	sharing  sharing
	out      *output
}

func (a *app) runCommand() *cobra.Command {
	r := &studyRun{app: a, out: a.resultsOutput(), bench: sweep.ExecutorOptions{CheckpointEvery: time.Minute}}
	cmd := &cobra.Command{
		Use: "run FILE.yaml", Short: "Run an experiment file, or carry on with it", Args: arity(1, 1),
		Long: `Run an experiment file: settings, sweeps and repeats of any family. Every job
goes into a database, and the same command carries on where the last one stopped.
Add --print-experiment to another command to see it as such a file.`,
		Example: `  agon run examples/experiments/cooperation.yaml --dry-run
  agon run examples/experiments/cooperation.yaml --out report.html
  agon run phases.yaml --shard 3/100
  agon run phases.yaml --listen :4222`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE:              func(cmd *cobra.Command, args []string) error { return r.run(cmd, args[0]) },
	}
	addFlags(cmd,
		setting.Text(&r.database, "db", "FILE", "the database (default: beside the file, and named after it and any shard)"),
		setting.New(&r.shard, "shard", "I/N", "play only part I of N, counted from 0", sweep.ParseShard, sweep.Shard.String),
		setting.New(&r.seed, "seed", "N", "a seed in place of the file's", func(text string) (string, error) {
			seed, err := random.ParseSeed(text)
			return seed.String(), err
		}, func(seed string) string { return seed }),
		setting.Bool(&r.redo, "redo-faults", "play again the stored games in which an agent faulted"),
		setting.Bool(&r.dryRun, "dry-run", "list the jobs and estimate their time, and store nothing"),
		setting.Bool(&r.sandbox, "sandbox", "confine outside agents and their compilers (Linux)"),
		timeSetting(&r.bench.CheckpointEvery, "checkpoint-every", time.Nanosecond, "how often a long job saves its state"),
		threadsSetting(&r.threads))
	r.out.addFlags(cmd)
	r.sharing.addFlags(cmd)
	return cmd
}

func timeSetting(v *time.Duration, name string, least time.Duration, help string) *setting.Setting {
	return setting.Time(v, name, least, setting.Forever, help)
}

func (r *studyRun) run(cmd *cobra.Command, file string) error {
	ctx := cmd.Context()
	s, err := sweep.Load(file, r.catalog)
	if err != nil {
		return err
	}
	written := s.Seed
	s.Seed, s.RedoFaults, s.Sandbox = cmp.Or(r.seed, s.Seed), r.redo, r.sandbox
	if err := cmp.Or(r.sharing.check(s), r.out.charts.Check(s)); err != nil {
		return err
	}
	monitor := &progress{w: r.stderr, command: func() string {
		line := cmd.CommandPath() + " " + setting.ShellQuote(file)
		for _, name := range []string{"db", "shard"} {
			if f := cmd.Flags().Lookup(name); f.Changed {
				line += " --" + name + " " + setting.ShellQuote(f.Value.String())
			}
		}
		if s.Seed != written {
			line += " --seed " + s.Seed
		}
		return line
	}}
	defer monitor.stop()
	rt := experiment.Runtime{Catalog: r.catalog, Threads: threadsOrAll(r.threads), Monitor: monitor}
	r.database = cmp.Or(r.database, r.shard.Database(file))
	r.protect(s.Paths()...)
	if r.dryRun {
		return r.preview(ctx, s, rt)
	}
	if err := cmp.Or(s.CheckHidden(r.database), checkDatabase(&r.guard, r.database)); err != nil {
		return err
	}
	inputs := r.guard
	r.guard.Protect(databaseFiles(r.database)...)
	// Files are begun only at the end, since a run that is killed would leave them lying about.
	if err := r.out.try(ctx); err != nil {
		return err
	}
	if err := clearForDatabase(ctx, inputs, r.database); err != nil {
		return err
	}
	if err := r.play(ctx, s, rt); err != nil {
		return err
	}
	results, err := sweep.OpenResults(ctx, r.database)
	if err != nil {
		return err
	}
	defer results.Close()
	if r.shard.Count > 0 && len(r.out.paths) == 0 && !cmd.Flags().Changed("format") {
		fmt.Fprintf(r.stdout, "%s has %d of the %s in shard %v\n", input.Line(r.database), results.Done, report.Count(results.Jobs, "job"), r.shard)
		return results.Failure()
	}
	return cmp.Or(r.showResults(ctx, results, false, r.out), results.Failure())
}

func (r *studyRun) play(ctx context.Context, s *sweep.Definition, rt experiment.Runtime) error {
	r.waitOnInterrupt()
	run, err := sweep.Begin(ctx, s, r.database, r.shard, rt)
	if err != nil {
		return err
	}
	left, began := run.Left(), time.Now()
	rt.Monitor.Begin(left, "jobs")
	rt.Monitor.Note(fmt.Sprintf("%s: %s, %d done, %d to run", input.Line(r.database), report.Count(run.Jobs(), "job"), run.Jobs()-left, left))
	if r.sharing.wanted() { // even with nothing left, since workers may be waiting to hear so
		err = r.coordinate(ctx, run, rt)
	} else if left > 0 {
		err = run.PlayHere(ctx, r.bench)
	}
	closing := run.Close()
	rt.Monitor.End(0, "")
	switch played := left - run.Left(); {
	case closing != nil && ctx.Err() != nil:
		rt.Monitor.Note("warning: " + closing.Error())
	case errors.Is(err, context.Canceled):
		rt.Monitor.Note(fmt.Sprintf("Stored %d of %s. The same command carries on.", run.Jobs()-run.Left(), report.Count(run.Jobs(), "job")))
	case played > 0:
		rt.Monitor.Note(fmt.Sprintf("Ran %s in %s", report.Count(played, "job"), roughly(time.Since(began).Seconds())))
	}
	return cmp.Or(err, closing)
}

func (r *studyRun) preview(ctx context.Context, s *sweep.Definition, rt experiment.Runtime) error {
	if len(r.out.paths) > 0 {
		rt.Monitor.Note("A dry run writes no --out file")
	}
	v, err := sweep.NewPreview(ctx, s, r.database, r.shard, rt)
	if err != nil {
		return err
	}
	if err := r.newOutputAs(r.out.format).show(ctx, r.stdout, v); err != nil || v.Left() == 0 {
		return err
	}
	threads, about := min(int64(rt.Threads), v.Left()), "about"
	if v.Cut {
		about = "at least"
	}
	rt.Monitor.Note(fmt.Sprintf("Estimated time, from a sample of the jobs: %s %s on %s", about, roughly(v.Seconds/float64(threads)), report.Count(threads, "thread")))
	return nil
}

func (a *app) newOutputAs(format string) *output {
	o := a.newOutput()
	o.format = format
	return o
}

// roughly writes a time to two or three figures.
func roughly(seconds float64) string {
	switch {
	case seconds < 10:
		return fmt.Sprintf("%.2f s", seconds)
	case seconds < 120:
		return fmt.Sprintf("%.0f s", seconds)
	case seconds < 2*3600:
		return fmt.Sprintf("%.0f min", seconds/60)
	case seconds < 3*86400:
		return fmt.Sprintf("%.1f hours", seconds/3600)
	}
	return fmt.Sprintf("%.0f days", seconds/86400)
}

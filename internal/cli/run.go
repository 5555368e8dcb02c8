package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/random"
)

// A sweepRun holds the flags of one agon run.
type sweepRun struct {
	*app
	database string
	shard    sweep.Shard
	seed     string
	dryRun   bool
	redo     bool
	sandbox  bool
	threads  int
	executor sweep.ExecutorOptions
	workers  coordinatorFlags
	out      *resultsOutput
}

func (a *app) runCommand() *cobra.Command {
	r := &sweepRun{app: a, out: a.newResultsOutput(), executor: sweep.ExecutorOptions{CheckpointEvery: time.Minute}}
	cmd := &cobra.Command{
		Use: "run FILE.yaml", Short: "Run an experiment file, or carry on with it", Args: cmdutil.Arity(1, 1),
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
	cmdutil.AddFlags(cmd,
		setting.Text(&r.database, "db", "FILE", "the database (default: beside the file, and named after it and any shard)"),
		setting.New(&r.shard, "shard", "I/N", "play only part I of N, counted from 0", sweep.ParseShard, sweep.Shard.String),
		setting.New(&r.seed, "seed", "N", "a seed in place of the file's", func(text string) (string, error) {
			seed, err := random.ParseSeed(text)
			return seed.String(), err
		}, func(seed string) string { return seed }),
		setting.Bool(&r.redo, "redo-faults", "play again the stored games in which an agent faulted"),
		setting.Bool(&r.dryRun, "dry-run", "list the jobs and estimate their time, and store nothing"),
		setting.Bool(&r.sandbox, "sandbox", "confine outside agents and their compilers (Linux)"),
		setting.Time(&r.executor.CheckpointEvery, "checkpoint-every", time.Nanosecond, setting.Forever, "how often a long job saves its state"),
		cmdutil.ThreadsSetting(&r.threads))
	r.out.addResultsFlags(cmd)
	r.workers.addFlags(cmd)
	return cmd
}

func (r *sweepRun) run(cmd *cobra.Command, file string) error {
	ctx := cmd.Context()
	s, err := sweep.Load(file, r.Catalog)
	if err != nil {
		return err
	}
	written := s.Seed
	s.Seed, s.RedoFaults, s.Sandbox = cmp.Or(r.seed, s.Seed), r.redo, r.sandbox
	if err := cmp.Or(r.workers.check(s), r.out.plot.Check(s)); err != nil {
		return err
	}
	monitor := &progress{w: r.Stderr, command: func() string {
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
	rt := r.runtime(r.threads, monitor)
	r.database = cmp.Or(r.database, r.shard.Database(file))
	r.Protect(s.Paths()...)
	if r.dryRun {
		return r.preview(ctx, s, rt)
	}
	if err := cmp.Or(s.CheckHidden(r.database), checkDatabase(&r.Guard, r.database)); err != nil {
		return err
	}
	inputs := r.Guard
	r.Guard.Protect(databaseFiles(r.database)...)
	// Files are begun only at the end, since a run that is killed would leave them lying about.
	if err := r.out.checkFiles(ctx); err != nil {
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
	if r.shard.Count > 0 && len(r.out.Paths) == 0 && !cmd.Flags().Changed("format") {
		fmt.Fprintf(r.Stdout, "%s has %d of the %s in shard %v\n", input.Line(r.database), results.Done, report.Count(results.Jobs, "job"), r.shard)
		return results.Failure()
	}
	return cmp.Or(r.showResults(ctx, results, false, r.out), results.Failure())
}

func (r *sweepRun) play(ctx context.Context, s *sweep.Definition, rt experiment.Runtime) error {
	r.WaitOnInterrupt()
	run, err := sweep.Begin(ctx, s, r.database, r.shard, rt)
	if err != nil {
		return err
	}
	left := run.Left()
	began := time.Now()
	rt.Monitor.Begin(left, "jobs")
	rt.Monitor.Note(fmt.Sprintf("%s: %s, %d done, %d to run", input.Line(r.database), report.Count(run.Jobs(), "job"), run.Jobs()-left, left))
	if r.workers.wanted() { // even with nothing left, since workers may be waiting to hear so
		err = r.coordinate(ctx, run, rt)
	} else if left > 0 {
		err = run.PlayHere(ctx, r.executor)
	}
	closing := run.Close()
	rt.Monitor.End(0, "")
	switch played := left - run.Left(); {
	case closing != nil && ctx.Err() != nil:
		rt.Monitor.Note("warning: " + closing.Error())
	case errors.Is(err, context.Canceled):
		rt.Monitor.Note(fmt.Sprintf("Stored %d of %s. The same command carries on.", run.Jobs()-run.Left(), report.Count(run.Jobs(), "job")))
	case played > 0:
		rt.Monitor.Note(fmt.Sprintf("Ran %s in %s", report.Count(played, "job"), roughTime(time.Since(began).Seconds())))
	}
	return cmp.Or(err, closing)
}

func (r *sweepRun) preview(ctx context.Context, s *sweep.Definition, rt experiment.Runtime) error {
	if len(r.out.Paths) > 0 {
		rt.Monitor.Note("A dry run writes no --out file")
	}
	v, err := sweep.NewPreview(ctx, s, r.database, r.shard, rt)
	if err != nil {
		return err
	}
	if err := report.Write(ctx, r.Stdout, v, r.out.Format); err != nil || v.Left() == 0 {
		return err
	}
	threads := min(int64(rt.Threads), v.Left())
	about := "about"
	if v.Cut {
		about = "at least"
	}
	rt.Monitor.Note(fmt.Sprintf("Estimated time, from a sample of the jobs: %s %s on %s", about, roughTime(v.Seconds/float64(threads)), report.Count(threads, "thread")))
	return nil
}

// roughTime writes a time to two or three figures.
func roughTime(seconds float64) string {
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

package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
)

func (a *app) mergeCommand() *cobra.Command {
	partial := false
	cmd := &cobra.Command{
		Use: "merge OUT.db SHARD.db...", Short: "Join the shards of an experiment into one database", Args: cmdutil.Arity(2, -1),
		Example: "  agon merge phases.db phases.shard-*.db",
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := a.merge(cmd.Context(), args[0], experiment.Expand(args[1:]), partial); err != nil {
				return err
			}
			r, err := sweep.OpenResults(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			defer r.Close()
			a.Warn(r.Warnings()...)
			fmt.Fprintf(a.Stdout, "%s has %d of %s\n", input.Line(args[0]), r.Done, report.Count(r.Jobs, "job"))
			return nil
		},
	}
	cmdutil.AddFlags(cmd, setting.Bool(&partial, "partial", "merge even though shards are missing or unfinished"))
	a.addForceFlag(cmd)
	return cmd
}

func (a *app) merge(ctx context.Context, out string, shards []string, partial bool) error {
	if r, err := sweep.OpenResults(ctx, out); err == nil {
		r.Close()
		// An earlier merge is only added to, even if a wildcard names it among the shards.
		if r.Shards == 0 {
			return sweep.Merge(ctx, out, shards, partial, a.Note)
		}
		if !a.Guard.Force {
			return a.Guard.Refuse(out, "this is itself a shard, and the new database comes first, as in agon merge all.db SHARD.db...")
		}
	}
	for _, shard := range shards {
		a.Guard.Protect(databaseFiles(shard)...)
	}
	if err := checkDatabase(&a.Guard, out); err != nil {
		return err
	}
	if !a.Guard.Force {
		return sweep.Merge(ctx, out, shards, partial, a.Note)
	}
	// What is replaced may be one of the shards, so it stays until the merge is whole.
	folder, err := os.MkdirTemp(filepath.Dir(out), ".agon-merge-")
	if err != nil {
		return input.FileError(out, "write", err)
	}
	defer os.RemoveAll(folder)
	merged := filepath.Join(folder, filepath.Base(out))
	if err := sweep.Merge(ctx, merged, shards, partial, a.Note); err != nil {
		return err
	}
	for _, side := range databaseFiles(out)[1:] {
		os.Remove(side) // the old database's log must not be played into the new one
	}
	return os.Rename(merged, out)
}

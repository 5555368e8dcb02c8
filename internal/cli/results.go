package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/study"
)

func resultsOutput() *output { return newOutput() }

func (a *app) resultsCommand() *cobra.Command {
	out, raw, folder := resultsOutput(), false, ""
	cmd := &cobra.Command{
		Use: "results DB", Short: "Show an experiment's results, also while it runs", Args: arity(1, 1),
		Example: `  agon results cooperation.db
  agon results cooperation.db --raw --format csv`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"db"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[0]
			if ext := extension(path); ext == ".yaml" || ext == ".yml" {
				path = study.Shard{}.Database(path)
			}
			r, err := study.OpenResults(cmd.Context(), path)
			if err != nil {
				return err
			}
			defer r.Close()
			if folder != "" {
				files, err := r.Extract(cmd.Context(), folder)
				if err != nil {
					return err
				}
				fmt.Fprintf(a.stderr, "Wrote %s in %s\n", report.Count(files, "file"), input.Line(folder))
			}
			if failure := r.Failure(); failure != nil {
				fmt.Fprintln(a.stderr, "warning:", failure)
			}
			return a.showResults(cmd.Context(), r, raw, out)
		},
	}
	addFlags(cmd,
		setting.Bool(&raw, "raw", "give a row for each job"),
		setting.Text(&folder, "extract", "DIR", "write the experiment's inputs, and the files that its jobs kept, into a folder"))
	out.addFlags(cmd)
	return cmd
}

func (a *app) warn(r *study.Results) {
	for _, warning := range r.Warnings() {
		fmt.Fprintln(a.stderr, "warning:", warning)
	}
}

func (a *app) showResults(ctx context.Context, r *study.Results, raw bool, out *output) (err error) {
	defer out.discard()
	if _, _, err := out.open(ctx); err != nil {
		return err
	}
	a.warn(r)
	table := r.Raw(ctx)
	if !raw {
		if table, err = r.Summary(ctx); err != nil {
			return err
		}
	}
	out.check = r.Err
	return cmp.Or(out.write(ctx, a.stdout, table), r.Err())
}

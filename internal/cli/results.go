package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/cli/cmdutil"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/html"
)

// A resultsOutput can also write the report's page and its plots.
type resultsOutput struct {
	*cmdutil.Output
	plot     html.Choice
	font     *chart.Font
	fontPath string
}

func plotExtensions() []string { return append(chart.Extensions(), ".html") }

func (a *app) newResultsOutput() *resultsOutput {
	return &resultsOutput{Output: a.NewOutput(plotExtensions()...)}
}

func (o *resultsOutput) addResultsFlags(cmd *cobra.Command) {
	loadFont := func(path string) (*chart.Font, error) {
		o.fontPath = path
		return chart.LoadFont(path)
	}
	o.AddFlags(cmd)
	cmdutil.AddFlags(cmd, o.plot.Settings()...)
	cmdutil.AddFlags(cmd, setting.New(&o.font, "font", "FILE", "a font for the characters of names that .png and .pdf lack, such as Chinese",
		loadFont, func(*chart.Font) string { return o.fontPath }))
}

// checkFiles finds what is wrong with any file, and writes nothing.
func (o *resultsOutput) checkFiles(ctx context.Context) error {
	isPlot := func(path string) bool { return slices.Contains(plotExtensions(), cmdutil.Extension(path)) }
	if flag := o.plot.Given(); flag != "" && !slices.ContainsFunc(o.Paths, isPlot) {
		return setting.Errorf(flag, "this chooses a plot; add --out with a file that ends in %s", input.List(plotExtensions(), "or"))
	}
	defer o.Discard()
	_, _, err := o.Open(ctx)
	return err
}

func (a *app) resultsCommand() *cobra.Command {
	var raw, verify bool
	var folder string
	out := a.newResultsOutput()
	cmd := &cobra.Command{
		Use: "results DB", Short: "Show an experiment's results, also while it runs", Args: cmdutil.Arity(1, 1),
		Example: `  agon results cooperation.db
  agon results cooperation.db --raw --format csv
  agon results cooperation.db --out report.html
  agon results tournament.db --verify
  agon results phases.db --plot curves --x b --at size=200 --out curves.pdf`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"db"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[0]
			if ext := cmdutil.Extension(path); ext == ".yaml" || ext == ".yml" {
				path = sweep.Shard{}.Database(path)
			}
			if verify && raw {
				return setting.Errorf("verify", "this gives its findings in place of the jobs; leave out --raw")
			}
			a.Guard.Protect(databaseFiles(path)...)
			if err := out.checkFiles(cmd.Context()); err != nil {
				return err
			}
			r, err := sweep.OpenResults(cmd.Context(), path)
			if err != nil {
				return err
			}
			defer r.Close()
			if folder != "" {
				if err := r.CheckExtract(cmd.Context(), folder, &a.Guard); err != nil {
					return err
				}
				files, err := r.Extract(cmd.Context(), folder)
				if err != nil {
					return err
				}
				fmt.Fprintf(a.Stderr, "Wrote %s in %s\n", report.Count(files, "file"), input.Line(folder))
			}
			if failure := r.Failure(); failure != nil {
				fmt.Fprintln(a.Stderr, "warning:", failure)
			}
			if verify {
				return a.verify(cmd.Context(), r, out)
			}
			return a.showResults(cmd.Context(), r, raw, out)
		},
	}
	cmdutil.AddFlags(cmd,
		setting.Bool(&raw, "raw", "give a row for each job"),
		setting.Bool(&verify, "verify", "work out a tournament's scores again from its seed and the moves that it kept"),
		setting.Text(&folder, "extract", "DIR", "write the experiment's inputs, and the files that its jobs kept, into a folder"))
	out.addResultsFlags(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, r *sweep.Results, out *resultsOutput) error {
	defer out.Discard()
	exports, _, err := out.Open(ctx)
	if err != nil {
		return err
	} else if len(exports) > 0 {
		return setting.Errorf("out", "--verify draws nothing; name a file that ends in .txt, .json or .csv")
	}
	a.Warn(r.Warnings()...)
	monitor := &progress{w: a.Stderr}
	audit, err := r.Verify(ctx, monitor)
	monitor.stop()
	if err != nil {
		return err
	}
	return cmp.Or(out.Write(ctx, a.Stdout, audit), audit.Failure())
}

// showResults writes the summary or the raw jobs, and closes the results.
func (a *app) showResults(ctx context.Context, r *sweep.Results, raw bool, out *resultsOutput) (err error) {
	defer out.Discard()
	exports, _, err := out.Open(ctx)
	if err != nil {
		return err
	}
	a.Warn(r.Warnings()...)
	if err := a.draw(ctx, r, out, exports); err != nil {
		return err
	}
	table := r.Raw(ctx)
	if !raw {
		if table, err = r.Summary(ctx); err != nil {
			return err
		}
	}
	if len(r.Axes) > 0 && !raw {
		if err := a.warnOfPoints(ctx, r); err != nil {
			return err
		}
	}
	out.Check = r.Err
	stdout := &cmdutil.Buffer{To: a.Stdout}
	err = cmp.Or(out.Write(ctx, stdout, table), r.Err())
	r.Close()
	return cmp.Or(err, stdout.Flush())
}

// warnOfPoints gives the warnings of a sweep's points, whose own reports are not shown.
func (a *app) warnOfPoints(ctx context.Context, r *sweep.Results) error {
	const most = 10
	count := 0
	err := r.Points(ctx, func(p *sweep.PointResult) error {
		if p.Done == 0 {
			return nil
		}
		for _, warning := range report.Warnings(p.Report()) {
			count++
			if count > most {
				continue
			}
			var values []string
			for _, cell := range report.Flatten(p.Sweep) {
				values = append(values, cell.Name+" = "+cell.Text)
			}
			a.Warn("at " + strings.Join(values, ", ") + ": " + warning)
		}
		return nil
	})
	if count > most {
		a.Warn("the points have " + report.Count(count-most, "more warning"))
	}
	return err
}

// draw writes the page, and the main plot, into the files that ask for them.
func (a *app) draw(ctx context.Context, r *sweep.Results, out *resultsOutput, exports []experiment.Export) error {
	if len(exports) == 0 {
		return nil
	}
	p, err := html.Read(ctx, r, out.plot)
	for _, file := range exports {
		switch {
		case err != nil:
			return err
		case file.Extension == ".html":
			err = p.WriteHTML(ctx, file)
		default:
			err = a.drawMainPlot(ctx, p, out.font, file)
		}
	}
	return err
}

func (a *app) drawMainPlot(ctx context.Context, p *html.Page, font *chart.Font, out experiment.Export) error {
	plot, err := p.MainChart()
	if err != nil {
		return err
	}
	figure := plot.Figure()
	figure.UseFont(font)
	if out.Extension != ".svg" && figure.LacksGlyphs() {
		fmt.Fprintf(a.Stderr, "warning: %s gives by number the characters that its font lacks; name another with --font, or write .svg\n", input.Line(out.Path))
	}
	return figure.Write(ctx, out, out.Extension)
}

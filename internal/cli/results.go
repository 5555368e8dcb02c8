package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/html"
)

// chartOptions say what the exports of results plot, and how.
type chartOptions struct {
	html.Choice
	font     *chart.Font
	fontPath string
}

func (c *chartOptions) settings() []*setting.Setting {
	return append(c.Settings(), setting.New(&c.font, "font", "FILE", "a font for the characters of names that .png and .pdf lack, such as Chinese",
		c.loadFont, func(*chart.Font) string { return c.fontPath }))
}

func (c *chartOptions) loadFont(path string) (*chart.Font, error) {
	c.fontPath = path
	return chart.LoadFont(path)
}

// resultsOutput can also write the report's page and its plots.
func (a *app) resultsOutput() *output {
	o := a.newOutput(append(chart.Extensions(), ".html")...)
	o.charts = new(chartOptions)
	return o
}

func (a *app) resultsCommand() *cobra.Command {
	out, raw, verify, folder := a.resultsOutput(), false, false, ""
	cmd := &cobra.Command{
		Use: "results DB", Short: "Show an experiment's results, also while it runs", Args: arity(1, 1),
		Example: `  agon results cooperation.db
  agon results cooperation.db --raw --format csv
  agon results cooperation.db --out report.html
  agon results tournament.db --verify
  agon results phases.db --plot curves --x b --at size=200 --out curves.pdf`,
		ValidArgsFunction: cobra.FixedCompletions([]string{"db"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := args[0]
			if ext := extension(path); ext == ".yaml" || ext == ".yml" {
				path = sweep.Shard{}.Database(path)
			}
			if verify && raw {
				return setting.Errorf("verify", "this gives its findings in place of the jobs; leave out --raw")
			}
			a.guard.Protect(databaseFiles(path)...)
			if err := out.try(cmd.Context()); err != nil {
				return err
			}
			r, err := sweep.OpenResults(cmd.Context(), path)
			if err != nil {
				return err
			}
			defer r.Close()
			if folder != "" {
				if err := r.CheckExtract(cmd.Context(), folder, &a.guard); err != nil {
					return err
				}
				files, err := r.Extract(cmd.Context(), folder)
				if err != nil {
					return err
				}
				fmt.Fprintf(a.stderr, "Wrote %s in %s\n", report.Count(files, "file"), input.Line(folder))
			}
			if failure := r.Failure(); failure != nil {
				fmt.Fprintln(a.stderr, "warning:", failure)
			}
			if verify {
				return a.verify(cmd.Context(), r, out)
			}
			return a.showResults(cmd.Context(), r, raw, out)
		},
	}
	addFlags(cmd,
		setting.Bool(&raw, "raw", "give a row for each job"),
		setting.Bool(&verify, "verify", "work out a tournament's scores again from its seed and the moves that it kept"),
		setting.Text(&folder, "extract", "DIR", "write the experiment's inputs, and the files that its jobs kept, into a folder"))
	out.addFlags(cmd)
	return cmd
}

func (a *app) verify(ctx context.Context, r *sweep.Results, out *output) error {
	defer out.discard()
	exports, _, err := out.open(ctx)
	if err != nil {
		return err
	} else if len(exports) > 0 {
		return setting.Errorf("out", "--verify draws nothing; name a file that ends in .txt, .json or .csv")
	}
	a.warn(r.Warnings()...)
	monitor := &progress{w: a.stderr}
	audit, err := r.Verify(ctx, monitor)
	monitor.stop()
	if err != nil {
		return err
	}
	return cmp.Or(out.write(ctx, a.stdout, audit), audit.Failure())
}

// showResults closes the results.
func (a *app) showResults(ctx context.Context, r *sweep.Results, raw bool, out *output) (err error) {
	defer out.discard()
	exports, _, err := out.open(ctx)
	if err != nil {
		return err
	}
	a.warn(r.Warnings()...)
	if err := a.draw(ctx, r, *out.charts, exports); err != nil {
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
	out.check = r.Err
	stdout := &spool{to: a.stdout}
	err = cmp.Or(out.write(ctx, stdout, table), r.Err())
	r.Close()
	return cmp.Or(err, stdout.flush())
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
			a.warn("at " + strings.Join(values, ", ") + ": " + warning)
		}
		return nil
	})
	if count > most {
		a.warn("the points have " + report.Count(count-most, "more warning"))
	}
	return err
}

// draw writes the page, and the chief plot, into the files that ask for them.
func (a *app) draw(ctx context.Context, r *sweep.Results, options chartOptions, exports []experiment.Export) error {
	if len(exports) == 0 {
		return nil
	}
	p, err := html.Read(ctx, r, options.Choice)
	for i := 0; i < len(exports) && err == nil; i++ {
		if exports[i].Extension == ".html" {
			err = p.WriteHTML(ctx, exports[i])
		} else {
			err = a.drawChief(ctx, p, options.font, exports[i])
		}
	}
	return err
}

func (a *app) drawChief(ctx context.Context, p *html.Page, font *chart.Font, out experiment.Export) error {
	chief, err := p.Chief()
	if err != nil {
		return err
	}
	figure := chief.Figure()
	figure.UseFont(font)
	if out.Extension != ".svg" && figure.Spells() {
		fmt.Fprintf(a.stderr, "warning: %s gives by number the characters that its font lacks; name another with --font, or write .svg\n", input.Line(out.Path))
	}
	return figure.Write(ctx, out, out.Extension)
}

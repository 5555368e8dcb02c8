package html

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

// Text that is scaled to fit a phone cannot be read, so each chart is laid out twice, and the style shows one.
const wide, narrow = 840, 340

// maxFailures is how many failed jobs are listed.
const maxFailures = 50

// metadata describes the experiment and its run, for the top and the bottom of the page.
type metadata struct {
	Title, Command, Seed, File, Source, CommandLine string
	Details                                         [][2]string
	Builds                                          []store.Build
	Warnings, Failures                              []string
	Failed                                          int
}

func newMetadata(r *sweep.Results, choice Choice) metadata {
	m := metadata{
		Title: cmp.Or(input.Line(r.Title), input.Stem(r.File)), Command: r.Family + " " + r.Command, Seed: r.Seed, File: r.File,
		Source: input.Lines(r.Source), Builds: r.Builds, Warnings: r.Warnings(), Failed: len(r.Failures),
	}
	jobs := report.Grouped(r.Done)
	if r.Done < r.Jobs {
		jobs += " of " + report.Grouped(r.Jobs)
	}
	m.Details = [][2]string{{"Jobs", jobs}}
	for _, axis := range r.Axes {
		m.Details = append(m.Details, [2]string{"Values of " + axis.Name, report.Grouped(len(axis.Values))})
	}
	flags := append(choice.flags(), "--out", "report.html")
	if r.Seed != "" {
		m.Details = append(m.Details, [2]string{"Seed", r.Seed})
		flags = slices.Insert(flags, 0, "--seed", r.Seed) // which the file may lack, or the command may have replaced
	}
	m.CommandLine = setting.CommandLine("agon run", []string{r.File}, flags)
	for _, f := range r.Failures[:min(len(r.Failures), maxFailures)] {
		m.Failures = append(m.Failures, sweep.DescribeFailure(f))
	}
	return m
}

// WriteHTML writes one file that has no script, and asks for no other.
func (p *Page) WriteHTML(ctx context.Context, w io.Writer) error {
	svg := func(width float64) func(chart.Captioned) (template.HTML, error) {
		return func(c chart.Captioned) (template.HTML, error) {
			var b strings.Builder
			err := c.Inline(width).WriteSVG(&b)
			return template.HTML(b.String()), cmp.Or(err, ctx.Err()) // package chart escapes all text
		}
	}
	funcs := template.FuncMap{"wide": svg(wide), "narrow": svg(narrow), "grouped": report.Grouped[int64]}
	t := template.Must(template.New("page").Funcs(funcs).Parse(pageTemplate))
	style := pageStyle + "@media screen and (prefers-color-scheme: dark) {\n" + chart.DarkStyle() + "}\n"
	sum := sha256.Sum256([]byte(style))
	err := t.Execute(w, map[string]any{
		"Metadata": p.metadata, "Only": describeFilters(p.choice.at), "Headlines": p.Headlines, "Charts": p.charts, "Others": p.others,
		"Faults": p.Faults, "Images": p.kept.pictures, "Key": p.kept.key, "Measures": p.MeasureNames, "Series": p.kept.series, "Kept": p.kept.note, "Tables": p.Tables,
		"Style":  template.CSS(style),
		"Policy": fmt.Sprintf("default-src 'none'; img-src data:; style-src 'sha256-%s'", base64.StdEncoding.EncodeToString(sum[:])),
	})
	return cmp.Or(ctx.Err(), err)
}

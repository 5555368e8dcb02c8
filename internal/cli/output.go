package cli

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
)

// An output is where a command's result goes: standard output, and any files.
type output struct {
	app    *app
	format string
	paths  []string
	// formats gives the report's format for an extension, and exports lists the
	// extensions that the experiment writes itself, which come first.
	formats map[string]string
	exports []string
	files   []*fsutil.File
	// remakes says that a YAML file may replace one that agon wrote and nobody has edited.
	remakes bool
	// check, if not nil, says whether a report that reads as it goes was written whole.
	check func() error
	// charts is nil unless the exports are those of an experiment's results.
	charts *chartOptions
}

func (a *app) newOutput(exports ...string) *output {
	return &output{app: a, format: report.Text, exports: exports, formats: map[string]string{".txt": report.Text, ".json": report.JSON, ".csv": report.CSV}}
}

// withYAML is for reports that are also files for agon to read.
func (o *output) withYAML() *output {
	o.formats[".yaml"], o.formats[".yml"] = report.YAML, report.YAML
	return o
}

// withRemadeYAML is for YAML that people make again and again, with other settings.
func (o *output) withRemadeYAML() *output {
	o.remakes = true
	return o.withYAML()
}

func (o *output) extensions() []string {
	all := slices.AppendSeq(slices.Clone(o.exports), maps.Keys(o.formats))
	slices.Sort(all)
	return slices.Compact(all)
}

func (o *output) addFlags(cmd *cobra.Command) {
	formats := []string{report.Text, report.JSON, report.CSV}
	if o.formats[".yaml"] != "" {
		formats = append(formats, report.YAML)
	}
	addFlags(cmd, setting.Choice(&o.format, "format", formats, "the form of standard output"))
	cmd.Flags().StringArrayVar(&o.paths, "out", nil, "also write a `FILE` that ends in "+input.List(o.extensions(), "or")+"; may be repeated")
	if o.charts != nil {
		addFlags(cmd, o.charts.settings()...)
	}
}

func extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// open begins every file. The caller must then call discard, whatever happens.
func (o *output) open(ctx context.Context) (exports []experiment.Export, formats []string, err error) {
	formats = []string{o.format}
	if o.charts != nil && o.charts.Given() != "" && !slices.ContainsFunc(o.paths, func(path string) bool { return slices.Contains(o.exports, extension(path)) }) {
		return nil, nil, setting.Errorf(o.charts.Given(), "this chooses a plot; add --out with a file that ends in %s", input.List(o.exports, "or"))
	}
	for _, path := range o.paths {
		f, err := o.app.guard.Create(path)
		if err != nil {
			return nil, nil, err
		}
		o.files = append(o.files, f)
		ext := extension(path)
		if !slices.Contains(o.extensions(), ext) {
			return nil, nil, setting.Errorf("out", "cannot write %s; end its name in %s", input.Quote(path), input.List(o.extensions(), "or"))
		}
		context.AfterFunc(ctx, f.Discard)
		if o.remakes && o.formats[ext] == report.YAML {
			f.Remember()
		}
		if slices.Contains(o.exports, ext) {
			exports = append(exports, experiment.Export{Path: path, Extension: ext, Writer: f})
		} else {
			formats = append(formats, o.formats[ext])
		}
	}
	return exports, formats, nil
}

// try finds what is wrong with any file, and writes nothing.
func (o *output) try(ctx context.Context) error {
	defer o.discard()
	_, _, err := o.open(ctx)
	return err
}

// checkYAML refuses to replace YAML that may hold someone's edits. The report is nil if it is not made yet.
func (o *output) checkYAML(r report.Report) error {
	check := o.app.guard.CheckCopy
	if o.remakes {
		check = o.app.guard.CheckRemake
	}
	for _, path := range o.paths {
		if o.formats[extension(path)] != report.YAML {
			continue
		}
		var content []byte
		if r != nil {
			content = r.(report.Source).YAML()
		}
		if err := check(path, content); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) discard() {
	for _, f := range o.files {
		f.Discard()
	}
	o.files = nil
}

// write still sends the result to standard output if a file fails.
func (o *output) write(ctx context.Context, stdout io.Writer, r report.Report) error {
	o.app.warn(report.Warnings(r)...)
	failure := o.checkYAML(r) // someone may have edited a file during a long search
	if failure != nil {
		o.discard()
	}
	for _, f := range o.files {
		var err error
		if ext := extension(f.Path); !slices.Contains(o.exports, ext) {
			err = report.Write(ctx, f, r, o.formats[ext])
		}
		if err == nil && o.check != nil {
			err = o.check()
		}
		if err == nil {
			err = f.Commit()
		}
		if failure == nil {
			failure = err
		}
	}
	if err := report.Write(ctx, stdout, r, o.format); err != nil {
		return err
	}
	return failure
}

// show writes a report that took no time to make.
func (o *output) show(ctx context.Context, stdout io.Writer, r report.Report) error {
	defer o.discard()
	if _, _, err := o.open(ctx); err != nil {
		return err
	}
	if err := o.checkYAML(r); err != nil {
		return err
	}
	return o.write(ctx, stdout, r)
}

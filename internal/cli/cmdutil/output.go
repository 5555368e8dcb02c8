package cmdutil

import (
	"cmp"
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

// An Output is where a command's result goes: standard output, and any files.
type Output struct {
	env *Env
	// Format and Paths are the values of --format and --out.
	Format string
	Paths  []string
	// formats gives the report's format for an extension, and exports lists the
	// extensions that the experiment writes itself, which come first.
	formats map[string]string
	exports []string
	// Files are those that Open has begun.
	Files []*fsutil.File
	// remakes says that a YAML file may replace one that agon wrote and nobody has edited.
	remakes bool
	// Check, if not nil, says whether a report that reads as it goes was written whole.
	Check func() error
}

// NewOutput returns an output for a command that also writes files with these extensions itself.
func (e *Env) NewOutput(exports ...string) *Output {
	return &Output{env: e, Format: report.Text, exports: exports, formats: map[string]string{".txt": report.Text, ".json": report.JSON, ".csv": report.CSV}}
}

// WithYAML is for reports that are also files for agon to read.
func (o *Output) WithYAML() *Output {
	o.formats[".yaml"], o.formats[".yml"] = report.YAML, report.YAML
	return o
}

// WithRemadeYAML is for YAML that people make again and again, with other settings.
func (o *Output) WithRemadeYAML() *Output {
	o.remakes = true
	return o.WithYAML()
}

func (o *Output) extensions() []string {
	all := slices.AppendSeq(slices.Clone(o.exports), maps.Keys(o.formats))
	slices.Sort(all)
	return slices.Compact(all)
}

// AddFlags gives a command --format and --out.
func (o *Output) AddFlags(cmd *cobra.Command) {
	formats := []string{report.Text, report.JSON, report.CSV}
	if o.formats[".yaml"] != "" {
		formats = append(formats, report.YAML)
	}
	AddFlags(cmd, setting.Choice(&o.Format, "format", formats, "the form of standard output"))
	cmd.Flags().StringArrayVar(&o.Paths, "out", nil, "also write a `FILE` that ends in "+input.List(o.extensions(), "or")+"; may be repeated")
}

// Extension returns that of a path, in lower case.
func Extension(path string) string { return strings.ToLower(filepath.Ext(path)) }

// Open begins every file. The caller must then call Discard, whatever happens.
func (o *Output) Open(ctx context.Context) (exports []experiment.Export, formats []string, err error) {
	formats = []string{o.Format}
	for _, path := range o.Paths {
		f, err := o.env.Guard.Create(path)
		if err != nil {
			return nil, nil, err
		}
		o.Files = append(o.Files, f)
		ext := Extension(path)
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

// CheckYAML refuses to replace YAML that may hold someone's edits. The report is nil if it is not made yet.
func (o *Output) CheckYAML(r report.Report) error {
	check := o.env.Guard.CheckCopy
	if o.remakes {
		check = o.env.Guard.CheckRemake
	}
	for _, path := range o.Paths {
		if o.formats[Extension(path)] != report.YAML {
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

// Discard removes the files that were begun and not finished.
func (o *Output) Discard() {
	for _, f := range o.Files {
		f.Discard()
	}
	o.Files = nil
}

// Write writes a report to the open files, and then to stdout. It still sends the result there if a file fails.
func (o *Output) Write(ctx context.Context, stdout io.Writer, r report.Report) error {
	o.env.Warn(report.Warnings(r)...)
	failure := o.CheckYAML(r) // someone may have edited a file during a long search
	if failure != nil {
		o.Discard()
	}
	for _, f := range o.Files {
		var err error
		if ext := Extension(f.Path); !slices.Contains(o.exports, ext) {
			err = report.Write(ctx, f, r, o.formats[ext])
		}
		if err == nil && o.Check != nil {
			err = o.Check()
		}
		if err == nil {
			err = f.Commit()
		}
		failure = cmp.Or(failure, err)
	}
	return cmp.Or(report.Write(ctx, stdout, r, o.Format), failure)
}

// Show writes a report that took no time to make.
func (o *Output) Show(ctx context.Context, stdout io.Writer, r report.Report) error {
	defer o.Discard()
	if _, _, err := o.Open(ctx); err != nil {
		return err
	}
	if err := o.CheckYAML(r); err != nil {
		return err
	}
	return o.Write(ctx, stdout, r)
}

// WriteFiles calls write for each path's file, and puts no file in place until it has made them all.
func (e *Env) WriteFiles(ctx context.Context, paths []string, write func(*fsutil.File) error) error {
	var files []*fsutil.File
	for _, path := range paths {
		f, err := e.Guard.Create(path)
		if err != nil {
			return err
		}
		defer f.Discard()
		context.AfterFunc(ctx, f.Discard)
		if err := cmp.Or(write(f), ctx.Err()); err != nil {
			return err
		}
		files = append(files, f)
	}
	for _, f := range files {
		if err := f.Commit(); err != nil {
			return err
		}
	}
	return nil
}

// A StaticReport is a report whose forms are all made at once.
type StaticReport struct {
	Blocks []report.Table
	Fields report.Object
	Table  report.Table
}

func (r StaticReport) Text() []report.Table { return r.Blocks }
func (r StaticReport) JSON() report.Object  { return r.Fields }
func (r StaticReport) CSV() report.Table    { return r.Table }

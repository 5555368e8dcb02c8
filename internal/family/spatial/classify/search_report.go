package classify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/family/spatial/pattern"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/spatial"
)

type searchReport struct {
	*Search
	starts      pattern.Starts
	backgrounds []spatial.Strategy
	specimens   []specimen
}

func (r *searchReport) Text() []report.Table {
	tried := fmt.Sprintf("%s at random", report.Count(r.starts.Count(), "start"))
	if r.starts.Exhaustive() {
		tried = fmt.Sprintf("all %d starts", r.starts.Count())
	}
	blocks := []report.Table{report.Paragraph(fmt.Sprintf("b = %s, %s: %s in a square of %d x %[4]d", num.String(r.run.Model.B), ruleWords(r.run), tried, r.Box))}
	for _, background := range r.backgrounds {
		for _, fate := range []pattern.Fate{pattern.Walks, pattern.Oscillates} {
			blocks = append(blocks, r.section(background, fate)...)
		}
	}
	switch {
	case len(r.specimens) == 0:
		return append(blocks, report.Paragraph("Try another --b, or a larger --box."))
	case r.Folder == "":
		return append(blocks, report.Paragraph("--out DIR saves each find, with the command that shows it."))
	}
	return append(blocks, report.Paragraph(fmt.Sprintf("Saved %s in %s.", report.Count(len(r.specimens), "pattern"), input.Line(r.Folder))))
}

func (r *searchReport) section(background spatial.Strategy, fate pattern.Fate) []report.Table {
	these := slices.DeleteFunc(slices.Clone(r.specimens), func(s specimen) bool { return s.background != background || s.Fate() != fate })
	title := fmt.Sprintf("%s of %s among %s", report.Count(len(these), kindOf(fate)), backgrounds()[1-background], backgrounds()[background])
	if len(these) > r.Show && r.Show > 0 {
		title += fmt.Sprintf("; the smallest %d (--show draws more)", r.Show)
	}
	blocks := []report.Table{report.Paragraph(title)}
	for _, s := range these[:min(len(these), r.Show)] {
		blocks = append(blocks, sketch(s.Phases[0], background, s.name+", from "+report.Count(s.Starts, "start"),
			motion(s.Period(), s.Shift)+" for "+s.Interval.String()))
		if s.command != "" {
			blocks[len(blocks)-1].Title += "\n  " + input.Lines(s.command)
		}
	}
	return blocks
}

type specimenJSON struct {
	Name       string `json:"name"`
	Background string `json:"background"`
	cycleJSON
	Interval intervalJSON `json:"interval"`
	Starts   int64        `json:"starts"`
	File     string       `json:"file,omitempty"`
	Command  string       `json:"command,omitempty"`
}

func (s specimen) data() specimenJSON {
	return specimenJSON{s.name, backgrounds()[s.background], cycleData(s.Cycle, s.background), intervalData(s.Interval), s.Starts, s.file, s.command}
}

func (r *searchReport) JSON() report.Object {
	o := ruleJSON(r.run).With("box", r.Box).With("starts", r.starts.Count()).With("exhaustive", r.starts.Exhaustive())
	if !r.starts.Exhaustive() {
		o = o.With("seed", r.Seed)
	}
	return o.With("finds", report.ListOf(len(r.specimens), func(i int) specimenJSON { return r.specimens[i].data() }))
}

func (r *searchReport) CSV() report.Table {
	var rows [][]string
	for _, s := range r.specimens {
		d := s.data()
		rows = append(rows, slices.Concat([]string{d.Name, d.Background, string(d.Fate)},
			[]string{report.Int(d.Period), report.Int(s.Shift.X), report.Int(s.Shift.Y), report.Int(d.Cells), report.Int(d.Starts)},
			d.Interval.cells(), []string{strings.Join(d.Rows, " "), d.File, d.Command}))
	}
	return report.Table{
		Columns: slices.Concat(report.Words("name", "background", "fate"), report.Numbers("period", "dx", "dy", "cells", "starts"),
			intervalColumns(), report.Words("rows", "file", "command")),
		Rows: report.Rows(rows...),
	}
}

package classify

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/family/spatial/pattern"
	"github.com/agon/agon/internal/fsutil"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

const bothBackgrounds = "both"

// A Search looks for the walkers and oscillators that arise from small starts.
type Search struct {
	Background  string
	Box, Starts int
	Limits      pattern.Limits
	Seed        random.Seed
	// Show is how many of each kind the text draws.
	Show int
	// Folder, unless it is empty, gets a file for each find.
	Folder string
	// Command writes the words that follow "agon spatial run" as a line for a shell.
	Command func(words []string) string

	run  *spatialfamily.Lattice // holds the rule
	seed *setting.Setting
}

// NewSearch returns a search with the default settings.
func NewSearch() *Search {
	return &Search{Background: bothBackgrounds, Box: 4, Starts: 100_000, Limits: pattern.Limits{Steps: 256, Spread: 40}, Show: 4, run: spatialfamily.NewLattice()}
}

// Settings makes Search an [experiment.Experiment].
func (s *Search) Settings() []*setting.Setting {
	s.seed = setting.Seed(&s.Seed)
	return append(ruleSettings(s.run),
		setting.Choice(&s.Background, "background", append([]string{bothBackgrounds}, backgrounds()...), "what surrounds the starts").AsMinor(),
		setting.Int(&s.Box, "box", 1, pattern.MaxBox, "the side of the square that holds a start"),
		setting.Int(&s.Starts, "starts", 1, 2_000_000_000, "the most starts on each background; if the square has more, they are drawn at random"),
		s.seed,
		setting.Int(&s.Limits.Steps, "steps", 1, 10_000, "the most steps to follow a start for").AsMinor(),
		setting.Int(&s.Limits.Spread, "spread", 1, 200, "the cells by which a start may widen before its debris is sorted").AsMinor(),
		setting.Int(&s.Show, "show", 0, 1_000_000, "how many of each kind the table draws").AsMinor())
}

// Arguments makes Search an [experiment.Experiment].
func (*Search) Arguments() []string { return nil }

// A namedDiscovery is a discovery with its name, and its file if it was saved.
type namedDiscovery struct {
	pattern.Discovery
	background          spatial.Strategy
	name, file, command string
}

// Run searches, and saves what it finds.
func (s *Search) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	rule, err := patternRule(s.run)
	if err != nil {
		return nil, err
	}
	if err := s.makeFolder(); err != nil {
		return nil, err
	}
	r := &searchReport{Search: s, starts: pattern.Starts{Box: s.Box, Most: int64(s.Starts), Seed: s.Seed}}
	if s.seed != nil && r.starts.Exhaustive() {
		s.seed.AsIncidental()
	}
	r.backgrounds = []spatial.Strategy{spatial.Cooperate, spatial.Defect}
	if only := slices.Index(backgrounds(), s.Background); only >= 0 {
		r.backgrounds = []spatial.Strategy{spatial.Strategy(only)}
	}
	total := r.starts.Count() * int64(len(r.backgrounds))
	rt.Monitor.Begin(total, "starts")
	for _, background := range r.backgrounds {
		rule.Background = background
		finds, err := pattern.Search(ctx, rule, r.starts, s.Limits, rt.Threads, rt.Monitor.Advance)
		if err != nil {
			return nil, err
		}
		for _, find := range finds {
			r.found = append(r.found, namedDiscovery{Discovery: find, background: rule.Background, name: nameOf(find, rule.Background)})
		}
	}
	rt.Monitor.End(float64(total), "starts")
	if s.Folder == "" {
		return r, nil
	}
	for i := range r.found {
		if err := cmp.Or(s.save(&r.found[i]), ctx.Err()); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// makeFolder finds a bad path before any time is spent.
func (s *Search) makeFolder() error {
	if s.Folder == "" {
		return nil
	}
	if err := os.MkdirAll(s.Folder, 0o777); err != nil {
		return setting.Errorf("out", "cannot make the folder %s: %v", input.Quote(s.Folder), err)
	}
	probe, err := fsutil.Create(filepath.Join(s.Folder, "walker.txt"))
	if err == nil {
		probe.Discard()
	}
	return err
}

func kindOf(behavior pattern.Behavior) string {
	if behavior == pattern.Walks {
		return "walker"
	}
	return "oscillator"
}

// nameOf names a find after its shape and motion, so that searches can share a folder.
func nameOf(f pattern.Discovery, background spatial.Strategy) string {
	sum := sha256.Sum256(fmt.Append(nil, patternRows(f.Phases[0], background, pattern.Point{}), f.Period(), f.Shift, f.Interval))
	return fmt.Sprintf("%s-%d%c-%x", kindOf(f.Behavior()), f.Phases[0].Cells(), "dc"[background], sum[:4])
}

// save writes a pattern with margins so wide that, even on a torus of its own
// size, no phase meets itself.
func (s *Search) save(d *namedDiscovery) error {
	first, width, height := d.Phases[0], 0, 0
	for _, f := range d.Phases {
		width, height = max(width, f.Width), max(height, f.Height)
	}
	rows := patternRows(first, d.background, pattern.Point{X: 2 + (width-first.Width+1)/2, Y: 2 + (height-first.Height+1)/2})
	// The run ends as it began, so that its animation loops.
	side := (max(len(rows), len(rows[0]), 30) + 9) / 10 * 10
	turns := (side + d.Period() - 1) / d.Period()
	if d.Behavior() == pattern.Walks {
		turns = 1
		for turns*d.Shift.X%side != 0 || turns*d.Shift.Y%side != 0 {
			turns++
		}
	}
	stem := filepath.Join(s.Folder, d.name)
	d.file = stem + ".txt"
	d.command = s.Command(slices.Concat([]string{"--init", d.file}, ruleFlags(s.run),
		[]string{"--size", report.Int(side), "--steps", report.Int(turns * d.Period()), "--out", stem + ".gif"}))
	f, err := fsutil.Create(d.file)
	if err != nil {
		return err
	}
	fmt.Fprintf(f, "# %s. It %s for %v (%s).\n# %s\n# background: %c\n%s\n", among(first.Cells(), d.background),
		motion(d.Period(), d.Shift), d.Interval, ruleWords(s.run), strings.NewReplacer("\n", " ", "\r", " ").Replace(d.command), "CD"[d.background], strings.Join(rows, "\n"))
	return f.Commit()
}

// A searchReport is the report of a [Search].
type searchReport struct {
	*Search
	starts      pattern.Starts
	backgrounds []spatial.Strategy
	found       []namedDiscovery
}

func (r *searchReport) Text() []report.Table {
	tried := fmt.Sprintf("%s at random", report.Count(r.starts.Count(), "start"))
	if r.starts.Exhaustive() {
		tried = fmt.Sprintf("all %d starts", r.starts.Count())
	}
	blocks := []report.Table{report.Paragraph(fmt.Sprintf("b = %s, %s: %s in a square of %d x %[4]d", num.String(r.run.Model.B), ruleWords(r.run), tried, r.Box))}
	for _, background := range r.backgrounds {
		for _, behavior := range []pattern.Behavior{pattern.Walks, pattern.Oscillates} {
			blocks = append(blocks, r.section(background, behavior)...)
		}
	}
	switch {
	case len(r.found) == 0:
		return append(blocks, report.Paragraph("Try another --b, or a larger --box."))
	case r.Folder == "":
		return append(blocks, report.Paragraph("--out DIR saves each find, with the command that shows it."))
	}
	return append(blocks, report.Paragraph(fmt.Sprintf("Saved %s in %s.", report.Count(len(r.found), "pattern"), input.Line(r.Folder))))
}

func (r *searchReport) section(background spatial.Strategy, behavior pattern.Behavior) []report.Table {
	these := slices.DeleteFunc(slices.Clone(r.found), func(s namedDiscovery) bool { return s.background != background || s.Behavior() != behavior })
	title := fmt.Sprintf("%s of %s among %s", report.Count(len(these), kindOf(behavior)), backgrounds()[1-background], backgrounds()[background])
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

func (d namedDiscovery) json() report.Object {
	o := report.Object{}.With("name", d.name).With("background", backgrounds()[d.background])
	o = append(o, cycleJSON(d.Cycle, d.background)...).With("interval", intervalJSON(d.Interval)).With("starts", d.Starts)
	if d.file == "" {
		return o
	}
	return o.With("file", d.file).With("command", d.command)
}

func (r *searchReport) JSON() report.Object {
	o := ruleJSON(r.run).With("box", r.Box).With("starts", r.starts.Count()).With("exhaustive", r.starts.Exhaustive())
	if !r.starts.Exhaustive() {
		o = o.With("seed", r.Seed)
	}
	return o.With("finds", report.ListOf(len(r.found), func(i int) report.Object { return r.found[i].json() }))
}

func (r *searchReport) CSV() report.Table {
	var rows [][]string
	for _, d := range r.found {
		drawing := strings.Join(patternRows(d.Phases[0], d.background, pattern.Point{}), " ")
		rows = append(rows, slices.Concat([]string{d.name, backgrounds()[d.background], string(d.Behavior())},
			[]string{report.Int(d.Period()), report.Int(d.Shift.X), report.Int(d.Shift.Y), report.Int(d.Phases[0].Cells()), report.Int(d.Starts)},
			intervalCells(d.Interval), []string{drawing, d.file, d.command}))
	}
	return report.Table{
		Columns: slices.Concat(report.Words("name", "background", "fate"), report.Numbers("period", "dx", "dy", "cells", "starts"),
			intervalColumns(), report.Words("rows", "file", "command")),
		Rows: report.Rows(rows...),
	}
}

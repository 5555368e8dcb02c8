// Package classify has the commands about finite patterns on an unbounded lattice: the [Classification]
// of one, and the [Search] for those that walk or oscillate. Package pattern does the work.
package classify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	spatialfamily "github.com/agon/agon/internal/family/spatial"
	"github.com/agon/agon/internal/family/spatial/pattern"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/spatial"
)

const (
	// maxPatternSide bounds the lattice in which a pattern is given.
	maxPatternSide = 1024
	ownBackground  = "auto"
)

// A Classification finds what becomes of a pattern on an unbounded plane.
type Classification struct {
	Pattern    string
	Background string
	Limits     pattern.Limits
	// All asks for every b as well.
	All bool

	run *spatialfamily.Lattice // holds the rule
}

// NewClassification returns a classification with the default settings.
func NewClassification() *Classification {
	return &Classification{Background: ownBackground, Limits: pattern.Limits{Steps: 2000, Spread: 200}, run: spatialfamily.NewLattice()}
}

// Settings makes Classification an [experiment.Experiment].
func (c *Classification) Settings() []*setting.Setting {
	return slices.Concat([]*setting.Setting{
		setting.Text(&c.Pattern, "init", "PATTERN", "a pattern's name or file, in place of the argument"),
	}, ruleSettings(c.run), []*setting.Setting{
		setting.Bool(&c.All, "all", "also list what becomes of it for every b").AsMinor(),
		setting.Choice(&c.Background, "background", append([]string{ownBackground}, backgrounds()...), "what surrounds the pattern").AsMinor(),
		setting.Int(&c.Limits.Steps, "steps", 1, 1_000_000, "the most steps to follow it for").AsMinor(),
		setting.Int(&c.Limits.Spread, "spread", 1, maxPatternSide, "the cells by which it must widen to count as growing").AsMinor(),
	})
}

// Arguments makes Classification an [experiment.Experiment].
func (*Classification) Arguments() []string { return nil }

// Run follows the pattern.
func (c *Classification) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	rule, err := patternRule(c.run)
	if err != nil {
		return nil, err
	}
	r := &classifyReport{Classification: c}
	if r.start, r.background, err = c.findPattern(rt); err != nil {
		return nil, err
	}
	rule.Background = r.background
	rt.Monitor.Begin(0, "")
	if r.result, err = pattern.Classify(ctx, r.start, rule, c.Limits); err == nil && c.All {
		r.ranges, err = pattern.ClassifyAll(ctx, r.start, rule, c.Limits, rt.Threads)
	}
	return r, err
}

func (c *Classification) findPattern(rt experiment.Runtime) (f pattern.Pattern, background spatial.Strategy, err error) {
	if c.Pattern == "" {
		return f, 0, input.Errorf("the pattern is missing; give a file, or a name from agon list patterns")
	}
	patterns := rt.Catalog.Patterns
	if lone, err := spatial.Center(1, 1); err == nil && !patterns.Has(spatialfamily.CenterStart) {
		patterns.Add(spatialfamily.CenterStart, "", lone)
	}
	l, err := experiment.Find("pattern", &patterns, c.Pattern, spatial.ReadPattern)
	if err != nil {
		return f, 0, err
	}
	place := input.Place{Source: input.Line(c.Pattern)}
	width, height := l.Size()
	if max(width, height) > maxPatternSide {
		return f, 0, place.Errorf("a pattern of %d x %d is past the limit of %d cells a side for classifying; cut out the part that matters", width, height, maxPatternSide)
	}
	background = backgroundOf(l)
	if c.Background != ownBackground {
		background = spatial.Strategy(slices.Index(backgrounds(), c.Background))
	}
	f = pattern.New(width, height, func(x, y int) bool { return l.At(x, y) != background })
	switch {
	case len(l.Counts()) > 2:
		return f, 0, place.Errorf("the pattern has more than two strategies; only cooperators and defectors can be classified")
	case f.Cells() == 0:
		return f, 0, place.Errorf("the pattern is all %s, like its background; to set it among %s, add --background %[2]s",
			backgrounds()[background], backgrounds()[1-background])
	}
	return f, background, nil
}

// backgroundOf is the lattice's own, or defectors if they form a frame around cooperators.
func backgroundOf(l *spatial.Lattice) spatial.Strategy {
	width, height := l.Size()
	framed := l.Cooperators() > 0
	for x := range width {
		framed = framed && l.At(x, 0) == spatial.Defect && l.At(x, height-1) == spatial.Defect
	}
	for y := range height {
		framed = framed && l.At(0, y) == spatial.Defect && l.At(width-1, y) == spatial.Defect
	}
	if framed {
		return spatial.Defect
	}
	return l.Background()
}

// maxSketch is the side of the largest pattern that text draws.
const maxSketch = 30

// A classifyReport is the report of a [Classification].
type classifyReport struct {
	*Classification
	start      pattern.Pattern
	background spatial.Strategy
	result     pattern.Result
	ranges     []pattern.Range
}

// describeOutcome completes "It ...".
func describeOutcome(o pattern.Outcome) string {
	switch o.Behavior {
	case pattern.Dies:
		return "dies"
	case pattern.Grows:
		return strings.TrimSpace("grows " + o.Growth.Direction())
	case pattern.Unsettled:
		return "has not settled"
	case pattern.Splits:
		if walkers := len(o.Parts) - 1; o.Parts[walkers].Behavior() != pattern.Walks {
			return "splits into " + report.Count(walkers, "walker") + " and a part that stays"
		}
		return "splits into " + report.Count(len(o.Parts), "walker")
	}
	return motion(o.Period, o.Shift)
}

func (r *classifyReport) Text() []report.Table {
	v := r.result
	blocks := []report.Table{report.Paragraph(fmt.Sprintf("%s: %s without end, b = %s, %s",
		input.Line(r.Pattern), among(r.start.Cells(), r.background), num.String(r.run.Model.B), ruleWords(r.run)))}
	draw := func(f pattern.Pattern, beside ...string) (fits bool) {
		if fits = max(f.Width, f.Height) <= maxSketch; fits {
			blocks = append(blocks, sketch(f, r.background, beside...))
		}
		return fits
	}
	draw(r.start)
	blocks = append(blocks, report.Paragraph(r.describe()...))
	if v.Period > 0 && v.Transient > 0 {
		draw(v.Last, fmt.Sprint("at step ", v.Transient))
	}
	for _, part := range v.Parts {
		if f, does := part.Phases[0], motion(part.Period(), part.Shift); !draw(f, does) {
			blocks = append(blocks, report.Paragraph(fmt.Sprintf("  A part of %d x %d %s.", f.Width, f.Height, does)))
		}
	}
	holds := "This holds for "
	if !v.Behavior.Proved() {
		holds = "The same is seen for "
	}
	holds += v.Alike.String()
	if v.Identical.String() != v.Alike.String() {
		holds += ", and with the very same steps for " + v.Identical.String()
	}
	blocks = append(blocks, report.Paragraph(holds+"."))
	if !r.All {
		return blocks
	}
	var rows [][]string
	for _, each := range r.ranges {
		by := "not proved"
		if each.Behavior.Proved() {
			by = report.Int(each.Transient)
		}
		rows = append(rows, []string{each.Interval.String(), describeOutcome(each.Outcome), by})
	}
	return append(blocks, report.Table{Columns: append(report.Words("for", "it"), report.Numbers("by step")...), Rows: report.Rows(rows...)})
}

func (r *classifyReport) describe() []string {
	v, g := r.result, r.result.Growth
	it := "It " + describeOutcome(v.Outcome)
	state := fmt.Sprintf("After %s it has %s and spans %d x %d.", report.Count(v.Steps, "step"), report.Count(v.Last.Cells(), "cell"), v.Last.Width, v.Last.Height)
	switch {
	case v.Behavior == pattern.Grows:
		return []string{it + ". That is observed, not proved.", state,
			fmt.Sprintf("In the last %s its sides moved out by %d (left), %d (right), %d (top) and %d (bottom).", report.Count(g.Steps, "step"), g.Left, g.Right, g.Up, g.Down)}
	case v.Behavior == pattern.Unsettled:
		return []string{fmt.Sprintf("%s, nor widened by more than %s. Raise --steps to follow it further.", it, report.Count(r.Limits.Spread, "cell")), state}
	case v.Behavior == pattern.Dies:
		return []string{fmt.Sprintf("%s at step %d.", it, v.Transient)}
	case v.Behavior == pattern.Splits:
		return []string{fmt.Sprintf("%s. From step %d on, each goes its own way.", it, v.Transient)}
	case v.Transient == 0:
		return []string{it + ", from the start."}
	}
	return []string{fmt.Sprintf("%s, from step %d on.", it, v.Transient)}
}

// outcomeJSON has null for what a behavior does not have.
func outcomeJSON(o pattern.Outcome, i pattern.Interval) report.Object {
	var transient, period, displacement any
	if o.Behavior.Proved() {
		transient = o.Transient
	}
	if o.Period > 0 {
		period, displacement = o.Period, [2]int{o.Shift.X, o.Shift.Y}
	}
	return report.Object{}.With("fate", o.Behavior).With("proved", o.Behavior.Proved()).With("transient", transient).
		With("period", period).With("displacement", displacement).With("direction", o.Growth.Sides()).With("interval", intervalJSON(i))
}

// cycleJSON describes a pattern that comes back, with the rows of its first phase.
func cycleJSON(c pattern.Cycle, background spatial.Strategy) report.Object {
	return report.Object{}.With("fate", c.Behavior()).With("period", c.Period()).With("displacement", [2]int{c.Shift.X, c.Shift.Y}).
		With("cells", c.Phases[0].Cells()).With("rows", patternRows(c.Phases[0], background, pattern.Point{}))
}

func (r *classifyReport) JSON() report.Object {
	v := r.result
	o := append(report.Object{}.With("init", r.Pattern), ruleJSON(r.run)...).With("background", backgrounds()[r.background]).With("cells", r.start.Cells())
	o = append(o, outcomeJSON(v.Outcome, v.Alike)...).With("identical", intervalJSON(v.Identical)).With("steps", v.Steps)
	switch g := v.Growth; v.Behavior {
	case pattern.Grows:
		o = o.With("growth", map[string]int{"left": g.Left, "right": g.Right, "up": g.Up, "down": g.Down, "steps": g.Steps})
	case pattern.Splits:
		o = o.With("parts", report.ListOf(len(v.Parts), func(i int) report.Object { return cycleJSON(v.Parts[i], r.background) }))
	}
	if r.All {
		o = o.With("ranges", report.ListOf(len(r.ranges), func(i int) report.Object { return outcomeJSON(r.ranges[i].Outcome, r.ranges[i].Interval) }))
	}
	return o
}

func (r *classifyReport) CSV() report.Table {
	ranges := r.ranges
	if !r.All {
		ranges = []pattern.Range{{Interval: r.result.Alike, Outcome: r.result.Outcome}}
	}
	var rows [][]string
	for _, each := range ranges {
		numbers := make([]string, 4)
		if each.Behavior.Proved() {
			numbers[0] = report.Int(each.Transient)
		}
		if each.Period > 0 {
			numbers[1], numbers[2], numbers[3] = report.Int(each.Period), report.Int(each.Shift.X), report.Int(each.Shift.Y)
		}
		rows = append(rows, slices.Concat(intervalCells(each.Interval),
			[]string{string(each.Behavior), fmt.Sprint(each.Behavior.Proved()), strings.Join(each.Growth.Sides(), " ")}, numbers))
	}
	return report.Table{
		Columns: slices.Concat(intervalColumns(), report.Words("fate", "proved", "direction"), report.Numbers("transient", "period", "dx", "dy")),
		Rows:    report.Rows(rows...),
	}
}

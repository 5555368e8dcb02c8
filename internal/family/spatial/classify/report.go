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

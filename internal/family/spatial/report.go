package spatial

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
)

// first returns the first repeat, or nothing if it is missing.
func (t *latticeTally) first() latticeResult {
	if len(t.runs) == 0 || t.runs[0].repeat != 0 {
		return latticeResult{}
	}
	return t.runs[0]
}

func (t *latticeTally) absorbed() (runs int) {
	for _, r := range t.runs {
		if r.AbsorbedAt != nil {
			runs++
		}
	}
	return runs
}

func (t *latticeTally) Text() []report.Table {
	start := "start " + input.Line(t.Init)
	if t.P != nil {
		start += " with p = " + num.String(t.P)
	} else if t.Shares != nil {
		start += " with shares " + num.List(t.Shares)
	} else if t.Init == randomStart {
		start += " with equal shares"
	}
	blocks := append([]report.Table{t.describe(start)}, pairingTables(t.first().Pairings, t.Samples)...)
	if len(t.runs) == 0 {
		return append(blocks, report.Paragraph("No run has finished."))
	}
	blocks = append(blocks, t.lastStepTable(), report.Paragraph(t.summary()...))
	if first := strategyFigures + 2*len(t.Strategies); first < len(t.quantities) {
		columns := slices.Concat(report.Words("over those steps"), report.Numbers("mean"), t.intervalColumn())
		var rows [][]string
		for i, q := range t.quantities[first:] {
			name := strings.ReplaceAll(strings.TrimPrefix(q.name, "mean_"), "_", " ")
			if q.strategy != "" {
				name += ": " + q.strategy
			}
			rows = append(rows, append([]string{name}, t.cellsOf(first+i)...))
		}
		blocks = append(blocks, report.Table{Columns: columns, Rows: report.Rows(rows...)})
	}
	return blocks
}

// intervalColumn is absent from one run, whose steps are not independent.
func (t *latticeTally) intervalColumn() []report.Column {
	if len(t.runs) == 1 {
		return nil
	}
	return report.Numbers("95% interval")
}

func shownMeasure(m experiment.Measure) []string {
	cells := []string{report.Fixed(m.Mean, 4), report.Interval([2]float64{m.Low, m.High}, 4)}
	return cells[:min(2, m.Jobs)]
}

func (t *latticeTally) cellsOf(figure int) []string { return shownMeasure(t.measure(figure)) }

// lastStepTable is the table of the last step, with the mean shares of named strategies.
func (t *latticeTally) lastStepTable() report.Table {
	columns := slices.Concat(report.Words("after "+report.Count(t.Steps, "step")), report.Numbers("cells", "share"), t.intervalColumn())
	if t.Strategies != nil {
		columns = slices.Concat(columns, report.Numbers("mean share"), t.intervalColumn())
	}
	var rows [][]string
	cells := float64(t.cells())
	for i, name := range t.names() {
		m, mean := t.measure(cooperatorsFigure), []string(nil)
		if t.Strategies != nil {
			m, mean = t.measure(strategyFigures+2*i), t.cellsOf(strategyFigures+2*i+1)
		} else if i == 1 {
			m.Mean, m.Low, m.High = cells-m.Mean, cells-m.High, cells-m.Low
		}
		count := report.Fixed(m.Mean, min(1, len(t.runs)-1))
		m.Mean, m.Low, m.High = m.Mean/cells, m.Low/cells, m.High/cells
		rows = append(rows, slices.Concat([]string{name, count}, shownMeasure(m), mean))
	}
	return report.Table{Columns: columns, Rows: report.Rows(rows...)}
}

func (t *latticeTally) summary() []string {
	subject := "cooperation"
	if t.Strategies != nil {
		subject = "share of " + t.Strategies[0]
	}
	mean, variance := t.cellsOf(cooperationFigure), t.measure(varianceFigure)
	lines := []string{
		fmt.Sprintf("Mean %s over steps %d to %d: %s", subject, min(t.BurnIn+1, t.Steps), t.Steps, mean[0]),
		fmt.Sprintf("Its variance over those steps: %.3g", variance.Mean),
	}
	switch at := t.runs[0].AbsorbedAt; {
	case len(t.runs) > 1:
		lines[0] += fmt.Sprintf(" (95%% interval %s, from %d runs)", mean[1], len(t.runs))
		lines[1] += fmt.Sprintf(" (%.3g to %.3g)", variance.Low, variance.High)
		lines = append(lines, fmt.Sprintf("Absorbed: %d of the %d runs", t.absorbed(), len(t.runs)))
	case at != nil:
		lines = append(lines, fmt.Sprintf("Absorbed at step %d: nothing changes after it", *at))
	}
	if t.Sampled && len(t.runs) == 1 {
		lines = append(lines, "These figures rest on one sample of the payoffs. --repeats gives intervals that allow for its error.")
	} else if t.Sampled {
		lines = append(lines, samplesNote("runs", int64(len(t.runs))))
	} else if t.extraRuns != nil {
		lines = append(lines, fmt.Sprintf("The runs shared their checkpoint's one sample of the payoffs. To allow for its error,\nthe intervals reach %d more runs, each on an independent sample.", len(t.extraRuns)))
	}
	return lines
}

// row returns the keys that hold one value each, for one run or the mean of all.
func (t *latticeTally) row(r latticeResult) report.Object {
	o := slices.Concat(withNumber(t.place().With("init", t.Init), "p", t.P), t.edgesAndTies())
	o = o.With("steps", t.Steps).With("burn_in", t.BurnIn).With("seed", r.Seed).With("cells", t.cells())
	return t.withFigures(o, r)
}

func (t *latticeTally) withFigures(o report.Object, r latticeResult) report.Object {
	for i, value := range r.figures {
		o = o.With(t.quantities[i].key(), value)
	}
	return o
}

func (t *latticeTally) JSON() report.Object {
	var o report.Object
	if len(t.runs) == 1 {
		o = t.row(t.runs[0]).With("absorbed_at", t.runs[0].AbsorbedAt)
	} else {
		o = t.summaryJSON()
	}
	o = slices.Concat(o.With("repeats", len(t.runs)), t.rules(), t.game(t.first().Pairings))
	if t.Shares != nil {
		o = o.With("shares", jsonNumbers(t.Shares))
	}
	if sizes := t.first().Clusters; sizes != nil {
		o = o.With("cluster_sizes", report.ListOf(len(sizes), func(i int) clusterCount { return sizes[i] }))
	}
	if len(t.runs) == 1 {
		return o
	}
	return o.With("runs", report.ListOf(len(t.runs), func(i int) report.Object {
		r := t.runs[i]
		return t.withFigures(report.Object{}.With("repeat", r.repeat).With("seed", r.Seed), r).With("absorbed_at", r.AbsorbedAt)
	}))
}

func (t *latticeTally) summaryJSON() report.Object {
	means := latticeResult{Seed: t.Seed}
	if len(t.runs) == 0 {
		return t.row(means)
	}
	var intervals report.Object
	for i, q := range t.quantities {
		m := t.measure(i)
		means.figures = append(means.figures, json.Number(report.Float(m.Mean)))
		intervals = intervals.With(q.key(), [2]float64{m.Low, m.High})
	}
	return t.row(means).With("ci95", intervals[cooperationFigure].Value).With("intervals", intervals).With("absorbed", t.absorbed())
}

// CSV has a row for each run.
func (t *latticeTally) CSV() report.Table {
	line := func(r latticeResult) report.Table {
		var absorbedAt json.Number
		if r.AbsorbedAt != nil {
			absorbedAt = json.Number(report.Int(*r.AbsorbedAt))
		}
		return slices.Concat(t.row(r).With("absorbed_at", absorbedAt).With("repeat", r.repeat), t.rules(), t.payoffColumns()).Row()
	}
	return report.Table{Columns: line(latticeResult{figures: make([]json.Number, len(t.quantities))}).Columns, Rows: func(yield func([]string) bool) {
		for _, r := range t.runs {
			for row := range line(r).Rows {
				if !yield(row) {
					return
				}
			}
		}
	}}
}

// widestPairings is the most agents whose matrix fits a screen.
const widestPairings = 10

// pairingTables lays the pairings out as a matrix, and says how they were found.
func pairingTables(all []repeatedfamily.Pairing, samples int) []report.Table {
	if len(all) == 0 {
		return nil
	}
	n := int(math.Sqrt(float64(len(all))))
	t := report.Table{Title: "Payoff a round, to the row's agent", Columns: report.Words("")}
	rows, methods := make([][]string, n), map[string]int{}
	for i, p := range all {
		if i < n {
			t.Columns = append(t.Columns, report.Numbers(p.Opponent)...)
			rows[i] = []string{all[i*n].Agent}
		}
		cell := num.String(p.Fraction)
		methods[p.Method]++
		switch p.Method {
		case repeatedfamily.ComputedPairing:
			cell = "~" + report.Fixed(p.Payoff, 4)
		case repeatedfamily.SampledPairing:
			cell = report.Fixed(p.Payoff, 4) + " ± " + report.Fixed(max(p.CI95[1]-p.Payoff, p.Payoff-p.CI95[0]), 4)
		}
		rows[i/n] = append(rows[i/n], cell)
	}
	t.Rows = report.Rows(rows...)
	if n > widestPairings {
		return []report.Table{report.Paragraph(fmt.Sprintf("Payoffs of pairings: %d exact, %d computed and %d sampled. --format json lists them.",
			methods[repeatedfamily.ExactPairing], methods[repeatedfamily.ComputedPairing], methods[repeatedfamily.SampledPairing]))}
	}
	var notes []string
	if methods[repeatedfamily.ComputedPairing] > 0 {
		notes = append(notes, "~ marks an expected value, computed without sampling.")
	}
	if methods[repeatedfamily.SampledPairing] > 0 {
		notes = append(notes, "± marks a mean sampled from "+report.Int(samples)+" matches in each seating, with its 95% interval.")
	}
	switch {
	case notes == nil:
		notes = []string{"Every payoff is exact."}
	case methods[repeatedfamily.ExactPairing] > 0:
		notes = append(notes, "The others are exact.")
	}
	return []report.Table{t, report.Paragraph(notes...)}
}

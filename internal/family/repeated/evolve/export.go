package evolve

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/report"
)

// Exports makes Evolution an [experiment.Exporter], of its trajectory as a table or a plot.
func (*Evolution) Exports() []string { return append(chart.Extensions(), ".csv") }

func (r *evolutionReport) export(ctx context.Context, exports []experiment.Export) (err error) {
	for _, out := range exports {
		switch {
		case out.Extension == ".csv":
			err = report.Write(ctx, out, trajectoryReport{r}, report.CSV)
		case r.Plot == simplexPlot:
			err = r.simplex().Figure().Write(ctx, out, out.Extension)
		default:
			err = r.lines().Figure().Write(ctx, out, out.Extension)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// A trajectoryReport has a line of CSV for each time and strategy.
type trajectoryReport struct{ *evolutionReport }

func (r trajectoryReport) CSV() report.Table {
	t := report.Table{Columns: slices.Concat(report.Numbers("time"), report.Words("population", "agent"), report.Numbers("share"))}
	values := [][][]float64{r.shares}
	if r.low != nil {
		t.Columns = append(t.Columns, report.Numbers("ci95_low", "ci95_high")...)
		values = append(values, r.low, r.high)
	}
	if r.first != nil {
		t.Columns = append(t.Columns, report.Numbers("first_run")...)
		values = append(values, r.first)
	}
	t.Rows = func(yield func([]string) bool) {
		for sample, time := range r.times {
			for i, f := range r.finalShares {
				row := []string{report.Float(time), f.Population, f.Agent}
				for _, series := range values {
					row = append(row, report.Float(series[i][sample]))
				}
				if !yield(row) {
					return
				}
			}
		}
	}
	return t
}

func (r *evolutionReport) lines() chart.Lines {
	n, averaged := len(r.times), r.Process == moranProcess && r.Runs > 1
	l := chart.Lines{Title: r.title(), Subtitle: r.describeProcess(), X: chart.Axis{Label: "Time"}, Panels: make([]chart.Panel, len(r.populations))}
	if r.Process == moranProcess {
		l.X.Label = "Generation"
		// Nothing is left to show after the last run's fixation.
		moves := func(shares []float64) bool { return shares[n-1] != shares[n-3] || shares[n-1] != shares[n-2] }
		for r.Mutation.Sign() == 0 && r.unfixed == 0 && n > 3 && !slices.ContainsFunc(r.shares, moves) {
			n--
		}
	}
	l.X.Max = r.times[n-1]
	for i, s := range r.strategies {
		panel, curve := &l.Panels[s.role], chart.Curve{Name: s.name, X: r.times[:n], Y: r.shares[i][:n]}
		panel.Y = chart.Axis{Label: "Share of the population", Max: 1}
		if r.twoPopulations() {
			panel.Y.Label = fmt.Sprintf("Share of the %v population", s.role)
		}
		if averaged {
			panel.Y.Label += ": the mean of the runs"
		}
		if averaged || r.Process == replicatorProcess && r.low != nil {
			panel.Y.Label += ", with its 95% interval"
			curve.Low, curve.High = r.low[i][:n], r.high[i][:n]
		}
		panel.Curves = append(panel.Curves, curve)
	}
	for i := range l.Panels {
		// Many strategies may all stay small.
		p, peak := &l.Panels[i], 0.0
		for _, c := range p.Curves {
			peak = max(peak, slices.Max(slices.Concat(c.Y, c.High)))
		}
		if len(p.Curves) > 3 {
			tick := chart.RoundUp(peak / 6)
			p.Y.Max = tick * math.Ceil(peak/tick)
		}
	}
	return l
}

func (r *evolutionReport) flow(shares [3]float64) [3]float64 {
	v, _ := r.velocity(shares[:]) // the run has checked the settings
	return [3]float64(v)
}

func (r *evolutionReport) rests() []chart.Rest { return chart.FindRests(r.flow, r.noise) }

func (r *evolutionReport) simplex() chart.Simplex {
	s := chart.Simplex{Title: r.title(), Subtitle: r.describeProcess(), Flow: r.flow, Noise: r.noise, FlowName: "flow", PathName: "trajectory", Rests: r.rests()}
	path := r.shares
	if r.Process == moranProcess {
		path = r.first
		s.Jagged = true
		s.FlowName, s.PathName = "expected change", "first run"
	}
	for i, one := range r.strategies {
		s.Corners[i] = one.name
	}
	for sample := range r.times {
		s.Path = append(s.Path, [3]float64{path[0][sample], path[1][sample], path[2][sample]})
	}
	return s
}

package sweep

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

var (
	_ report.Warner      = (*summaryReport)(nil)
	_ experiment.Failure = (*summaryReport)(nil)
)

// widestText is the most measures that a sweep shows to a person.
const widestText = 2

// Summary returns the report of the command itself if nothing is swept, and else each point's measures.
// After writing it, ask [Results.Err].
func (r *Results) Summary(ctx context.Context) (own report.Report, err error) {
	if len(r.Axes) == 0 {
		err = r.Points(ctx, func(p *PointResult) error {
			if p.Done > 0 {
				own = p.Report()
			}
			return nil
		})
	}
	if own == nil {
		own = &summaryReport{Results: r, ctx: ctx}
	}
	return own, err
}

// A summaryReport has each point's measures, which it tallies as it is written.
type summaryReport struct {
	*Results
	ctx context.Context
	// models are those of the rows that have been read.
	models Models
}

// rows yields one for each point and subject, such as an agent. cells words the subject's measures.
func (s *summaryReport) rows(cells func([]experiment.Measure) []report.Cell) iter.Seq[[]report.Cell] {
	return func(yield func([]report.Cell) bool) {
		s.recordError(s.Points(s.ctx, func(p *PointResult) error {
			s.models.Add(p)
			if p.Done == 0 {
				return nil
			}
			var subjects []string
			measures := map[string][]experiment.Measure{}
			for _, m := range p.Measures() {
				labels, _ := report.Marshal(m.Labels)
				if measures[string(labels)] == nil {
					subjects = append(subjects, string(labels))
				}
				measures[string(labels)] = append(measures[string(labels)], m)
			}
			for _, subject := range subjects {
				own := measures[subject]
				row := appendCells(report.Flatten(p.Sweep), report.Flatten([]byte(subject)), store.LanePrefix)
				row = append(row, report.Cell{Name: "jobs", Text: report.Int(own[0].Jobs), Plain: true})
				if !yield(appendCells(row, cells(own), "mean_")) {
					return errStop
				}
			}
			return nil
		}))
	}
}

func (s *summaryReport) Text() []report.Table {
	heading := fmt.Sprintf("%s %s: %d of %s", s.Family, s.Command, s.Done, report.Count(s.Jobs, "job"))
	if s.Seed != "" {
		heading += ", seed " + s.Seed
	}
	if s.Title != "" {
		heading = input.Line(s.Title) + "\n" + heading
	}
	more := false
	table := report.Tabulate(s.rows(func(measures []experiment.Measure) (cells []report.Cell) {
		more = more || len(measures) > widestText
		for _, m := range measures[:min(widestText, len(measures))] {
			decimals, interval := 4, "-"
			for size := math.Abs(m.Mean); size >= 10 && decimals > 1; size /= 10 {
				decimals--
			}
			for size := math.Abs(m.Mean); size > 0 && size < 0.001 && decimals < 9; size *= 10 {
				decimals++
			}
			if bounded(m) {
				interval = report.Interval([2]float64{m.Low, m.High}, decimals)
			}
			cells = append(cells,
				report.Cell{Name: strings.ReplaceAll(m.Name, "_", " "), Text: report.Fixed(m.Mean, decimals), Plain: true},
				report.Cell{Name: intervalOf + m.Name, Text: interval, Plain: true})
		}
		return cells
	}))
	for i, c := range table.Columns {
		if strings.HasPrefix(c.Name, intervalOf) {
			table.Columns[i].Name = "95% interval"
		}
	}
	if s.models != nil {
		heading += "\n" + s.models.String()
	}
	blocks := []report.Table{report.Paragraph(heading)}
	if len(table.Columns) > 0 {
		blocks = append(blocks, table)
	}
	if more {
		blocks = append(blocks, report.Paragraph("--format csv and --format json have more measures."))
	}
	return blocks
}

// intervalOf keeps the columns of intervals apart until the table is made.
const intervalOf = "\x00"

func bounded(m experiment.Measure) bool {
	return !math.IsNaN(m.Low+m.High) && !math.IsInf(m.Low+m.High, 0)
}

func (s *summaryReport) CSV() report.Table {
	return report.Tabulate(s.rows(func(measures []experiment.Measure) (cells []report.Cell) {
		for _, m := range measures {
			low, high := "", ""
			if bounded(m) {
				low, high = report.Float(m.Low), report.Float(m.High)
			}
			cells = append(cells,
				report.Cell{Name: m.Name, Text: report.Float(m.Mean), Plain: true},
				report.Cell{Name: m.Name + experiment.LowSuffix, Text: low, Plain: true},
				report.Cell{Name: m.Name + experiment.HighSuffix, Text: high, Plain: true})
		}
		return cells
	}))
}

func (s *summaryReport) JSON() report.Object {
	return s.headingJSON().With("points", report.List(func(yield func(any) bool) {
		s.recordError(s.Points(s.ctx, func(p *PointResult) error {
			measures := []report.Object{}
			o := report.Object{}.With("sweep", p.Sweep).With("jobs", p.Jobs).With("done", p.Done)
			if p.Done == 0 {
				return stopUnless(yield(o.With("measures", measures)))
			}
			for _, m := range p.Measures() {
				var ci95 *[2]float64
				if bounded(m) {
					ci95 = &[2]float64{m.Low, m.High}
				}
				measures = append(measures, slices.Clone(m.Labels).With("name", m.Name).With("mean", m.Mean).With("ci95", ci95).With("jobs", m.Jobs))
			}
			o = o.With("measures", measures)
			if own := p.Report(); own != nil {
				o = o.With("report", own.JSON())
			}
			return stopUnless(yield(o))
		}))
	}))
}

// mostModels bounds a heading, since every point of a sweep may have a graph of its own.
const mostModels = 4

// Models lists the ways in which a sweep's points were played that its file need not show, such as with self-play.
type Models []string

// Add notes a point's model, if it has one.
func (m *Models) Add(p *PointResult) {
	described, ok := p.Tally.(experiment.ModelDescriber)
	if ok && len(*m) <= mostModels && !slices.Contains(*m, described.Model()) {
		*m = append(*m, described.Model())
	}
}

func (m Models) String() string {
	if len(m) > mostModels {
		return strings.Join(m[:mostModels], "; ") + "; and more, which JSON gives for each point"
	}
	return strings.Join(m, "; ")
}

package experiment

import (
	"math"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
)

// singleJobMetadata are stored.
type singleJobMetadata struct {
	// Chance is false if every repeat is the same.
	Chance bool `json:"chance"`
}

// A figure that has an interval of its own comes with two more, whose names end in these.
const LowSuffix, HighSuffix = "_ci95_low", "_ci95_high"

// MayBeBiased is true in a record whose figures could be off in a way that no number of repeats averages out.
const MayBeBiased = "may_be_biased"

// A singleJobTally averages each figure in the records. A truth value counts as 0 or 1.
type singleJobTally struct {
	singleJobMetadata
	names   []string
	figures map[string]*stats.Running
	biased  bool
}

func (t *singleJobTally) Add(_ int, _ int64, record []byte) error {
	if t.figures == nil {
		t.figures = map[string]*stats.Running{}
	}
	for _, cell := range report.Flatten(record) {
		x, err := strconv.ParseFloat(cell.Text, 64)
		switch cell.Text {
		case "true":
			x, err = 1, nil
		case "false":
			x, err = 0, nil
		}
		if !cell.Plain || err != nil {
			continue
		}
		if cell.Name == MayBeBiased {
			t.biased = t.biased || x > 0
			continue
		}
		if t.figures[cell.Name] == nil {
			t.names, t.figures[cell.Name] = append(t.names, cell.Name), new(stats.Running)
		}
		t.figures[cell.Name].Add(x)
	}
	return nil
}

func (*singleJobTally) Report() report.Report { return nil }

func (t *singleJobTally) Measures() (measures []Measure) {
	for _, name := range t.names {
		if strings.HasSuffix(name, LowSuffix) || strings.HasSuffix(name, HighSuffix) {
			continue
		}
		figure, low, high := t.figures[name], t.figures[name+LowSuffix], t.figures[name+HighSuffix]
		m := Measure{Name: name, Jobs: figure.Len(), Mean: figure.Mean()}
		var below, above float64
		switch {
		case low != nil && high != nil:
			below, above = m.Mean-low.Mean(), high.Mean()-m.Mean
			if !t.biased {
				below, above = below/math.Sqrt(float64(m.Jobs)), above/math.Sqrt(float64(m.Jobs))
			}
		case t.Chance:
			below, above = figure.Margin(), figure.Margin()
		}
		m.Low, m.High = m.Mean-below, m.Mean+above
		measures = append(measures, m)
	}
	return measures
}

package experiment

import (
	"math"
	"slices"
	"strconv"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
)

// wholeFacts are stored.
type wholeFacts struct {
	// Chance is false if every repeat is the same.
	Chance bool `json:"chance"`
}

// A wholeTally averages each figure in the records. A truth value counts as 0 or 1.
type wholeTally struct {
	wholeFacts
	names   []string
	figures []stats.Running
}

func (t *wholeTally) Add(_ int, _ int64, record []byte) error {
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
		i := slices.Index(t.names, cell.Name)
		if i < 0 {
			i, t.names, t.figures = len(t.names), append(t.names, cell.Name), append(t.figures, stats.Running{})
		}
		t.figures[i].Add(x)
	}
	return nil
}

func (*wholeTally) Report() report.Report { return nil }

func (t *wholeTally) Measures() (measures []Measure) {
	for i, name := range t.names {
		m := Measure{Name: name, Jobs: t.figures[i].Len(), Low: math.NaN(), High: math.NaN()}
		mean, margin := t.figures[i].Mean()
		if m.Mean = mean; m.Jobs > 1 || !t.Chance {
			m.Low, m.High = mean-margin, mean+margin
		}
		measures = append(measures, m)
	}
	return measures
}

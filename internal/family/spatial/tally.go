package spatial

import (
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/family/spatial/observable"
	"github.com/agon/agon/internal/num"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
	"github.com/agon/agon/spatial"
)

// A latticeMetadata describes a run. It is stored as JSON.
type latticeMetadata struct {
	modelMetadata
	Init    string      `json:"init"`
	P       *big.Rat    `json:"p,omitempty"`
	Shares  []*big.Rat  `json:"shares,omitempty"`
	Steps   int64       `json:"steps"`
	BurnIn  int64       `json:"burn_in"`
	Every   int64       `json:"every"`
	Measure []string    `json:"measure,omitempty"`
	Repeats int64       `json:"repeats"`
	Seed    random.Seed `json:"seed"`
}

// The places of the figures that every run has. A count and a mean share for each named strategy follow.
const (
	cooperatorsFigure = iota
	cooperationFigure
	varianceFigure
	strategyFigures
)

// figures lists the numbers in a run's record.
func (m *latticeMetadata) figures() []quantity {
	cells := float64(m.cells())
	all := []quantity{{name: "cooperators", most: cells}, {name: "mean_cooperation", most: 1}, {name: "cooperation_variance", most: 0.25}}
	for _, s := range m.Strategies {
		all = append(all, quantity{name: "count", strategy: s, most: cells}, quantity{name: "mean_share", strategy: s, most: 1})
	}
	for _, q := range m.measured() {
		q.name = "mean_" + strings.TrimPrefix(q.name, "mean_") // a record has its mean over steps
		all = append(all, q)
	}
	return all
}

// A clusterCount says how many clusters of a strategy have a certain size.
type clusterCount struct {
	Strategy string `json:"strategy"`
	Cells    int64  `json:"cells"`
	Clusters int64  `json:"clusters"`
}

func clusterSizes(strategies []string, sizes [][]spatial.ClusterSize) (all []clusterCount) {
	for i, name := range strategies {
		for _, s := range sizes[i] {
			all = append(all, clusterCount{Strategy: name, Cells: s.Cells, Clusters: s.Clusters})
		}
	}
	return all
}

// A latticeResult is a record that has been read.
type latticeResult struct {
	repeat     int64
	figures    []json.Number
	Seed       random.Seed              `json:"seed"`
	AbsorbedAt *int64                   `json:"absorbed_at"`
	Pairings   []repeatedfamily.Pairing `json:"pairings"`
	Clusters   []clusterCount           `json:"cluster_sizes"`
}

// A latticeTally sums the records of a run's repeats, and is also their report.
type latticeTally struct {
	latticeMetadata
	quantities []quantity
	// samples holds each figure in whole parts of the unit, so that sums are exact.
	samples []stats.Outcomes
	unit    *big.Int
	runs    []latticeResult
	// extraRuns only widen the intervals: see [latticeRun.shareSample].
	extraRuns []latticeResult
	// nearExtinction says that a strategy may well come down to a few cells in a run.
	nearExtinction bool
}

// Tally makes Lattice an [experiment.Planner].
func (*Lattice) Tally(data []byte) (experiment.Tally, error) {
	var m latticeMetadata
	if err := readMetadata(data, &m, &m.modelMetadata); err != nil {
		return nil, err
	}
	return newLatticeTally(m), nil
}

func newLatticeTally(m latticeMetadata) *latticeTally {
	t := &latticeTally{latticeMetadata: m, quantities: m.figures(), unit: new(big.Int).Exp(big.NewInt(10), big.NewInt(30), nil)}
	t.samples = make([]stats.Outcomes, len(t.quantities))
	t.nearExtinction = m.restsOnFewCells()
	return t
}

func (t *latticeTally) Add(_ int, repeat int64, record []byte) error {
	r := latticeResult{repeat: repeat}
	var fields map[string]json.RawMessage
	if json.Unmarshal(record, &r) != nil || json.Unmarshal(record, &fields) != nil {
		return fmt.Errorf("the record of repeat %d is damaged", repeat)
	}
	parts := make([]*big.Int, len(t.quantities))
	for i, q := range t.quantities {
		value, ok := new(big.Rat).SetString(string(fields[q.key()]))
		if !ok {
			return fmt.Errorf("the record of repeat %d has no %s", repeat, q.key())
		}
		r.figures = append(r.figures, json.Number(fields[q.key()]))
		parts[i] = num.Scale(repeatedfamily.Nearest(value, t.unit), t.unit)
	}
	if repeat >= t.Repeats {
		t.extraRuns = append(t.extraRuns, r)
		return nil
	}
	for i, n := range parts {
		t.samples[i].Add(n)
	}
	t.runs = append(t.runs, r)
	t.nearExtinction = t.nearExtinction || t.endsWithFewCells(r)
	return nil
}

func (t *latticeTally) Measures() []experiment.Measure {
	if len(t.runs) == 0 {
		return nil
	}
	// With more than two strategies, the first one's share is no summary.
	var chief, others []experiment.Measure
	for i, q := range t.quantities {
		if many := len(t.Strategies) > 2; many && q.name == "mean_share" || !many && i == cooperationFigure {
			chief = append(chief, t.measure(i))
		} else {
			others = append(others, t.measure(i))
		}
	}
	return append(chief, others...)
}

func (t *latticeTally) Report() report.Report { return t }

// A quantity is a number that describes a step or a run, and its bounds.
type quantity struct {
	name string
	// strategy is "" unless there is one such quantity for each.
	strategy    string
	least, most float64
}

func (q quantity) key() string {
	if q.strategy == "" {
		return q.name
	}
	return q.name + "_" + q.strategy
}

// measured lists what [observable.Read] gives.
func (m *latticeMetadata) measured() (all []quantity) {
	cells := float64(m.cells())
	for _, name := range m.Measure {
		switch name {
		case observable.Changes:
			all = append(all, quantity{name: "changes", most: cells})
		case observable.Payoff:
			games := 9.0
			if m.Graph != "" {
				games = cells
			}
			reach := min(m.Reach*games, math.MaxFloat64)
			all = append(all, quantity{name: "mean_payoff", least: -reach, most: reach})
		case observable.Clusters:
			for _, s := range m.names() {
				all = append(all, quantity{name: "clusters", strategy: s, most: cells}, quantity{name: "mean_cluster_size", strategy: s, most: cells}, quantity{name: "largest_cluster", strategy: s, most: cells})
			}
		case observable.Drift:
			all = append(all, quantity{name: "drift_x", least: -1, most: 1}, quantity{name: "drift_y", least: -1, most: 1})
		}
	}
	return all
}

// measure returns a figure's mean over the runs, of which there must be some. Its interval reaches the mean of each sample's own runs.
func (t *latticeTally) measure(figure int) experiment.Measure {
	q := t.quantities[figure]
	e := t.samples[figure].Mean(t.unit, q.least, q.most, t.plausible(figure)...)
	m := experiment.Measure{Labels: withText(nil, "strategy", q.strategy), Name: q.name, Mean: num.Float(e.Mean), Low: e.Low, High: e.High, Jobs: int64(len(t.runs))}
	for _, r := range t.extraRuns {
		value, _ := r.figures[figure].Float64()
		m.Low, m.High = min(m.Low, value), max(m.High, value)
	}
	if !t.Sampled {
		return m
	}
	var sums, runs [independentSamples]float64
	for _, r := range t.runs {
		value, _ := r.figures[figure].Float64()
		sums[r.repeat%independentSamples] += value
		runs[r.repeat%independentSamples]++
	}
	for i, n := range runs {
		if n > 0 {
			m.Low, m.High = min(m.Low, sums[i]/n), max(m.High, sums[i]/n)
		}
	}
	return m
}

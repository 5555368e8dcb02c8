package experiment

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/random"
)

type fixationFacts struct {
	spatialFacts
	Mutant   string      `json:"mutant"`
	Resident string      `json:"resident"`
	Trials   int64       `json:"trials"`
	MaxSteps int64       `json:"max_steps"`
	Seed     random.Seed `json:"seed"`
}

// A fixationRecord says how a block of trials ended. Only the first block's has the pairings.
type fixationRecord struct {
	Fixed     int64     `json:"fixed"`
	Lost      int64     `json:"lost"`
	Undecided int64     `json:"undecided"`
	Pairings  []pairing `json:"pairings,omitempty"`
}

// A fixationTally is also the report.
type fixationTally struct {
	fixationFacts
	fixationRecord
	blocks int64
}

// Tally makes Fixation a [Planner].
func (*Fixation) Tally(data []byte) (Tally, error) {
	t := &fixationTally{}
	if err := readFacts(data, &t.fixationFacts, &t.spatialFacts); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *fixationTally) Add(_ int, block int64, record []byte) error {
	var r fixationRecord
	if err := json.Unmarshal(record, &r); err != nil {
		return fmt.Errorf("the record of block %d is damaged: %w", block, err)
	}
	t.Fixed, t.Lost, t.Undecided, t.blocks = t.Fixed+r.Fixed, t.Lost+r.Lost, t.Undecided+r.Undecided, t.blocks+1
	if r.Pairings != nil {
		t.Pairings = r.Pairings
	}
	return nil
}

func (t *fixationTally) Report() report.Report { return t }

func (t *fixationTally) trials() int64 { return t.Fixed + t.Lost + t.Undecided }

// estimates returns the probability, and N times it. Their intervals allow for
// every undecided trial to be lost, or to fix.
func (t *fixationTally) estimates() (probability, relative Measure) {
	m := Measure{Name: "fixation_probability", High: 1, Jobs: t.blocks}
	if n := t.trials(); n > 0 {
		m.Mean, m.Low, m.High = float64(t.Fixed)/float64(n), wilson(t.Fixed, n)[0], wilson(t.Fixed+t.Undecided, n)[1]
	}
	cells := float64(t.cells())
	return m, Measure{nil, "relative_fixation", float64(t.Fixed) * cells / float64(max(1, t.trials())), m.Low * cells, m.High * cells, m.Jobs}
}

func (t *fixationTally) Measures() []Measure {
	if t.blocks == 0 {
		return nil
	}
	probability, relative := t.estimates()
	return []Measure{relative, probability}
}

func (t *fixationTally) Text() []report.Table {
	probability, relative := t.estimates()
	row := func(name string, m Measure, decimals int) []string {
		return []string{name, report.Fixed(m.Mean, decimals), report.Fixed(m.Low, decimals) + " to " + report.Fixed(m.High, decimals)}
	}
	verdict := "The trials do not tell it from a neutral mutant, for which that is 1."
	if relative.Low > 1 {
		verdict = "Selection favours the mutant: for a neutral one that is 1."
	} else if relative.High < 1 {
		verdict = "Selection opposes the mutant: for a neutral one that is 1."
	}
	fates := fmt.Sprintf("Mutant %s, residents %s: fixed in %d of %s", t.Mutant, t.Resident, t.Fixed, report.Count(t.trials(), "trial"))
	if t.Undecided > 0 {
		fates += fmt.Sprintf("\nUndecided, as frozen or still mixed after %s: %d. The intervals allow for either fate.", report.Count(t.MaxSteps, "step"), t.Undecided)
	}
	return slices.Concat([]report.Table{t.describe()}, pairingTables(t.Pairings, t.Samples), []report.Table{report.Paragraph(fates), {
		Columns: slices.Concat(report.Words(""), report.Numbers("estimate", "95% interval")),
		Rows:    report.Rows(row("fixation probability", probability, 2+len(report.Int(t.cells()))), row(fmt.Sprintf("times N = %d", t.cells()), relative, 3)),
	}, report.Paragraph(verdict)})
}

// row returns the keys that hold one value each, with each interval as add writes it.
func (t *fixationTally) row(add func(o report.Object, prefix string, m Measure) report.Object) report.Object {
	probability, relative := t.estimates()
	o := slices.Concat(t.place(), t.edgesAndTies(), t.rules()).With("mutant", t.Mutant).With("resident", t.Resident).
		With("max_steps", t.MaxSteps).With("seed", t.Seed).With("cells", t.cells()).
		With("trials", t.trials()).With("fixed", t.Fixed).With("lost", t.Lost).With("undecided", t.Undecided)
	o = add(o.With(probability.Name, probability.Mean), "", probability)
	return add(o.With(relative.Name, relative.Mean), "relative_", relative)
}

func (t *fixationTally) JSON() report.Object {
	return append(t.row(func(o report.Object, prefix string, m Measure) report.Object {
		return o.With(prefix+"ci95", [2]float64{m.Low, m.High})
	}), t.game(t.Pairings)...)
}

func (t *fixationTally) CSV() report.Table {
	return append(t.row(func(o report.Object, prefix string, m Measure) report.Object {
		return o.With(prefix+"ci95_low", m.Low).With(prefix+"ci95_high", m.High)
	}), t.payoffColumns()...).Row()
}

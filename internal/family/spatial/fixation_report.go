package spatial

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/agon/agon/internal/experiment"
	repeatedfamily "github.com/agon/agon/internal/family/repeated"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
)

// A fixationMetadata describes a series of trials. It is stored as JSON.
type fixationMetadata struct {
	modelMetadata
	Mutant   string      `json:"mutant"`
	Resident string      `json:"resident"`
	Trials   int64       `json:"trials"`
	MaxSteps int64       `json:"max_steps"`
	Seed     random.Seed `json:"seed"`
	// Redrawn says that a random graph is drawn again after every [graphTrials].
	Redrawn bool `json:"redrawn,omitempty"`
}

// trialCounts say how some trials ended.
type trialCounts struct {
	Fixed     int64 `json:"fixed"`
	Lost      int64 `json:"lost"`
	Undecided int64 `json:"undecided"`
	// On redrawn graphs, these count the pairs of trials on one graph of which just one fixed, and just one was lost.
	FixedAndNot int64 `json:"fixed_and_not,omitempty"`
	LostAndNot  int64 `json:"lost_and_not,omitempty"`
}

func (c *trialCounts) add(other trialCounts) {
	c.Fixed += other.Fixed
	c.Lost += other.Lost
	c.Undecided += other.Undecided
	c.FixedAndNot += other.FixedAndNot
	c.LostAndNot += other.LostAndNot
}

func (c *trialCounts) trials() int64 { return c.Fixed + c.Lost + c.Undecided }

// A fixationRecord says how a block of trials ended. Only the first block's has the pairings.
type fixationRecord struct {
	trialCounts
	// BySample splits the counts by the sample of payoffs that the trials used. It is nil if none is sampled.
	BySample []trialCounts            `json:"by_sample,omitempty"`
	Pairings []repeatedfamily.Pairing `json:"pairings,omitempty"`
}

// A fixationTally sums the records of blocks of trials, and is also their report.
type fixationTally struct {
	fixationMetadata
	fixationRecord
	blocks int64
}

// Tally makes Fixation an [experiment.Planner].
func (*Fixation) Tally(data []byte) (experiment.Tally, error) {
	t := &fixationTally{}
	return t, readMetadata(data, &t.fixationMetadata, &t.modelMetadata)
}

func (t *fixationTally) Add(_ int, block int64, record []byte) error {
	var r fixationRecord
	if err := json.Unmarshal(record, &r); err != nil {
		return fmt.Errorf("the record of block %d is damaged: %w", block, err)
	}
	t.add(r.trialCounts)
	t.blocks++
	for i, counts := range r.BySample {
		if i == len(t.BySample) {
			t.BySample = append(t.BySample, trialCounts{})
		}
		t.BySample[i].add(counts)
	}
	if r.Pairings != nil {
		t.Pairings = r.Pairings
	}
	return nil
}

func (t *fixationTally) Report() report.Report { return t }

// interval returns the 95% interval for the probability of an ending that count of the trials had.
func (t *fixationTally) interval(count, mixedPairs int64) [2]float64 {
	trials := t.trials()
	if !t.Redrawn {
		return chanceInterval(count, trials)
	}
	// Trials on one graph may tend to end alike, which shows as fewer mixed pairs. They are then worth
	// fewer independent trials, and with no mixed pair to tell otherwise, a graph is worth just one.
	variance := float64(count) * float64(trials-count) / float64(trials)
	worth := math.Ceil(float64(trials) / max(1, graphTrials-float64(mixedPairs)/(variance+1)))
	share := float64(count) / float64(trials)
	low := chanceInterval(int64(math.Floor(share*worth)), int64(worth))[0]
	high := chanceInterval(int64(math.Ceil(share*worth)), int64(worth))[1]
	return [2]float64{low, high}
}

// chanceInterval is Wilson's interval, but for up to three successes or failures. There Wilson's
// holds as little as 84% of the time, and Poisson's bound is used (Brown, Cai and DasGupta, 2001).
func chanceInterval(successes, trials int64) [2]float64 {
	poisson := [...]float64{0, 0.0512, 0.3553, 0.8176}
	ci := stats.Wilson(successes, trials)
	if successes < int64(len(poisson)) {
		ci[0] = min(ci[0], poisson[successes]/float64(trials))
	}
	if failures := trials - successes; failures < int64(len(poisson)) {
		ci[1] = max(ci[1], 1-poisson[failures]/float64(trials))
	}
	return ci
}

// estimates returns the probability, and N times it. Their intervals allow for
// every undecided trial to be lost, or to fix, and reach every sample's own estimate.
func (t *fixationTally) estimates() (probability, relative experiment.Measure) {
	m := experiment.Measure{Name: "fixation_probability", High: 1, Jobs: t.blocks}
	if n := t.trials(); n > 0 {
		m.Mean = float64(t.Fixed) / float64(n)
		m.Low = t.interval(t.Fixed, t.FixedAndNot)[0]
		m.High = t.interval(t.Fixed+t.Undecided, t.LostAndNot)[1]
	}
	for _, s := range t.BySample {
		n := float64(max(1, s.trials()))
		m.Low, m.High = min(m.Low, float64(s.Fixed)/n), max(m.High, float64(s.Fixed+s.Undecided)/n)
	}
	cells := float64(t.cells())
	return m, experiment.Measure{Name: "relative_fixation", Mean: float64(t.Fixed) * cells / float64(max(1, t.trials())), Low: m.Low * cells, High: m.High * cells, Jobs: m.Jobs}
}

func (t *fixationTally) Measures() []experiment.Measure {
	if t.blocks == 0 {
		return nil
	}
	probability, relative := t.estimates()
	return []experiment.Measure{relative, probability}
}

func (t *fixationTally) Text() []report.Table {
	probability, relative := t.estimates()
	row := func(name string, m experiment.Measure, decimals int) []string {
		return []string{name, report.Fixed(m.Mean, decimals), report.Interval([2]float64{m.Low, m.High}, decimals)}
	}
	conclusion := "The trials do not tell it from a neutral mutant, for which that is 1."
	if relative.Low > 1 {
		conclusion = "Selection favours the mutant: for a neutral one that is 1."
	} else if relative.High < 1 {
		conclusion = "Selection opposes the mutant: for a neutral one that is 1."
	}
	counts := fmt.Sprintf("Mutant %s, residents %s: fixed in %d of %s", t.Mutant, t.Resident, t.Fixed, report.Count(t.trials(), "trial"))
	if t.Undecided > 0 {
		counts += fmt.Sprintf("\nUndecided, as frozen or still mixed after %s: %d. The intervals allow for either fate.", report.Count(t.MaxSteps, "step"), t.Undecided)
	}
	if t.Redrawn {
		counts += fmt.Sprintf("\nA new graph was drawn for every %d trials.", graphTrials)
	}
	if t.Sampled {
		counts += "\n" + samplesNote("trials", t.trials())
	}
	return slices.Concat([]report.Table{t.describe()}, pairingTables(t.Pairings, t.Samples), []report.Table{report.Paragraph(counts), {
		Columns: slices.Concat(report.Words(""), report.Numbers("estimate", "95% interval")),
		Rows:    report.Rows(row("fixation probability", probability, 2+len(report.Int(t.cells()))), row(fmt.Sprintf("times N = %d", t.cells()), relative, 3)),
	}, report.Paragraph(conclusion)})
}

// row returns the keys that hold one value each, with each interval as add writes it.
func (t *fixationTally) row(add func(o report.Object, prefix string, m experiment.Measure) report.Object) report.Object {
	probability, relative := t.estimates()
	o := slices.Concat(t.place(), t.edgesAndTies(), t.rules()).With("mutant", t.Mutant).With("resident", t.Resident).
		With("max_steps", t.MaxSteps).With("seed", t.Seed).With("cells", t.cells()).
		With("trials", t.trials()).With("fixed", t.Fixed).With("lost", t.Lost).With("undecided", t.Undecided)
	o = add(o.With(probability.Name, probability.Mean), "", probability)
	return add(o.With(relative.Name, relative.Mean), "relative_", relative)
}

func (t *fixationTally) JSON() report.Object {
	return append(t.row(func(o report.Object, prefix string, m experiment.Measure) report.Object {
		return o.With(prefix+"ci95", [2]float64{m.Low, m.High})
	}), t.game(t.Pairings)...)
}

func (t *fixationTally) CSV() report.Table {
	return append(t.row(func(o report.Object, prefix string, m experiment.Measure) report.Object {
		return o.With(prefix+"ci95_low", m.Low).With(prefix+"ci95_high", m.High)
	}), t.payoffColumns()...).Row()
}

package experiment

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/internal/stats"
	"github.com/agon/agon/random"
)

// mostListed is the longest list of figures that a record spreads over columns.
const mostListed = 16

// alwaysKept is the largest report, as JSON, that a first repeat keeps unasked.
const alwaysKept = 1 << 20

// A KeyDescriber is an experiment of a single job whose result depends on more than its settings say.
type KeyDescriber interface {
	DescribeKey(context.Context, Runtime) (Key, error)
}

// A Key is what a [KeyDescriber] adds to the key of its lane.
type Key struct {
	// Entrants are those that play if the arguments name none.
	Entrants []string
	// Settings are as [JobGrid.KeySettings].
	Settings map[string]string
}

// A Summarizer is a report that adds figures of its own to the record of a single job.
// A figure may come with two more for its interval, named with [LowSuffix] and [HighSuffix].
type Summarizer interface {
	Figures() report.Object
}

// A singleJobPlan plays a whole command as one job. The record holds the figures in
// its report, and the job can keep the report itself.
type singleJobPlan struct {
	command  Command
	rt       Runtime
	args     Arguments
	settings []*setting.Setting
	repeats  int64
	key      Key
}

// stopAtBegin ends a run as soon as its settings have proved good.
type stopAtBegin struct {
	Monitor
	trial context.Context
	stop  func()
}

func (m stopAtBegin) Begin(int64, string) { m.stop() }

func (m stopAtBegin) Note(text string) {
	if m.trial.Err() == nil {
		m.Monitor.Note(text)
	}
}

func (p *singleJobPlan) check(ctx context.Context) error {
	trial, stop := context.WithCancel(ctx)
	defer stop()
	rt := p.rt
	rt.Monitor = stopAtBegin{rt.Monitor, trial, stop}
	if _, _, err := p.run(trial, rt, 0); trial.Err() == nil {
		return err
	}
	return ctx.Err()
}

// run plays one repeat. The first has the experiment's own seed, as the command would.
func (p *singleJobPlan) run(ctx context.Context, rt Runtime, repeat int64) (r report.Report, seed string, err error) {
	e := p.command.New(Arguments{p.args.Game, slices.Clone(p.args.Entrants)})
	for i, s := range e.Settings() {
		text := p.settings[i].String()
		if s.Name == "seed" {
			if root, _ := random.ParseSeed(text); repeat > 0 {
				text = root.Derive("repeat", strconv.FormatInt(repeat, 10)).String()
			}
			seed = text
		}
		if p.settings[i].Given {
			if err := s.Set(text); err != nil {
				return nil, "", err
			}
		}
	}
	rt.Formats = []string{report.JSON, report.Text, report.CSV}
	r, err = e.Run(ctx, rt)
	return r, seed, err
}

func (p *singleJobPlan) has(name string) bool {
	return slices.ContainsFunc(p.settings, func(s *setting.Setting) bool { return s.Name == strings.ReplaceAll(name, "_", "-") })
}

func (p *singleJobPlan) Jobs() JobGrid {
	grid := JobGrid{
		Lanes: []Lane{{Entrants: p.args.Entrants}}, Repeats: p.repeats, KeySettings: map[string]string{},
		Keeps: []string{ReportFile(report.JSON)}, Metadata: singleJobMetadata{Chance: p.has("seed")},
	}
	maps.Copy(grid.KeySettings, p.key.Settings)
	if p.key.Entrants != nil {
		grid.Lanes[0].Entrants = p.key.Entrants
	}
	if p.command.Version > 1 {
		grid.KeySettings["command-version"] = strconv.Itoa(p.command.Version)
	}
	return grid
}

func (p *singleJobPlan) Play(ctx context.Context, b Batch, done func(Outcome) error) error {
	rt := p.rt
	rt.Threads = b.Threads
	for repeat := b.First; repeat < b.First+b.Count; repeat++ {
		r, seed, err := p.run(ctx, rt, repeat)
		if err != nil {
			return err
		}
		var whole bytes.Buffer
		if err := report.Write(ctx, &whole, r, report.JSON); err != nil { // also for a search that was cut short
			return err
		}
		var record report.Object
		if seed != "" {
			record = record.With("seed", seed)
		}
		if f, ok := r.(Failure); ok && f.Failure() != nil {
			first, _, _ := strings.Cut(f.Failure().Error(), "\n")
			record = record.With("fault", first)
		}
		if e, ok := r.(Summarizer); ok {
			record = append(record, e.Figures()...)
		}
		o := Outcome{Repeat: repeat, Record: append(record, p.figures(whole.Bytes())...)}
		if len(b.Keep) > 0 {
			o.Files = map[string][]byte{ReportFile(report.JSON): whole.Bytes()}
		}
		if repeat == 0 && whole.Len() <= alwaysKept {
			if o.Files, err = everyFormat(ctx, r); err != nil {
				return err
			}
		}
		if err := done(o); err != nil {
			return err
		}
	}
	return nil
}

// ReportFile names the file in which a whole command's job keeps its report.
func ReportFile(format string) string {
	if format == report.Text {
		return "report.txt"
	}
	return "report." + format
}

func everyFormat(ctx context.Context, r report.Report) (map[string][]byte, error) {
	files := map[string][]byte{}
	for _, format := range []string{report.Text, report.JSON, report.CSV} {
		var text bytes.Buffer
		if err := report.Write(ctx, &text, r, format); err != nil {
			return nil, err
		}
		files[ReportFile(format)] = text.Bytes()
	}
	return files, nil
}

// figures picks the numbers and truth values that are not merely settings, and short lists of numbers.
func (p *singleJobPlan) figures(object []byte) (figures report.Object) {
	for key, value := range report.Members(object) {
		if p.has(key) || string(value) == "null" {
			continue
		}
		var list []json.Number
		isList := json.Unmarshal(value, &list) == nil && len(list) > 0 && len(list) <= mostListed
		if isList || json.Unmarshal(value, new(float64)) == nil || json.Unmarshal(value, new(bool)) == nil {
			figures = figures.With(key, json.RawMessage(value))
		}
	}
	return figures
}

// singleJobMetadata is all that the tally needs beside the records. It is stored.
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

package experiment

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// mostListed is the longest list of figures that a record spreads over columns.
const mostListed = 16

// alwaysKept is the largest report, as JSON, that a first repeat keeps unasked.
const alwaysKept = 1 << 20

// A wholePlan plays a whole command as one job. The record holds the figures in
// its report, and the job can keep the report itself.
type wholePlan struct {
	kind     Kind
	rt       Runtime
	settings []*setting.Setting
	game     string
	entrants []string
	repeats  int64
	// field is the default one, if no entrants are named.
	field []string
	// deciding is what an explanation puts into its keys.
	deciding map[string]string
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

func (p *wholePlan) check(ctx context.Context) error {
	trial, stop := context.WithCancel(ctx)
	defer stop()
	rt := p.rt
	rt.Monitor = stopAtBegin{rt.Monitor, trial, stop}
	if _, _, err := p.run(trial, rt, 0); trial.Err() == nil {
		return err
	}
	return ctx.Err()
}

// findField notes the default field, since a job means something else once that has changed.
func (p *wholePlan) findField(ctx context.Context) error {
	if !p.kind.Game || len(p.entrants) > 0 {
		return nil
	}
	g, err := FindGame(p.rt.Catalog, p.game)
	if err != nil {
		return err
	}
	p.field = defaultField(ctx, p.rt, g)
	return ctx.Err()
}

// run plays one repeat. The first has the experiment's own seed, as the command would.
func (p *wholePlan) run(ctx context.Context, rt Runtime, repeat int64) (r report.Report, seed string, err error) {
	e := p.kind.New()
	p.kind.take(e, p.game, slices.Clone(p.entrants))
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

func (p *wholePlan) has(name string) bool {
	return slices.ContainsFunc(p.settings, func(s *setting.Setting) bool { return s.Name == strings.ReplaceAll(name, "_", "-") })
}

func (p *wholePlan) Design() Design {
	d := Design{
		Lanes: []Lane{{Entrants: p.entrants}}, Repeats: p.repeats, Deciding: map[string]string{},
		Keeps: []string{ReportFile(report.JSON)}, Facts: wholeFacts{Chance: p.has("seed")},
	}
	maps.Copy(d.Deciding, p.deciding)
	if p.field != nil {
		d.Lanes[0].Entrants = p.field
	}
	if p.kind.Version > 1 {
		d.Deciding["command-version"] = strconv.Itoa(p.kind.Version)
	}
	return d
}

func (p *wholePlan) Play(ctx context.Context, b Batch, done func(Outcome) error) error {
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
		if e, ok := r.(interface{ figures() report.Object }); ok {
			record = append(record, e.figures()...)
		}
		o := Outcome{Repeat: repeat, Record: append(record, p.figures(whole.Bytes())...)}
		if len(b.Keep) > 0 {
			o.Files = map[string][]byte{ReportFile(report.JSON): whole.Bytes()}
		}
		if repeat == 0 && whole.Len() <= alwaysKept {
			if o.Files, err = everyForm(ctx, r); err != nil {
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

func everyForm(ctx context.Context, r report.Report) (map[string][]byte, error) {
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
func (p *wholePlan) figures(object []byte) (figures report.Object) {
	for key, value := range report.Members(object) {
		var list []json.Number
		switch {
		case p.has(key):
		case report.IsNumber(value), value[0] == 't', value[0] == 'f',
			json.Unmarshal(value, &list) == nil && len(list) > 0 && len(list) <= mostListed:
			figures = figures.With(key, json.RawMessage(value))
		}
	}
	return figures
}

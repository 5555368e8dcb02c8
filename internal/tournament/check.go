package tournament

import (
	"context"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math/big"
	"slices"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/setting"
	"github.com/agon/agon/random"
)

// A Check tries one agent against itself and the built-ins, and then again to see that it repeats.
type Check struct {
	Agent string
	// Family and Game are "" to take the agent's own word.
	Family, Game string
	Seed         random.Seed
	Outside      protocol.Options

	formats []Format
}

// NewCheck returns a check with the default settings, for an agent of any of these formats.
func NewCheck(formats []Format) *Check {
	return &Check{Outside: protocol.DefaultOptions(), formats: formats}
}

// Settings makes Check an [experiment.Experiment].
func (c *Check) Settings() []*setting.Setting {
	return append([]*setting.Setting{
		setting.Text(&c.Game, "game", "GAME", "the repeated game to play (default: the agent's own, else bos and bos-moods)"),
		setting.Choice(&c.Family, "family", Families(c.formats), "what it plays, if it does not say"),
		setting.Seed(&c.Seed), c.Outside.ShareSetting(),
	}, c.Outside.Settings()...)
}

// Arguments returns the agent.
func (c *Check) Arguments() []string { return []string{c.Agent} }

// A Trial is one game of a check.
type Trial struct {
	Game string `json:"game"`
	// Seat is the agent's role, or the seats that it fills.
	Seat   string `json:"seat"`
	Others string `json:"others"`
	// Where places the game in the account of a fault, as in "against random in bos".
	Where string `json:"-"`
	// Play plays the game, and writes every move to record.
	Play func(b *protocol.Batch, seed random.Seed, record io.Writer) (TrialResult, error) `json:"-"`
	TrialResult
	digest uint64
}

// A TrialResult is how a trial went for the agent.
type TrialResult struct {
	// Scores fill the columns of numbers among [Terms.CheckColumns].
	Scores     []*big.Rat   `json:"-"`
	Unfinished bool         `json:"unfinished,omitempty"`
	Fault      *fault.Error `json:"fault,omitempty"`
}

// Run plays the trials until the first fault.
func (c *Check) Run(ctx context.Context, rt experiment.Runtime) (report.Report, error) {
	a, err := c.find(rt)
	if err != nil {
		return nil, err
	}
	host, programs := NewHost(rt, c.Outside), distinct([]*protocol.Program{a.Program})
	if err := host.Build(ctx, programs, 2, 1); err != nil {
		return nil, err
	}
	if err := host.Try(ctx, a.Program, c.Family); err != nil {
		return nil, err
	}
	r := &checkReport{Check: c, name: a.Name, terms: a.Format.Terms(), repeats: true}
	if a.Program != nil {
		r.startFault = a.Program.Failure
		if i := slices.Index(Families(c.formats), a.Program.Family); i >= 0 {
			r.terms = c.formats[i].Terms()
		}
	}
	if r.startFault != nil {
		return r, nil
	}
	if err := host.SetBudget(host.Processes(slices.Repeat(programs, r.terms.CheckSeats))); err != nil {
		return nil, err
	}
	if r.trials, err = a.Candidates[r.terms.Family].Trials(ctx, c.Game); err != nil {
		return nil, err
	}
	rt.Monitor.Begin(2*int64(len(r.trials)), "games")
	if err := r.pass(ctx, rt, host, false); err != nil || r.Failure() != nil {
		return r, err
	}
	return r, r.pass(ctx, rt, host, true)
}

// find looks for the agent among the families that the settings allow.
func (c *Check) find(rt experiment.Runtime) (*Applicant, error) {
	if protocol.IsParent(c.Agent) {
		return nil, input.Errorf("a check starts its agent anew, so name the agent's file or folder")
	}
	formats := slices.DeleteFunc(slices.Clone(c.formats), func(f Format) bool {
		if c.Family != "" {
			return f.Terms().Family != c.Family
		}
		return c.Game != "" && !f.Terms().TakesGame && f.HasBuiltin(rt.Catalog, c.Agent)
	})
	return FindApplicant(rt, formats, c.Agent)
}

// pass plays the trials in new processes. The second goes backward, to show up
// anything that an agent carries from one game to the next.
func (r *checkReport) pass(ctx context.Context, rt experiment.Runtime, host *protocol.Host, again bool) error {
	b, err := host.Open(ctx, r.terms.Family, r.terms.CheckSeats)
	if err != nil {
		return err
	}
	defer func() {
		b.Close()
		if !again {
			r.usage = b.Usage
		}
	}()
	order := slices.All(r.trials)
	if again {
		order = slices.Backward(r.trials)
	}
	for i, t := range order {
		record := fnv.New64a()
		result, err := t.Play(b, r.Seed.Derive("check").Plus(uint64(i)), record)
		if err != nil {
			return err
		}
		if again && record.Sum64() != t.digest {
			r.repeats = false
		}
		if !again || result.Fault != nil {
			t.TrialResult, t.digest = result, record.Sum64()
		}
		if result.Fault != nil {
			r.trials = r.trials[:i+1]
			break
		}
		rt.Monitor.Advance(1)
	}
	return nil
}

// A checkReport is a check's trials, with their results so far.
type checkReport struct {
	*Check
	name       string
	terms      Terms
	startFault *fault.Error
	// trials ends with the one that faulted, if any did.
	trials  []*Trial
	repeats bool
	usage   protocol.Usage
}

func (r *checkReport) fault() *fault.Error {
	if len(r.trials) == 0 {
		return r.startFault
	}
	return r.trials[len(r.trials)-1].Fault
}

func (r *checkReport) Failure() error {
	f := r.fault()
	if f == nil {
		return nil
	}
	if len(r.trials) == 0 {
		return DescribeFault(r.name, f, "", false)
	}
	t := r.trials[len(r.trials)-1]
	err := DescribeFault(r.name+", "+t.Where+",", f, r.terms.Turn, false)
	if f.Kind == fault.IllegalMove && r.terms.TakesGame && r.Game == "" {
		return fmt.Errorf("%w\nIf it is for another game, name that with --game", err)
	}
	return err
}

// CSV has the same rows as the text.
func (r *checkReport) CSV() report.Table {
	t := report.Table{Columns: slices.Concat(r.terms.CheckColumns, report.Words("note"))}
	var rows [][]string
	for _, trial := range r.trials {
		row, note := []string{trial.Game, trial.Seat, trial.Others}, ""
		for _, score := range trial.Scores {
			row = append(row, report.Score(score))
		}
		if trial.Fault != nil {
			note = string(trial.Fault.Kind)
		} else if trial.Unfinished {
			note = "unfinished"
		}
		rows = append(rows, append(row, note))
	}
	t.Rows = report.Rows(rows...)
	return t
}

func (r *checkReport) meanMove() time.Duration {
	return r.usage.Thinking / time.Duration(max(1, r.usage.Moves))
}

func (r *checkReport) Text() []report.Table {
	if len(r.trials) == 0 && r.startFault != nil {
		return []report.Table{report.Paragraph(r.name + " did not start.")}
	}
	var lines []string
	if u := r.usage; u.Moves > 0 {
		milliseconds := func(d time.Duration) string { return report.Fixed(d.Seconds()*1000, 2) + " ms" }
		lines = append(lines, fmt.Sprintf("Move times: %s on average and %s at most, over %s. It was ready in %v, and used %v of CPU.",
			milliseconds(r.meanMove()), milliseconds(u.Slowest), report.Count(u.Moves, "move"), u.Start.Round(time.Millisecond), u.CPU.Round(time.Millisecond)))
	}
	verdict := "Passed: no faults in " + report.Count(len(r.trials), "game") + "."
	if r.fault() != nil {
		verdict = "Failed: the check stopped at the first fault."
	} else if r.repeats {
		lines = append(lines, "The same seed repeats the same play.")
	}
	return []report.Table{report.Paragraph("Checking " + r.name), r.CSV(), report.Paragraph(append(lines, verdict)...)}
}

// Warnings makes the report a [report.Warner].
func (r *checkReport) Warnings() (warnings []string) {
	if limit := r.Outside.MoveTimeout; limit > 0 && r.usage.Slowest > limit/2 {
		warnings = append(warnings, fmt.Sprintf("its slowest move is near the limit of %v, and a busier machine may pass it", limit))
	}
	if r.fault() == nil && !r.repeats {
		warnings = append(warnings, "the same seed does not repeat the same play. Draw only from the agent's own random stream, and keep nothing between games.")
	}
	return warnings
}

func (r *checkReport) JSON() report.Object {
	type scored struct {
		*Trial
		Scores []json.Number `json:"scores"`
	}
	var repeats *bool
	if r.fault() == nil {
		repeats = &r.repeats
	}
	return report.Object{}.With("agent", r.name).With("family", r.terms.Family).With("seed", r.Seed).
		With("passed", r.fault() == nil).With("fault", r.fault()).With("repeatable", repeats).
		With("moves", r.usage.Moves).With("mean_move_seconds", r.meanMove().Seconds()).With("slowest_move_seconds", r.usage.Slowest.Seconds()).
		With("start_seconds", r.usage.Start.Seconds()).With("cpu_seconds", r.usage.CPU.Seconds()).
		With("games", report.ListOf(len(r.trials), func(i int) scored {
			s := scored{Trial: r.trials[i]}
			for _, score := range s.TrialResult.Scores {
				s.Scores = append(s.Scores, report.Number(score))
			}
			return s
		}))
}

package tournament

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
)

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

// table has the same rows for people and for spreadsheets.
func (r *checkReport) table() report.Table {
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
	switch {
	case r.fault() != nil:
		lines = append(lines, "Failed: the check stopped at the first fault.")
	case r.repeats:
		lines = append(lines, "The same seed repeats the same play.", "Passed: no faults in "+report.Count(len(r.trials), "game")+".")
	default:
		lines = append(lines, "Passed: no faults in "+report.Count(len(r.trials), "game")+".")
	}
	return []report.Table{report.Paragraph("Checking " + r.name), r.table(), report.Paragraph(lines...)}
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

func (r *checkReport) CSV() report.Table { return r.table() }

package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
)

// Results are a database's experiment as it stood when they were opened. They
// need neither the experiment's files nor its agents. One goroutine may use them.
type Results struct {
	store.Experiment
	Axes []SweptAxis
	// Jobs counts those of the experiment or its shard, and Done those that are stored.
	Jobs, Done int64
	// Builds are those of agon that played the jobs.
	Builds   []store.Build
	Failures []store.Failure

	db      *store.DB
	command command
	// err is the first that a table met while it was being written.
	err error
}

// A SweptAxis is a swept setting. Each value is a json.Number, a bool or a string.
type SweptAxis struct {
	Name   string `json:"name"`
	Values []any  `json:"values"`
}

// OpenResults reads a database, also while a run writes to it. The caller must call Close.
func OpenResults(ctx context.Context, path string) (*Results, error) {
	db, err := store.Read(ctx, path)
	if err != nil {
		return nil, err
	}
	r := &Results{db: db}
	if err := r.read(ctx); err != nil {
		db.Close()
		return nil, err
	}
	return r, nil
}

func (r *Results) read(ctx context.Context) error {
	e, err := r.db.Experiment(ctx)
	if err != nil {
		return err
	}
	place := input.Place{Source: r.db.Path}
	if e == nil {
		return place.Errorf("this database holds no experiment yet; start one with agon run")
	}
	var known bool
	if r.command, known = findCommand(e.Family, e.Command); !known {
		return place.Errorf("this agon has no command %s; use the version that ran the experiment", input.Quote(e.Family+" "+e.Command))
	}
	r.Experiment = *e
	axes := json.NewDecoder(strings.NewReader(e.Axes))
	axes.UseNumber()
	if axes.Decode(&r.Axes) != nil {
		return r.db.Damaged(errors.New("its sweep cannot be read"))
	}
	err = r.db.Progress(ctx, func(l store.LaneProgress) error {
		r.Jobs += r.shard().jobs(assignmentOf(l.Key), l.Repeats)
		r.Done += l.Done
		return nil
	})
	if err == nil {
		r.Builds, err = r.db.Builds(ctx, "")
	}
	if err == nil {
		r.Failures, err = r.db.Failures(ctx)
	}
	return err
}

func (r *Results) shard() Shard { return Shard{Index: r.Shard, Count: r.Shards} }

// Legend says how to show the results.
func (r *Results) Legend() experiment.Legend { return r.command.family.Legend }

// IsTournament reports whether each point's report is a [tournament.Report].
func (r *Results) IsTournament() bool { return r.command.IsTournament() }

// Format returns that of the family's tournaments, or nil.
func (r *Results) Format() tournament.Format { return r.command.family.Tournament }

// PooledTrials is as in [experiment.Command].
func (r *Results) PooledTrials() bool { return r.command.PooledTrials }

// Close lets go of the database.
func (r *Results) Close() error { return r.db.Close() }

// LatestRun tells the last run that had work to do from every other.
func (r *Results) LatestRun(ctx context.Context) (string, error) { return r.db.LatestRun(ctx) }

// A PointResult is what one point's jobs have given so far.
type PointResult struct {
	// ID counts from 0, with the last axis changing fastest.
	ID int64
	// Sweep is the swept settings, as a JSON object.
	Sweep      json.RawMessage
	Jobs, Done int64
	experiment.Tally

	stored report.Stored
}

// Points tallies each point in turn.
func (r *Results) Points(ctx context.Context, f func(*PointResult) error) error {
	return r.db.Points(ctx, func(p store.Point) (err error) {
		out := &PointResult{ID: p.ID, Sweep: json.RawMessage(p.Sweep), Jobs: p.Repeats * int64(len(p.Lanes))}
		if out.Tally, err = r.command.Tally([]byte(p.Metadata)); err != nil {
			return r.db.Damaged(err)
		}
		err = r.db.Records(ctx, p, func(lane int, repeat int64, record []byte) error {
			if err := out.Add(lane, repeat, record); err != nil {
				return r.db.Damaged(err)
			}
			out.Done++
			return nil
		})
		if err != nil {
			return err
		}
		if r.command.Repeats == "" && p.Repeats == 1 && out.Done == 1 {
			if out.stored, err = r.storedReport(ctx, p.Lanes[0].ID); err != nil {
				return err
			}
		}
		return f(out)
	})
}

// Report returns what the command would report, or nil.
func (p *PointResult) Report() report.Report {
	if p.stored != nil {
		return p.stored
	}
	return p.Tally.Report()
}

// storedReport returns nil unless a lane's first job kept its report in every form.
func (r *Results) storedReport(ctx context.Context, lane int64) (report.Stored, error) {
	files, err := r.db.Kept(ctx, lane, 1)
	stored := report.Stored{}
	for _, format := range []string{report.Text, report.JSON, report.CSV} {
		i := slices.IndexFunc(files, func(k store.Kept) bool { return k.Name == experiment.ReportFile(format) })
		if err != nil || i < 0 {
			return nil, err
		}
		stored[format], err = r.db.Blob(ctx, files[i].Hash)
	}
	return stored, err
}

// Warnings say why the figures may not be the experiment's final ones.
func (r *Results) Warnings() (warnings []string) {
	if r.Shards > 0 {
		warnings = append(warnings, fmt.Sprintf("this is only shard %v; join the shards with agon merge", r.shard()))
	}
	if r.Done < r.Jobs {
		warnings = append(warnings, fmt.Sprintf("only %d of %s are done", r.Done, report.Count(r.Jobs, "job")))
	}
	if len(r.Builds) > 1 {
		warnings = append(warnings, fmt.Sprintf("the jobs were played by %d different builds of agon", len(r.Builds)))
	}
	return warnings
}

// Failure describes the jobs that could not be played, or is nil.
func (r *Results) Failure() error {
	if len(r.Failures) == 0 {
		return nil
	}
	const shown = 5
	text := report.Count(len(r.Failures), "job") + " failed. The same command tries again."
	for _, f := range r.Failures[:min(shown, len(r.Failures))] {
		text += "\n  " + DescribeFailure(f)
	}
	return errors.New(text)
}

// DescribeFailure says on one line which job failed, and why.
func DescribeFailure(f store.Failure) string {
	var parts []string
	for _, cell := range append(report.Flatten([]byte(f.Sweep)), report.Flatten([]byte(f.Labels))...) {
		parts = append(parts, cell.Name+" = "+cell.Text)
	}
	cause, _, _ := strings.Cut(f.Message, "\ngoroutine ") // the database has the stack
	return input.Line(strings.Join(append(parts, fmt.Sprintf("repeat %d: %s", f.Repeat, cause)), ", "))
}

// Err returns any error that cut a report's table short.
func (r *Results) Err() error { return r.err }

// errStop ends a walk over the database early, and is no failure.
var errStop = errors.New("stop")

// recordError notes an error that an iterator cannot return.
func (r *Results) recordError(err error) {
	if !errors.Is(err, errStop) {
		r.err = cmp.Or(r.err, err)
	}
}

// stopUnless turns what an iterator's yield returned into the result of a callback.
func stopUnless(more bool) error {
	if more {
		return nil
	}
	return errStop
}

func (r *Results) headingJSON() report.Object {
	return report.Object{}.With("title", r.Title).With("family", r.Family).With("command", r.Command).With("seed", r.Seed).With("jobs", r.Jobs).With("done", r.Done)
}

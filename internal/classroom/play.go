package classroom

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
)

// runRounds gives an attempt to each round that is to be played. They share the runner's threads.
func (comp *HostedCompetition) runRounds(ctx context.Context) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	comp.class.watch(ctx, func() bool {
		for _, r := range comp.state.Load().rounds {
			if !underWay(r) || comp.attempt(r.Number) != nil || ctx.Err() != nil {
				continue
			}
			playing, stop := context.WithCancel(ctx)
			attempt := &roundAttempt{stop: stop}
			comp.attempts.Store(r.Number, attempt)
			attempts.Go(func() {
				comp.class.pauseAfterError(playing, comp.runAttempt(playing, attempt, r.Number))
				stop()
				comp.attempts.Delete(r.Number)
				comp.class.notifyChanged()
			})
		}
		return false
	})
}

// runAttempt plays a round, and stores how that went. It fails only if it is stopped, or cannot store that.
func (comp *HostedCompetition) runAttempt(ctx context.Context, attempt *roundAttempt, number int64) error {
	if err := comp.awaitChecks(ctx, number); err != nil {
		return err
	}
	var r classdb.Round
	var entrants []classdb.Entrant
	err := comp.update(ctx, number, func(now *snapshot, round *classdb.Round) {
		if number == practice || round.Entrants == nil {
			round.Entrants = comp.entrants(now, *round)
		}
		if round.Kind == classfile.Live && runner.HasBegun(comp.folder(*round)) {
			round.LaterSeeds = append(slices.Clip(round.LaterSeeds), comp.drawLaterSeed(now, *round))
		}
		round.State, round.Problem = classdb.Playing, ""
		r, entrants = *round, now.eligible(round.Entrants)
	})
	if err != nil {
		return err
	}
	if number != practice {
		comp.class.note("%s: playing round %d (%s) with %s", comp.Name, number, r.Kind, report.Count(len(entrants), "entrant"))
	}
	attempt.provisional.Store(&classdb.Result{Entrants: entrants})
	var table runner.Table
	problem := parallel.Contain(func() (err error) {
		table, err = comp.play(ctx, attempt, r, entrants)
		return err
	})
	err = comp.update(ctx, number, func(_ *snapshot, round *classdb.Round) {
		if problem == nil {
			noteSeeds(r, &table)
			round.Result = &classdb.Result{Table: table, Entrants: entrants}
		}
		switch {
		case round.State != classdb.Playing: // a submission came meanwhile
		case problem != nil:
			round.State, round.Problem = classdb.Failed, problem.Error()
			comp.class.note("warning: %s: round %d failed: %v", comp.Name, number, problem)
		default:
			round.State, round.Ended = classdb.Done, new(comp.class.now())
		}
	})
	if err == nil && problem == nil && number != practice {
		comp.class.note("%s: round %d has ended", comp.Name, number)
		comp.tellLaptops(table, entrants)
	}
	return err
}

// update changes a round for its attempt, unless that has been stopped by another change.
func (comp *HostedCompetition) update(ctx context.Context, number int64, edit func(*snapshot, *classdb.Round)) error {
	return comp.change(func(s *snapshot, change *classdb.Change) error {
		r := s.rounds[number]
		if !underWay(r) {
			comp.stopAttempt(number) // it was cancelled just before the attempt began
		}
		if ctx.Err() == nil {
			edit(s, &r)
			change.Rounds = []classdb.Round{r}
		}
		return ctx.Err()
	})
}

// awaitChecks returns when the submissions that came in time for a round have their verdicts.
func (comp *HostedCompetition) awaitChecks(ctx context.Context, number int64) (err error) {
	comp.class.watch(ctx, func() bool {
		s := comp.state.Load()
		r := s.rounds[number]
		if number == practice || r.Entrants != nil || !underWay(r) {
			return true
		}
		checking, held := comp.unchecked(s, r)
		if held > 0 && r.Problem != heldProblem(held) {
			err = comp.update(ctx, number, func(_ *snapshot, r *classdb.Round) { r.Problem = heldProblem(held) })
		}
		return checking+held == 0 || err != nil
	})
	return err
}

func (comp *HostedCompetition) play(ctx context.Context, attempt *roundAttempt, r classdb.Round, entrants []classdb.Entrant) (_ runner.Table, err error) {
	round := runner.Round{Folder: comp.folder(r), Size: len(r.Entrants), Redo: r.Redo, RedoFaults: r.RedoFaults}
	if r.Number == practice {
		if err := comp.class.runner.Freeze(round.Folder, comp.Rules[classfile.Practice], r.Seed); err != nil {
			return runner.Table{}, err
		}
	}
	if r.Kind == classfile.Live {
		seeds, dealer := seedsOf(r)
		round.Jobs, round.Seeds = comp.hub, seeds[dealer:]
		for _, e := range entrants {
			round.Entrants = append(round.Entrants, runner.Entrant{Name: e.Name, Spec: "live:" + e.Name})
		}
	} else if round.Entrants, err = comp.installAll(ctx, entrants); err != nil {
		return runner.Table{}, err
	}
	// If this is not stored, the games are merely forgotten once more.
	forgotten := sync.OnceFunc(func() {
		if r.RedoFaults || r.Redo != nil {
			comp.update(ctx, r.Number, func(_ *snapshot, r *classdb.Round) { r.Redo, r.RedoFaults = nil, false })
		}
	})
	round.Progress = func(t runner.Table) {
		forgotten()
		attempt.provisional.Store(&classdb.Result{Table: t, Entrants: entrants})
	}
	return comp.class.runner.Play(ctx, round)
}

func (comp *HostedCompetition) installAll(ctx context.Context, entrants []classdb.Entrant) (installed []runner.Entrant, _ error) {
	for _, e := range entrants {
		spec, err := comp.install(e)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		installed = append(installed, runner.Entrant{Name: e.Name, Spec: spec})
	}
	return installed, nil
}

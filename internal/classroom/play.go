package classroom

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/referee"
	"github.com/agon/agon/internal/classroom/register"
	"github.com/agon/agon/internal/parallel"
	"github.com/agon/agon/internal/report"
)

// runRounds gives a sitting to each round that is to be played. They share the referee's threads.
func (k *contest) runRounds(ctx context.Context) {
	var sittings sync.WaitGroup
	defer sittings.Wait()
	k.class.watch(ctx, func() bool {
		for _, r := range k.state.Load().rounds {
			if !underWay(r) || k.sitting(r.Number) != nil || ctx.Err() != nil {
				continue
			}
			playing, stop := context.WithCancel(ctx)
			s := &sitting{stop: stop}
			k.sittings.Store(r.Number, s)
			sittings.Go(func() {
				k.class.persist(playing, k.sit(playing, s, r.Number))
				stop()
				k.sittings.Delete(r.Number)
				k.class.announce()
			})
		}
		return false
	})
}

// sit plays a round, and stores how that went. It fails only if it is stopped, or cannot store that.
func (k *contest) sit(ctx context.Context, s *sitting, number int64) error {
	if err := k.awaitChecks(ctx, number); err != nil {
		return err
	}
	var r register.Round
	var entrants []register.Entrant
	err := k.update(ctx, number, func(now *state, round *register.Round) {
		if number == practice || round.Entrants == nil {
			round.Entrants = k.entrants(now, *round)
		}
		if round.Kind == classfile.Live && referee.HasBegun(k.folder(*round)) {
			round.LaterSeeds = append(slices.Clip(round.LaterSeeds), k.drawLaterSeed(now, *round))
		}
		round.State, round.Problem = register.Playing, ""
		r, entrants = *round, now.fielded(round.Entrants)
	})
	if err != nil {
		return err
	}
	if number != practice {
		k.class.note("%s: playing round %d (%s) with %s", k.Name, number, r.Kind, report.Count(len(entrants), "entrant"))
	}
	s.sofar.Store(&register.Result{Entrants: entrants})
	var table referee.Table
	problem := parallel.Contain(func() (err error) {
		table, err = k.play(ctx, s, r, entrants)
		return err
	})
	err = k.update(ctx, number, func(_ *state, round *register.Round) {
		if problem == nil {
			noteSeeds(r, &table)
			round.Result = &register.Result{Table: table, Entrants: entrants}
		}
		switch {
		case round.State != register.Playing: // a submission came meanwhile
		case problem != nil:
			round.State, round.Problem = register.Failed, problem.Error()
			k.class.note("warning: %s: round %d failed: %v", k.Name, number, problem)
		default:
			round.State, round.Ended = register.Done, new(k.class.now())
		}
	})
	if err == nil && problem == nil && number != practice {
		k.class.note("%s: round %d has ended", k.Name, number)
		k.tellLaptops(table, entrants)
	}
	return err
}

// update changes a round for its sitting, unless that has been stopped by another change.
func (k *contest) update(ctx context.Context, number int64, edit func(*state, *register.Round)) error {
	return k.change(func(s *state, change *register.Change) error {
		r := s.rounds[number]
		if !underWay(r) {
			k.stopSitting(number) // it was cancelled just before the sitting began
		}
		if ctx.Err() == nil {
			edit(s, &r)
			change.Rounds = []register.Round{r}
		}
		return ctx.Err()
	})
}

// awaitChecks returns when the submissions that came in time for a round have their verdicts.
func (k *contest) awaitChecks(ctx context.Context, number int64) (err error) {
	k.class.watch(ctx, func() bool {
		s := k.state.Load()
		r := s.rounds[number]
		if number == practice || r.Entrants != nil || !underWay(r) {
			return true
		}
		checking, held := k.unchecked(s, r)
		if held > 0 && r.Problem != heldProblem(held) {
			err = k.update(ctx, number, func(_ *state, r *register.Round) { r.Problem = heldProblem(held) })
		}
		return checking+held == 0 || err != nil
	})
	return err
}

func (k *contest) play(ctx context.Context, s *sitting, r register.Round, entrants []register.Entrant) (_ referee.Table, err error) {
	round := referee.Round{Folder: k.folder(r), Size: len(r.Entrants), Redo: r.Redo, RedoFaults: r.RedoFaults}
	if r.Number == practice {
		if err := k.class.referee.Freeze(round.Folder, k.Rules[classfile.Practice], r.Seed); err != nil {
			return referee.Table{}, err
		}
	}
	if r.Kind == classfile.Live {
		seeds, dealer := seedsOf(r)
		round.Crew, round.Seeds = k.hub, seeds[dealer:]
		for _, e := range entrants {
			round.Entrants = append(round.Entrants, referee.Entrant{Name: e.Name, Spec: "live:" + e.Name})
		}
	} else if round.Entrants, err = k.installAll(ctx, entrants); err != nil {
		return referee.Table{}, err
	}
	// If this is not stored, the games are merely forgotten once more.
	forgotten := sync.OnceFunc(func() {
		if r.RedoFaults || r.Redo != nil {
			k.update(ctx, r.Number, func(_ *state, r *register.Round) { r.Redo, r.RedoFaults = nil, false })
		}
	})
	round.Progress = func(t referee.Table) {
		forgotten()
		s.sofar.Store(&register.Result{Table: t, Entrants: entrants})
	}
	return k.class.referee.Play(ctx, round)
}

func (k *contest) installAll(ctx context.Context, entrants []register.Entrant) (installed []referee.Entrant, _ error) {
	for _, e := range entrants {
		spec, err := k.install(e)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		installed = append(installed, referee.Entrant{Name: e.Name, Spec: spec})
	}
	return installed, nil
}

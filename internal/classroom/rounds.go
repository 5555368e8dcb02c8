package classroom

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/random"
)

func (comp *HostedCompetition) newRound(kind classfile.Kind, number int64) classdb.Round {
	return classdb.Round{Competition: comp.Name, Number: number, Kind: kind, State: classdb.Waiting, Started: comp.class.now(), Seed: random.SecretSeed()}
}

// asWaiting returns a round that is to be played once more, which takes only the games that it lacks.
func asWaiting(r classdb.Round) classdb.Round {
	r.State, r.Problem = classdb.Waiting, ""
	return r
}

func underWay(r classdb.Round) bool {
	return r.State == classdb.Waiting || r.State == classdb.Playing
}

// seedIsPublic reports whether a round's seed is out. That of practice never is, since the round never ends.
func seedIsPublic(r classdb.Round) bool { return r.Ended != nil && r.Number != practice }

func (comp *HostedCompetition) folder(r classdb.Round) string {
	return comp.class.path(roundsFolder, comp.Name, fmt.Sprint(r.Number))
}

func (comp *HostedCompetition) attempt(number int64) *roundAttempt {
	s, _ := comp.attempts.Load(number)
	playing, _ := s.(*roundAttempt)
	return playing
}

// stopAttempt stops a round if it is being played. An attempt may end at any moment, so this looks only once.
func (comp *HostedCompetition) stopAttempt(number int64) {
	if s := comp.attempt(number); s != nil {
		s.stop()
	}
}

// provisional returns a round's provisional standings, or nil if it is not being played.
func (comp *HostedCompetition) provisional(r classdb.Round) *classdb.Result {
	if s := comp.attempt(r.Number); s != nil && underWay(r) {
		return s.provisional.Load()
	}
	return nil
}

func (comp *HostedCompetition) roundView(r classdb.Round, who Caller) Round {
	view := Round{Number: r.Number, Kind: r.Kind, State: r.State, Started: r.Started, Ended: r.Ended, SeedHash: seedHash(r.Seed), LaterSeeds: laterSeedViews(r)}
	if result := cmp.Or(comp.provisional(r), r.Result); result != nil {
		view.Games, view.Done = result.Table.Games, result.Table.Done
	}
	if seedIsPublic(r) {
		view.Seed = new(r.Seed.String())
	}
	if who.Role == RoleInstructor {
		view.Problem = r.Problem
	}
	return view
}

// A Start is a request for a round.
type Start struct {
	Kind string `json:"kind"`
	// SkipHeld leaves out the submissions that could not be checked, and does not wait for them.
	SkipHeld bool `json:"skip_held"`
}

// StartRound starts a round, or brings practice up to date. A final closes submissions, unless it could not be played.
func (comp *HostedCompetition) StartRound(start Start) (Round, error) {
	word, err := input.Choose("kind of round", start.Kind, []string{string(classfile.Practice), string(classfile.Trial), string(classfile.Final), string(classfile.Live)})
	if err != nil {
		return Round{}, err
	}
	kind := classfile.Kind(word)
	r := comp.newRound(kind, int64(len(comp.state.Load().rounds)))
	if kind == classfile.Trial || kind == classfile.Final {
		if err := comp.dryRun(context.Background(), r); err != nil {
			return Round{}, err
		}
	}
	err = comp.change(func(s *snapshot, change *classdb.Change) (err error) {
		if kind == classfile.Practice {
			r = asWaiting(s.rounds[practice])
		} else {
			r, err = comp.freeze(s, r, start.SkipHeld)
		}
		if kind == classfile.Final {
			s.edit(change).Closed = true
		}
		change.Rounds = []classdb.Round{r}
		return err
	})
	return comp.roundView(r, asInstructor), err
}

// freeze makes a new round the next, whose rules and cutoff nothing can change any more.
func (comp *HostedCompetition) freeze(s *snapshot, r classdb.Round, skipHeld bool) (classdb.Round, error) {
	r.Number = int64(len(s.rounds))
	r.Teams = comp.lineup().teams
	if i := slices.IndexFunc(s.rounds, func(other classdb.Round) bool { return other.Kind == r.Kind && underWay(other) }); i >= 0 {
		return r, conflict("round %d of %s is a %s round that has not ended; wait for it, or cancel it", i, comp.Name, r.Kind)
	}
	if r.Kind == classfile.Live {
		if r.Entrants = comp.liveEntrants(s); len(r.Entrants) == 0 {
			return r, conflict("no laptop has joined %s; students join with agon join URL AGENT, while agon class serve runs", comp.Name)
		}
	} else {
		r.Cutoff, r.SkipHeld = s.lastSubmission(), skipHeld
		if checking, held := comp.unchecked(s, r); held > 0 {
			return r, conflict("%s", heldProblem(held))
		} else if checking == 0 && len(s.eligible(comp.entrants(s, r))) == 0 {
			return r, conflict("%s has no accepted submission yet; students hand one in with agon submit", comp.Name)
		}
	}
	return r, comp.class.runner.Freeze(comp.folder(r), comp.Rules[r.Kind], r.Seed)
}

// editRound changes a round, and stops any attempt of it, which then starts again if the round is still to be played.
func (comp *HostedCompetition) editRound(number int64, edit func(*snapshot, *classdb.Round) error) (Round, error) {
	var r classdb.Round
	err := comp.change(func(s *snapshot, change *classdb.Change) (err error) {
		if r, err = s.round(number); err == nil {
			err = edit(s, &r)
		}
		if err == nil {
			comp.interrupt(change, r)
		}
		return err
	})
	return comp.roundView(r, asInstructor), err
}

// interrupt adds a round to a change that its attempt must heed.
func (comp *HostedCompetition) interrupt(change *classdb.Change, r classdb.Round) {
	change.Rounds = append(change.Rounds, r)
	comp.stopAttempt(r.Number)
}

// Cancel stops a round, and keeps its games.
func (comp *HostedCompetition) Cancel(number int64) (Round, error) {
	return comp.editRound(number, func(_ *snapshot, r *classdb.Round) error {
		if r.State == classdb.Done {
			return conflict("round %d has ended, so there is nothing to cancel", number)
		}
		r.State, r.Problem = classdb.Cancelled, ""
		return nil
	})
}

// Resume plays the games that a round lacks, as after it failed or was cancelled.
func (comp *HostedCompetition) Resume(number int64) (Round, error) {
	r, err := comp.state.Load().round(number)
	if err != nil {
		return Round{}, err
	}
	if underWay(r) {
		return comp.roundView(r, asInstructor), nil
	}
	if r.Kind == classfile.Live && comp.mustDealAgain(comp.state.Load(), r) {
		if err := comp.checkPresent(r); err != nil {
			return Round{}, err
		}
	}
	return comp.editRound(number, (*snapshot).requeue)
}

// requeue keeps a competition to one live round at a time, since its laptops can play only one.
func (s *snapshot) requeue(r *classdb.Round) error {
	for _, other := range s.rounds {
		if r.Kind == classfile.Live && other.Kind == classfile.Live && other.Number != r.Number && underWay(other) {
			return conflict("the laptops are playing round %d; wait for it, or cancel it", other.Number)
		}
	}
	*r = asWaiting(*r)
	return nil
}

// Rejudge plays again a member's games in a round, or with 0 every game that had a fault.
// A live round does so from a fresh seed, and any other from the same.
func (comp *HostedCompetition) Rejudge(number, member int64) (Round, error) {
	if r, err := comp.state.Load().round(number); err == nil && r.Kind == classfile.Live {
		if err := comp.checkPresent(r); err != nil {
			return Round{}, err
		}
	}
	return comp.editRound(number, func(s *snapshot, r *classdb.Round) error {
		i := slices.IndexFunc(r.Entrants, func(e classdb.Entrant) bool { return e.Member == member })
		switch {
		case member == 0:
			r.RedoFaults = true
		case i < 0:
			return notFound("member %d has no agent in round %d", member, number)
		default:
			r.Redo = append(slices.Clip(r.Redo), r.Entrants[i].Name)
		}
		return s.requeue(r)
	})
}

// dryRun refuses a trial or a final that could not be played to its end.
// It takes seconds in a large class, so it must not be called during a change.
func (comp *HostedCompetition) dryRun(ctx context.Context, r classdb.Round) error {
	// Any submission that is still being checked may be accepted.
	assumed := *comp.state.Load()
	assumed.submissions = slices.Clone(assumed.submissions)
	unchecked := map[string]bool{}
	for i, s := range assumed.submissions {
		if stageOf(s) == Checking {
			assumed.submissions[i].Accepted, unchecked[entrantOf(&s).Name] = true, true
		}
	}
	r.Cutoff, r.Teams = assumed.lastSubmission(), comp.lineup().teams
	all := comp.entrants(&assumed, r)
	eligible := assumed.eligible(all)
	if len(eligible) == 0 {
		return nil // freeze says so
	}
	entrants, err := comp.installAll(ctx, eligible)
	if err == nil {
		err = comp.class.runner.DryRun(ctx, runner.Round{Entrants: entrants, Size: len(all)}, comp.Rules[r.Kind], r.Seed, unchecked)
	}
	if err != nil {
		return conflict("the %s of %s cannot be played, so nothing has been started or closed: %v", r.Kind, comp.Name, err)
	}
	return nil
}

package classroom

import (
	"context"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/runner"
)

// dryRun refuses a trial or a final that could not be played to its end.
// It takes seconds in a large class, so it must not be called during a change.
func (k *hostedCompetition) dryRun(ctx context.Context, r classdb.Round) error {
	// Any submission that is still being checked may be accepted.
	hopeful := *k.state.Load()
	hopeful.submissions = slices.Clone(hopeful.submissions)
	unchecked := map[string]bool{}
	for i, s := range hopeful.submissions {
		if stageOf(s) == Checking {
			hopeful.submissions[i].Accepted, unchecked[entrantOf(&s).Name] = true, true
		}
	}
	r.Cutoff, r.Teams = hopeful.lastSubmission(), k.teamsNow()
	all := k.entrants(&hopeful, r)
	fielded := hopeful.eligible(all)
	if len(fielded) == 0 {
		return nil // freeze says so
	}
	entrants, err := k.installAll(ctx, fielded)
	if err == nil {
		err = k.class.runner.DryRun(ctx, runner.Round{Entrants: entrants, Size: len(all)}, k.Rules[r.Kind], r.Seed, unchecked)
	}
	if err != nil {
		return refuse(Conflict, "the %s of %s cannot be played, so nothing has been started or closed: %v", r.Kind, k.Name, err)
	}
	return nil
}

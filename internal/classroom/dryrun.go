package classroom

import (
	"context"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/runner"
)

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

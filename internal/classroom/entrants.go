package classroom

import (
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

// maxReason is the most characters in the reason for a disqualification.
const maxReason = 1000

// entrantOf has the version in the name, from which games take their seeds: what one version saw tells the next nothing.
func entrantOf(s *classdb.Submission) classdb.Entrant {
	return classdb.Entrant{Name: fmt.Sprintf("%s-v%d", laptopName(s.Member), s.Version), Agent: s.Agent, Member: s.Member, Submission: s.ID, Version: s.Version}
}

// entrants returns the agents that a round's teams handed in before its cutoff. It is never nil.
func (comp *HostedCompetition) entrants(s *snapshot, r classdb.Round) []classdb.Entrant {
	cutoff := r.Cutoff
	if r.Number == practice {
		cutoff = s.lastSubmission()
	}
	entrants, current := []classdb.Entrant{}, s.current(cutoff)
	for _, team := range comp.teamsOf(r) {
		if one := current[team.Member]; one != nil && len(team.Students) > 0 {
			entrants = append(entrants, entrantOf(one))
		}
	}
	return entrants
}

// eligible leaves out the disqualified.
func (s *snapshot) eligible(entrants []classdb.Entrant) []classdb.Entrant {
	return slices.DeleteFunc(slices.Clone(entrants), func(e classdb.Entrant) bool { return s.disqualified(e.Member) })
}

// unchecked counts the submissions that a round must wait for: those in time that could still be the ones to play.
func (comp *HostedCompetition) unchecked(s *snapshot, r classdb.Round) (checking, held int) {
	current, inRound := s.current(r.Cutoff), map[int64]bool{}
	for _, team := range comp.teamsOf(r) {
		inRound[team.Member] = len(team.Students) > 0
	}
	for _, one := range s.submissions {
		superseded := current[one.Member] != nil && current[one.Member].ID > one.ID
		switch {
		case one.ID > r.Cutoff || superseded || s.disqualified(one.Member) || !inRound[one.Member]:
		case stageOf(one) == Checking:
			checking++
		case stageOf(one) == Held && !r.SkipHeld:
			held++
		}
	}
	return checking, held
}

func heldProblem(held int) string {
	return fmt.Sprintf("the server could not check %s; mend what agon class status shows, or start a round with --skip-held", report.Count(held, "submission"))
}

// Entries says how each member stands in a competition. With former, the last final's teams that no longer exist follow.
func (comp *HostedCompetition) Entries(former bool) []Entry {
	s, l := comp.state.Load(), comp.lineup()
	teams := slices.Clone(l.teams)
	if final, ok := s.lastFinal(); ok && former {
		for _, team := range final.Teams {
			if !l.has(team.Member) && len(team.Students) > 0 {
				teams = append(teams, team)
			}
		}
	}
	return comp.entries(s, teams)
}

func (comp *HostedCompetition) entries(s *snapshot, teams []classdb.RoundTeam) []Entry {
	laptops, l := comp.hub.Present(), comp.lineup()
	latest := map[int64]*classdb.Submission{}
	for i, one := range s.submissions {
		latest[one.Member] = &s.submissions[i]
	}
	current, entries := s.current(s.lastSubmission()), []Entry{}
	view := func(one *classdb.Submission) *Submission {
		if one == nil {
			return nil
		}
		return new(submissionView(*one, current[one.Member], asInstructor))
	}
	for _, team := range teams {
		m := team.Member
		entries = append(entries, Entry{memberView(team), view(current[m]), view(latest[m]), s.reason(m), laptops[laptopName(m)], !l.has(m)})
	}
	return entries
}

// Disqualify takes a member out of a competition, or with a nil reason puts it back. Practice, the last
// final and any trial under way are then scored without or with its games.
func (comp *HostedCompetition) Disqualify(member int64, reason *string) (Entry, error) {
	if reason != nil && utf8.RuneCountInString(*reason) > maxReason {
		return Entry{}, input.Errorf("the reason is past the limit of %d characters; shorten it", maxReason)
	}
	var team classdb.RoundTeam
	err := comp.change(func(s *snapshot, change *classdb.Change) (err error) {
		if team, err = comp.findTeam(s, member); err != nil {
			return err
		}
		delete(s.edit(change).Disqualified, member)
		if reason != nil {
			s.edit(change).Disqualified[member] = input.Line(*reason)
		}
		final, _ := s.lastFinal()
		for _, r := range s.rounds {
			concerns := slices.ContainsFunc(r.Entrants, func(e classdb.Entrant) bool { return e.Member == member && e.Submission != 0 })
			if concerns && s.disqualified(member) != (reason != nil) && (r.Number == practice || r.Number == final.Number || underWay(r)) {
				comp.interrupt(change, asWaiting(r))
			}
		}
		return nil
	})
	if err != nil {
		return Entry{}, err
	}
	if reason != nil {
		comp.hub.Dismiss(laptopName(member), "you are disqualified; ask your instructor")
	}
	return comp.entries(comp.state.Load(), []classdb.RoundTeam{team})[0], nil
}

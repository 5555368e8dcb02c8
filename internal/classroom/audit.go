package classroom

import (
	"context"
	"fmt"
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/input"
)

// Verify works out a round's scores again from its seed and the moves on record, and its standings from those.
// All is well if the audit has no findings.
func (comp *HostedCompetition) Verify(ctx context.Context, number int64) (Audit, error) {
	r, err := comp.state.Load().round(number)
	if err != nil {
		return Audit{}, err
	}
	if r.State != classdb.Done {
		return Audit{}, conflict("round %d is %s, so there is nothing to verify yet", number, r.State)
	} else if r.Result == nil || r.Result.Table.Done == 0 {
		return Audit{}, conflict("round %d has no games, so there is nothing to verify", number)
	}
	audit, err := comp.class.runner.Verify(ctx, comp.folder(r))
	if err != nil {
		return Audit{}, err
	}
	table := r.Result.Table
	if audit.Wrong == audit.Missing && audit.Missing == table.Games-table.Done { // These are an absent laptop's games, which no score counts.
		audit.Games -= audit.Missing
		audit.Wrong, audit.Missing, audit.Findings = 0, 0, []string{}
	}
	switch {
	case audit.Games == 0:
		audit.Findings = append(audit.Findings, "the round's database is missing; restore its folder from a backup")
	case !playedFrom(r, audit):
		audit.Findings = append(audit.Findings, "the games were played from another seed than the one whose hash was announced")
	default:
		wrong, err := comp.class.runner.Recount(ctx, comp.folder(r), table)
		if err != nil {
			return Audit{}, err
		}
		if len(wrong) > 0 {
			audit.Findings = append(audit.Findings, "the games do not give the standings of "+input.List(wrong, "and"))
		}
	}
	audit.Findings = append(audit.Findings, comp.checkTeams(r)...)
	if now := comp.state.Load().rounds[number]; now.State != classdb.Done || now.Result != r.Result {
		return Audit{}, conflict("round %d was played again meanwhile; verify it when that is done", number)
	}
	if !seedIsPublic(r) {
		audit.Seed = ""
	}
	return Audit{comp.roundView(r, asInstructor), audit}, nil
}

// checkTeams finds where a round's teams, which its grades go to, are not those who handed in its agents.
func (comp *HostedCompetition) checkTeams(r classdb.Round) (findings []string) {
	if r.Number == practice {
		return nil
	}
	dir, s := comp.class.directory.Load(), comp.state.Load()
	var wrongTeams, wrongEntrants []string
	members, students := map[int64]bool{}, map[int64]bool{}
	for _, team := range r.Teams {
		m := dir.member(team.Member)
		sound := m != nil && !members[team.Member] && slices.Equal(accountedFor(team), m.Students)
		members[team.Member] = true
		for _, then := range team.Students {
			sound = sound && !students[then.Number] && isRecordOf(then, dir.student(then.Number))
			students[then.Number] = true
		}
		if !sound {
			wrongTeams = append(wrongTeams, input.Quote(team.Name))
		}
	}
	planned := map[classdb.Entrant]bool{}
	for _, e := range r.Entrants {
		planned[e] = true
	}
	for _, e := range r.Result.Entrants {
		handedIn := e.Submission == 0 && e.Name == laptopName(e.Member)
		if i, found := s.find(e.Submission); found {
			handedIn = e == entrantOf(&s.submissions[i])
		}
		if !handedIn || !planned[e] || !members[e.Member] {
			wrongEntrants = append(wrongEntrants, e.Name)
		}
	}
	if len(wrongTeams) > 0 {
		findings = append(findings, fmt.Sprintf("the round's students for %s are not those that the class has on record", input.List(wrongTeams, "and")))
	}
	if len(wrongEntrants) > 0 {
		findings = append(findings, fmt.Sprintf("the grades of %s do not go to the team that handed it in", input.List(wrongEntrants, "and")))
	}
	return findings
}

// accountedFor returns in order the students that a round has in a team, and those who had left it.
func accountedFor(team classdb.RoundTeam) []int64 {
	numbers := slices.Clone(team.Without)
	for _, s := range team.Students {
		numbers = append(numbers, s.Number)
	}
	slices.Sort(numbers)
	return numbers
}

// isRecordOf reports whether a student has ever had the name and the ID that a round remembers.
func isRecordOf(then classdb.RoundStudent, s *classdb.Student) bool {
	return s != nil && slices.Contains(s.Names, then.Name) && (then.ID == "" || then.ID == s.ID || slices.Contains(s.IDs, roster.Canonical(then.ID)))
}

package classroom

import (
	"slices"

	"github.com/agon/agon/internal/classroom/classdb"
)

// lineup returns the competition's teams as the roster has them now.
func (comp *HostedCompetition) lineup() lineup { return comp.class.directory.Load().lineups[comp.Name] }

// teamsOf returns the teams that a round started with, or for practice those of the roster.
func (comp *HostedCompetition) teamsOf(r classdb.Round) []classdb.RoundTeam {
	if r.Number == practice {
		return comp.lineup().teams
	}
	return r.Teams
}

// teamFor returns the team for which a student's token acts now.
func (comp *HostedCompetition) teamFor(who Caller) (classdb.RoundTeam, error) {
	r := comp.class.directory.Load()
	team, found := r.lineups[comp.Name].teamOf(r.holders(who))
	if !found {
		return team, forbidden("this token's students are no longer one team in %s; use your own token, which your instructor has", comp.Name)
	}
	return team, nil
}

// teamIn returns the team that a student was in when a round started.
func (comp *HostedCompetition) teamIn(r classdb.Round, who Caller) (classdb.RoundTeam, bool) {
	dir := comp.class.directory.Load()
	for _, team := range comp.teamsOf(r) {
		if len(team.Students) > 0 && dir.belongsTo(who, team.Member) {
			return team, true
		}
	}
	return classdb.RoundTeam{}, false
}

// findTeam returns a member's team as it is now, or else as it was in the last round that had it.
func (comp *HostedCompetition) findTeam(s *snapshot, member int64) (classdb.RoundTeam, error) {
	if l := comp.lineup(); l.has(member) {
		return l.teams[l.byMember[member]], nil
	}
	for _, r := range slices.Backward(s.rounds) {
		if i := slices.IndexFunc(r.Teams, func(t classdb.RoundTeam) bool { return t.Member == member }); i >= 0 {
			return r.Teams[i], nil
		}
	}
	return classdb.RoundTeam{}, notFound("%s has no member %d", comp.Name, member)
}

func memberView(team classdb.RoundTeam) Member {
	view := Member{ID: team.Member, Name: team.Name, Students: []Enrolled{}}
	for _, s := range team.Students {
		view.Students = append(view.Students, Enrolled{Student{s.ID, s.Name, s.Email, s.Team}, s.Number})
	}
	return view
}

func memberViews(teams []classdb.RoundTeam) []Member {
	views := []Member{}
	for _, team := range teams {
		if len(team.Students) > 0 {
			views = append(views, memberView(team))
		}
	}
	return views
}

// Members lists the class's teams, and its students who are in none.
func (c *Class) Members() []Member { return memberViews(c.directory.Load().lineups[wholeClass].teams) }

// Teams lists the members of a round. Those of practice are the competition's present ones.
func (comp *HostedCompetition) Teams(number int64) ([]Member, error) {
	r, err := comp.state.Load().round(number)
	if err != nil {
		return nil, err
	}
	return memberViews(comp.teamsOf(r)), nil
}

// callerView returns a caller's team in the class list, and the student if the token is their own.
func (r *directory) callerView(who Caller) (*Member, *Enrolled) {
	team, found := r.lineups[wholeClass].teamOf(r.holders(who))
	if !found && who.Shared == 0 { // dropped since the request came
		return nil, nil
	}
	if !found {
		team = r.describe(classdb.Team{Member: who.Shared})
	}
	view := memberView(team)
	if who.Shared != 0 {
		return &view, nil
	}
	i := slices.IndexFunc(view.Students, func(s Enrolled) bool { return s.Number == who.Student })
	return &view, &view.Students[i]
}

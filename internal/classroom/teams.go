package classroom

import (
	"slices"

	"github.com/agon/agon/internal/classroom/register"
)

func (k *contest) lineup() lineup { return k.class.roll.Load().lineups[k.Name] }

// teamsNow returns the competition's teams as the roster has them.
func (k *contest) teamsNow() []register.RoundTeam { return k.lineup().teams }

// teamsOf returns the teams that a round started with, or for practice those of the roster.
func (k *contest) teamsOf(r register.Round) []register.RoundTeam {
	if r.Number == practice {
		return k.teamsNow()
	}
	return r.Teams
}

// teamFor returns the team for which a student's token acts now.
func (k *contest) teamFor(who Caller) (register.RoundTeam, error) {
	r := k.class.roll.Load()
	team, found := r.lineups[k.Name].teamOf(r.holders(who))
	if !found {
		return team, refuse(Forbidden, "this token's students are no longer one team in %s; use your own token, which your instructor has", k.Name)
	}
	return team, nil
}

// teamIn returns the team that a student was in when a round started.
func (k *contest) teamIn(r register.Round, who Caller) (register.RoundTeam, bool) {
	roll := k.class.roll.Load()
	for _, team := range k.teamsOf(r) {
		if len(team.Students) > 0 && roll.within(who, team.Member) {
			return team, true
		}
	}
	return register.RoundTeam{}, false
}

// findTeam returns a member's team as it is now, or else as it was in the last round that had it.
func (k *contest) findTeam(s *state, member int64) (register.RoundTeam, error) {
	if l := k.lineup(); l.has(member) {
		return l.teams[l.byMember[member]], nil
	}
	for _, r := range slices.Backward(s.rounds) {
		if i := slices.IndexFunc(r.Teams, func(t register.RoundTeam) bool { return t.Member == member }); i >= 0 {
			return r.Teams[i], nil
		}
	}
	return register.RoundTeam{}, refuse(NotFound, "%s has no member %d", k.Name, member)
}

func memberView(team register.RoundTeam) Member {
	view := Member{ID: team.Member, Name: team.Name, Students: []Enrolled{}}
	for _, s := range team.Students {
		view.Students = append(view.Students, Enrolled{Student{s.ID, s.Name, s.Email, s.Team}, s.Number})
	}
	return view
}

func memberViews(teams []register.RoundTeam) []Member {
	views := []Member{}
	for _, team := range teams {
		if len(team.Students) > 0 {
			views = append(views, memberView(team))
		}
	}
	return views
}

// Members lists the class's teams, and its students who are in none.
func (c *Class) Members() []Member { return memberViews(c.roll.Load().lineups[wholeClass].teams) }

// Teams lists the members of a round. Those of practice are the competition's present ones.
func (c *Class) Teams(competition string, number int64) ([]Member, error) {
	k, r, err := c.round(competition, number)
	if err != nil {
		return nil, err
	}
	return memberViews(k.teamsOf(r)), nil
}

// introduce returns a caller's team in the class list, and the student if the token is their own.
func (r *roll) introduce(who Caller) (*Member, *Enrolled) {
	team, found := r.lineups[wholeClass].teamOf(r.holders(who))
	if !found && who.Shared == 0 { // dropped since the request came
		return nil, nil
	}
	if !found {
		team = r.describe(register.Team{Member: who.Shared})
	}
	view := memberView(team)
	if who.Shared != 0 {
		return &view, nil
	}
	i := slices.IndexFunc(view.Students, func(s Enrolled) bool { return s.Number == who.Student })
	return &view, &view.Students[i]
}

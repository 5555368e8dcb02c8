package classroom

import "github.com/agon/agon/internal/classroom/register"

// teamsNow returns the competition's teams as the roster has them.
func (k *contest) teamsNow() []register.RoundTeam {
	teams := []register.RoundTeam{}
	for _, m := range k.class.roll.Load().members {
		team := register.RoundTeam{Member: m.ID, Name: m.Name}
		for _, s := range m.Students {
			team.Students = append(team.Students, register.RoundStudent{ID: s.ID, Name: s.Name, Email: s.Email, Team: s.Team})
		}
		teams = append(teams, team)
	}
	return teams
}

// teamsOf returns the teams that a round stores, or else those of the roster.
func (k *contest) teamsOf(r register.Round) []register.RoundTeam {
	if r.Teams == nil {
		return k.teamsNow()
	}
	return r.Teams
}

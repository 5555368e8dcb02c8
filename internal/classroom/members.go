package classroom

import (
	"fmt"
	"slices"

	"github.com/agon/agon/internal/classroom/register"
	"github.com/agon/agon/internal/classroom/roster"
	"github.com/agon/agon/internal/input"
	"github.com/agon/agon/internal/report"
)

func memberView(m *register.Member) Member {
	view := Member{ID: m.ID, Name: m.Name}
	for _, s := range m.Students {
		view.Students = append(view.Students, Student{s.ID, s.Name, s.Email, s.Team})
	}
	return view
}

// Members lists the class, in the order of enrolment.
func (c *Class) Members() []Member {
	views := []Member{}
	for _, m := range c.roll.Load().members {
		views = append(views, memberView(m))
	}
	return views
}

// membership returns the key and the name of the member that a student belongs to.
func membership(s roster.Student) (key, name string) {
	if s.Team != "" {
		return "team " + input.Fold(s.Team), s.Team
	}
	return "student " + s.Key, s.Name
}

// Enrol adds a roster's students, and updates those that are known. The class's other students
// stay unless drop is set; then their tokens stop working, but nothing of theirs is deleted.
func (c *Class) Enrol(source string, data []byte, drop bool) (Enrolment, error) {
	students, notes, err := roster.Parse(source, data)
	if err != nil {
		return Enrolment{}, err
	}
	e := Enrolment{Invitations: []Invitation{}, Students: len(students), Notes: append([]string{}, notes...)}
	var gone []int64
	returned := false
	err = c.changeRoll(func(r *roll) error {
		members, tokens := e.seat(r.all, students, drop)
		for i, m := range members {
			if token := tokens[m.ID]; token != "" {
				e.Invitations = append(e.Invitations, Invitation{memberView(&members[i]), token})
			} else if len(m.Students) == 0 && r.byID[m.ID] != nil {
				gone = append(gone, m.ID)
			} else if len(m.Students) > 0 && r.byID[m.ID] == nil {
				returned = true
			}
		}
		return c.register.SetMembers(members)
	})
	if err != nil || len(gone) == 0 && !returned {
		return e, err
	}
	for _, member := range gone {
		c.dismiss(member, "you are no longer on the roster")
	}
	if len(gone) > 0 {
		e.Notes = append(e.Notes, report.Count(len(gone), "token")+" stopped working, since nobody is left who had them. The earlier roster would bring them back.")
	}
	return e, c.Refresh()
}

// seat returns the members after a roster, and the tokens of those that are new.
func (e *Enrolment) seat(before []register.Member, students []roster.Student, drop bool) ([]register.Member, map[int64]string) {
	members, tokens := slices.Clone(before), map[int64]string{}
	places, listed, was := map[string]int{}, map[string]bool{}, map[string]string{}
	for _, s := range students {
		listed[s.Key] = true
	}
	var absent, moved []string
	for i, m := range before {
		places[m.Key], members[i].Students = i, nil
		for _, s := range m.Students {
			if was[s.Key] = m.Key; listed[s.Key] {
				continue
			}
			if absent = append(absent, s.Name); !drop {
				members[i].Students = append(members[i].Students, s)
			}
		}
	}
	for _, s := range students {
		key, name := membership(s)
		if _, known := places[key]; !known {
			m := register.Member{ID: int64(len(members) + 1), Key: key}
			tokens[m.ID], m.TokenHash = newToken()
			places[key], members = len(members), append(members, m)
		}
		m := &members[places[key]]
		if m.Name, m.Students = name, append(m.Students, s); was[s.Key] != "" && was[s.Key] != key {
			moved = append(moved, s.Name)
		}
	}
	switch names := input.List(absent, "and"); {
	case len(absent) > 0 && drop:
		e.Notes = append(e.Notes, fmt.Sprintf("Dropped, since this roster lacks them: %s.", names))
	case len(absent) > 0:
		e.Notes = append(e.Notes, fmt.Sprintf("Still in the class, though this roster lacks them: %s. agon class roster --drop takes them out.", names))
	}
	if len(moved) > 0 {
		e.Notes = append(e.Notes, fmt.Sprintf("In another team now, whose token and grades they get: %s. Reissue the token of a team that anyone has left.", input.List(moved, "and")))
	}
	return members, tokens
}

// Invitations are a report, with a row for each student, for a mail merge.
type Invitations []Invitation

// CSV makes Invitations a [report.Report].
func (all Invitations) CSV() report.Table {
	var rows [][]string
	for _, i := range all {
		for _, s := range i.Students {
			rows = append(rows, []string{s.ID, s.Name, s.Email, s.Team, i.Token})
		}
	}
	return report.Table{Columns: report.Words("id", "name", "email", "team", "token"), Rows: report.Rows(rows...)}
}

// Text makes Invitations a [report.Report].
func (all Invitations) Text() []report.Table { return []report.Table{all.CSV()} }

// JSON makes Invitations a [report.Report].
func (all Invitations) JSON() report.Object {
	return report.Object{}.With("invitations", []Invitation(all))
}

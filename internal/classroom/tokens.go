package classroom

import (
	"crypto/rand"
	"slices"
	"strings"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/report"
	"github.com/agon/agon/internal/sweep/store"
)

// A Role is what a caller is to the class.
type Role string

// The roles.
const (
	RoleStranger   Role = "stranger"
	RoleStudent    Role = "student"
	RoleInstructor Role = "instructor"
)

// A Caller is whoever makes a request.
type Caller struct {
	Role Role
	// Student is the student's number. For a token that a team shares, it is that of the first of them, and Shared is their member.
	Student, Shared int64
}

// asInstructor is the caller of what only the instructor may ask for.
var asInstructor = Caller{Role: RoleInstructor}

// newToken returns 128 random bits as text. No search finds those from their hash, so it needs no salt.
func newToken() (token, hash string) {
	token = rand.Text()
	return token, hashToken(token)
}

func hashToken(token string) string {
	return store.Hash([]byte(strings.ToUpper(strings.TrimSpace(token))))
}

// Identify returns whose a token is, or false.
func (c *Class) Identify(token string) (Caller, bool) {
	who, known := c.directory.Load().callers[hashToken(token)]
	return who, known
}

// LocalToken returns a token with the instructor's rights that is stored nowhere, and ends when the class is closed.
func (c *Class) LocalToken() string { return c.localToken }

// HasInstructor reports whether the instructor's token has been issued.
func (c *Class) HasInstructor() bool { return c.directory.Load().instructor != "" }

// IssueInstructor returns a new token for the instructor, and ends the old one.
func (c *Class) IssueInstructor() (string, error) {
	token, hash := newToken()
	return token, c.changeDirectory(func(*directory) error { return c.db.SetInstructorToken(hash) })
}

// invite gives a token to each student who has none that acts for them in every competition.
// The invitations name the students' teams in one competition.
func (p people) invite(competition string) Invitations {
	r, served := newDirectory(p), map[int64]bool{}
	for _, who := range r.callers {
		holders := r.holders(who)
		parted := who.Shared != 0 && slices.ContainsFunc(p.Lineups, func(l classdb.Lineup) bool {
			_, together := r.lineups[l.Competition].teamOf(holders)
			return !together
		})
		for _, number := range holders {
			served[number] = served[number] || !parted
		}
	}
	invitations := Invitations{}
	for i, s := range p.Students {
		if s.Dropped || served[s.Number] {
			continue
		}
		team, _ := r.lineups[competition].teamOf([]int64{s.Number})
		invitation := Invitation{Member: memberView(team)}
		invitation.Students = slices.DeleteFunc(invitation.Students, func(other Enrolled) bool { return other.Number != s.Number })
		invitation.Token, p.Students[i].TokenHash = newToken()
		invitations = append(invitations, invitation)
	}
	return invitations
}

// ReissueMember replaces the token of each of a member's students, as [Class.Reissue] does.
func (c *Class) ReissueMember(member int64) (Invitations, error) {
	r := c.directory.Load()
	if r.member(member) == nil || len(r.enrolled(member)) == 0 {
		return nil, notFound("the class has no member %d", member)
	}
	return c.Reissue(r.enrolled(member)...)
}

// Reissue gives students new tokens, and ends their old ones and what those have connected.
// Anyone who shared such a token gets a new one too. The first invitation is for one of those named.
func (c *Class) Reissue(students ...int64) (invitations Invitations, err error) {
	err = c.changeDirectory(func(r *directory) error {
		p := r.clonePeople()
		for _, number := range students {
			s := p.student(number)
			if s == nil || s.Dropped {
				return notFound("the class has no student %d", number)
			}
			s.TokenHash = ""
		}
		for i, m := range p.Members {
			if countShared(students, m.Students) > 0 {
				p.Members[i].TokenHash = ""
			}
		}
		invitations = p.invite(wholeClass)
		return c.db.SetPeople(p.People, nil, nil)
	})
	if err != nil {
		return nil, err
	}
	c.dismiss(students, "your or a teammate's token has been replaced")
	named := slices.IndexFunc(invitations, func(i Invitation) bool { return slices.Contains(students, i.Students[0].Number) })
	invitations[0], invitations[named] = invitations[named], invitations[0]
	return invitations, nil
}

// Invitations are new tokens, as a [report.Report] with a row for each student, for a mail merge.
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

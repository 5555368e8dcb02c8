package classroom

import (
	"crypto/rand"
	"strings"

	"github.com/agon/agon/internal/classroom/register"
	"github.com/agon/agon/internal/store"
)

// A Role is what a caller is to the class.
type Role string

// The roles.
const (
	Stranger   Role = "stranger"
	Pupil      Role = "student"
	Instructor Role = "instructor"
)

// A Caller is whoever makes a request. Member is 0 but for a student.
type Caller struct {
	Role   Role
	Member int64
}

// owns reports whether the caller may see what is a member's.
func (who Caller) owns(member int64) bool { return who.Role == Instructor || who.Member == member }

// newToken returns 128 random bits as text. No search finds those from their hash, so it needs no salt.
func newToken() (token, hash string) {
	token = rand.Text()
	return token, hashToken(token)
}

func hashToken(token string) string {
	return store.Hash([]byte(strings.ToUpper(strings.TrimSpace(token))))
}

// A roll is who is in the class. It never changes, but is replaced.
type roll struct {
	// all includes the members that have no students left, and the others do not.
	all     []register.Member
	members []*register.Member
	byID    map[int64]*register.Member
	callers map[string]Caller // by their tokens' hashes
	// instructor is that token's hash, and pass that of one which lasts as long as the process.
	instructor, pass string
}

func (c *Class) loadRoll(pass string) (err error) {
	r := &roll{byID: map[int64]*register.Member{}, callers: map[string]Caller{}, pass: pass}
	if r.all, err = c.register.Members(); err != nil {
		return err
	}
	if r.instructor, err = c.register.InstructorToken(); err != nil {
		return err
	}
	r.callers[r.instructor], r.callers[pass] = Caller{Role: Instructor}, Caller{Role: Instructor}
	for i := range r.all {
		if m := &r.all[i]; len(m.Students) > 0 {
			r.members, r.byID[m.ID], r.callers[m.TokenHash] = append(r.members, m), m, Caller{Pupil, m.ID}
		}
	}
	c.roll.Store(r)
	return nil
}

// changeRoll stores a change to who is in the class.
func (c *Class) changeRoll(change func(*roll) error) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	r := c.roll.Load()
	if err := change(r); err != nil {
		return err
	}
	defer c.announce() // a round may be waiting for someone who has left
	return c.loadRoll(r.pass)
}

func (r *roll) member(id int64) (*register.Member, error) {
	if m := r.byID[id]; m != nil {
		return m, nil
	}
	return nil, refuse(NotFound, "the class has no member %d", id)
}

// name also knows those who have left.
func (r *roll) name(id int64) string {
	for _, m := range r.all {
		if m.ID == id {
			return m.Name
		}
	}
	return ""
}

// Identify returns whose a token is, or false.
func (c *Class) Identify(token string) (Caller, bool) {
	who, known := c.roll.Load().callers[hashToken(token)]
	return who, known
}

// Pass returns a token with the instructor's rights that is stored nowhere. It replaces any earlier one.
func (c *Class) Pass() (string, error) {
	c.changing.Lock()
	defer c.changing.Unlock()
	token, hash := newToken()
	return token, c.loadRoll(hash)
}

// HasInstructor reports whether the instructor's token has been issued.
func (c *Class) HasInstructor() bool { return c.roll.Load().instructor != "" }

// IssueInstructor returns a new token for the instructor, and ends the old one.
func (c *Class) IssueInstructor() (string, error) {
	token, hash := newToken()
	return token, c.changeRoll(func(*roll) error { return c.register.SetInstructorToken(hash) })
}

// Reissue gives a member a new token, and ends the old one and what it has connected.
func (c *Class) Reissue(member int64) (invitation Invitation, err error) {
	token, hash := newToken()
	err = c.changeRoll(func(r *roll) error {
		m, err := r.member(member)
		if err != nil {
			return err
		}
		invitation = Invitation{memberView(m), token}
		return c.register.SetToken(member, hash)
	})
	if err == nil {
		c.dismiss(member, "your token has been replaced")
	}
	return invitation, err
}

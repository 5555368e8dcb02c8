package register

import (
	"database/sql"
	"slices"

	"github.com/agon/agon/internal/classroom/roster"
)

// A Member is a student or a team. One whose students have all left keeps its number and its submissions.
type Member struct {
	ID int64
	// Key tells members apart from one roster to the next.
	Key, Name, TokenHash string
	Students             []roster.Student
}

// Members returns them all, in the order of their enrolment.
func (r *Register) Members() ([]Member, error) {
	members, err := all(r, func(m *Member) []any { return []any{&m.ID, &m.Key, &m.Name, &m.TokenHash} },
		"SELECT id, key, name, token_hash FROM member ORDER BY id")
	if err != nil {
		return nil, err
	}
	type row struct {
		roster.Student
		member int64
	}
	students, err := all(r, func(s *row) []any { return []any{&s.member, &s.Key, &s.ID, &s.Name, &s.Email, &s.Team} },
		"SELECT member, key, id, name, email, team FROM student ORDER BY rowid")
	for _, s := range students {
		if i, found := slices.BinarySearchFunc(members, s.member, func(m Member, id int64) int { return int(m.ID - id) }); found {
			members[i].Students = append(members[i].Students, s.Student)
		}
	}
	return members, err
}

// SetMembers stores every member, old and new, and makes their students the only ones.
func (r *Register) SetMembers(members []Member) error {
	return r.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec("DELETE FROM student"); err != nil {
			return err
		}
		for _, m := range members {
			if _, err := tx.Exec("INSERT INTO member VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET key = excluded.key, name = excluded.name",
				m.ID, m.Key, m.Name, m.TokenHash); err != nil {
				return err
			}
			for _, s := range m.Students {
				if _, err := tx.Exec("INSERT INTO student VALUES (?, ?, ?, ?, ?, ?)", s.Key, m.ID, s.ID, s.Name, s.Email, s.Team); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// SetToken replaces a member's.
func (r *Register) SetToken(member int64, hash string) error {
	return r.exec("UPDATE member SET token_hash = ? WHERE id = ?", hash, member)
}

// InstructorToken returns its hash, or "" if there is none yet.
func (r *Register) InstructorToken() (hash string, err error) {
	err = r.reader.QueryRow("SELECT coalesce(max(token_hash), '') FROM instructor").Scan(&hash)
	return hash, r.explain(err)
}

// SetInstructorToken replaces it.
func (r *Register) SetInstructorToken(hash string) error {
	return r.exec("INSERT OR REPLACE INTO instructor VALUES (1, ?)", hash)
}

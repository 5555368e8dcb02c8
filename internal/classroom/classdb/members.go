package classdb

import "github.com/agon/agon/internal/classroom/roster"

// A Student is one person for the whole term. One who is dropped keeps their number and their work.
type Student struct {
	Number int64
	roster.Known
	// Names holds every name that they have had, by which a round may remember them.
	Names []string
	// TokenHash is "" for a student who has only a team's shared token.
	TokenHash string
}

// A Member owns submissions: one student, or several together. Its students never change,
// so a team that gains or loses a student is another member.
type Member struct {
	ID int64
	// Students holds their numbers, in ascending order.
	Students []int64
	// TokenHash is that of a token which its students share, as teams did in format 1, or "".
	TokenHash string
}

// A Team is a member's place in a competition. Its name is "" for a student who works alone.
type Team struct {
	Member int64  `json:"member"`
	Name   string `json:"name"`
}

// A Lineup says who works with whom in a competition.
type Lineup struct {
	// Competition is "" for the class's teams, with which every competition begins.
	Competition string
	// Own says that the teams were set for this competition alone.
	Own bool
	// Teams are in the order of their members.
	Teams []Team
}

// People are all who are or were in the class.
type People struct {
	Students []Student
	Members  []Member
	Lineups  []Lineup
}

// People returns the students by number and the members by ID. The class's lineup comes first, and then one for each competition.
func (db *DB) People() (p People, err error) {
	p.Students, err = all(db, func(s *Student) []any {
		return []any{&s.Number, &s.ID, &s.Name, &s.Email, asJSON{&s.IDs}, asJSON{&s.Names}, &s.TokenHash, &s.Dropped}
	}, "SELECT * FROM student ORDER BY number")
	if err != nil {
		return p, err
	}
	p.Members, err = all(db, func(m *Member) []any { return []any{&m.ID, asJSON{&m.Students}, &m.TokenHash} }, "SELECT * FROM member ORDER BY id")
	if err != nil {
		return p, err
	}
	p.Lineups, err = all(db, func(l *Lineup) []any { return []any{&l.Competition, &l.Own, asJSON{&l.Teams}} },
		`SELECT name, coalesce(own, 0), coalesce(teams, (SELECT teams FROM lineup WHERE competition = ''))
		FROM (SELECT name FROM competition UNION SELECT '') LEFT JOIN lineup ON competition = name ORDER BY name`)
	return p, err
}

// SetPeople stores all the people at once, with what their new teams take over: copies of submissions, and disqualifications.
func (db *DB) SetPeople(p People, copies []Submission, disqualifications []Competition) error {
	return db.write(func(t *transaction) {
		for _, s := range p.Students {
			t.exec("INSERT OR REPLACE INTO student VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
				s.Number, s.ID, s.Name, s.Email, asJSON{s.IDs}, asJSON{s.Names}, s.TokenHash, s.Dropped)
		}
		for _, m := range p.Members {
			t.exec("INSERT INTO member VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET token_hash = excluded.token_hash", m.ID, asJSON{m.Students}, m.TokenHash)
		}
		for _, l := range p.Lineups {
			t.exec("INSERT OR REPLACE INTO lineup VALUES (?, ?, ?)", l.Competition, l.Own, asJSON{l.Teams})
		}
		for _, s := range copies {
			t.insertSubmission(&s)
			t.exec("INSERT INTO file SELECT ?, path, hash FROM file WHERE submission = ?", s.ID, s.CopyOf)
		}
		for _, c := range disqualifications {
			t.putCompetition(&c)
		}
	})
}

// InstructorToken returns the hash of the instructor's token, or "" if there is none yet.
func (db *DB) InstructorToken() (hash string, err error) {
	err = db.reader.QueryRow("SELECT coalesce(max(token_hash), '') FROM instructor").Scan(&hash)
	return hash, db.explain(err)
}

// SetInstructorToken replaces the hash of the instructor's token.
func (db *DB) SetInstructorToken(hash string) error {
	return db.exec("INSERT OR REPLACE INTO instructor VALUES (1, ?)", hash)
}

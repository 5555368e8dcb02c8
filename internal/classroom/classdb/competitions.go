package classdb

import (
	"time"
)

// A Competition holds what the instructor has done to a competition, beside the class file.
type Competition struct {
	Name, Family string
	Closed       bool
	// Waived is a deadline after which the instructor opened it again.
	Waived *time.Time
	// Disqualified holds the reasons, by member.
	Disqualified map[int64]string
}

// Competition returns a competition, and first adds it with this family if it is new.
func (db *DB) Competition(name, family string) (Competition, error) {
	c := Competition{Name: name, Disqualified: map[int64]string{}}
	if err := db.exec("INSERT OR IGNORE INTO competition (name, family) VALUES (?, ?)", name, family); err != nil {
		return c, err
	}
	if err := db.reader.QueryRow("SELECT family, closed, waived FROM competition WHERE name = ?", name).Scan(&c.Family, &c.Closed, &c.Waived); err != nil {
		return c, db.explain(err)
	}
	type row struct {
		member int64
		reason string
	}
	rows, err := all(db, func(d *row) []any { return []any{&d.member, &d.reason} }, "SELECT member, reason FROM disqualification WHERE competition = ?", name)
	for _, d := range rows {
		c.Disqualified[d.member] = d.reason
	}
	return c, err
}

// A Change is what is stored together, or not at all. Any part may be missing.
type Change struct {
	Competition *Competition
	// Submission is stored but for its files, which never change.
	Submission *Submission
	Rounds     []Round
}

// Store stores a change in one transaction.
func (db *DB) Store(c Change) error {
	return db.write(func(t *transaction) {
		if c.Competition != nil {
			t.putCompetition(c.Competition)
		}
		if c.Submission != nil {
			t.putSubmission(c.Submission)
		}
		for _, round := range c.Rounds {
			t.putRound(round)
		}
	})
}

func (t *transaction) putCompetition(c *Competition) {
	t.exec("UPDATE competition SET family = ?, closed = ?, waived = ? WHERE name = ?", c.Family, c.Closed, c.Waived, c.Name)
	t.exec("DELETE FROM disqualification WHERE competition = ?", c.Name)
	for member, reason := range c.Disqualified {
		t.exec("INSERT INTO disqualification VALUES (?, ?, ?)", c.Name, member, reason)
	}
}

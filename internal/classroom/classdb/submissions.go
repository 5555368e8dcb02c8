package classdb

import (
	"time"

	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/classroom/submission"
	"github.com/agon/agon/internal/sweep/store"
)

// A Submission is one version of a member's agent.
type Submission struct {
	// ID rises with the time of arrival, over the whole class.
	ID              int64
	Competition     string
	Member, Version int64
	Agent, Language string
	Received        time.Time
	// Pending says that it waits for a check, and Problem why the last one could not be made.
	Pending bool
	Problem string
	// Accepted and Verdict are from the last check that was made, so they stand during another.
	Accepted bool
	Verdict  *runner.Verdict
	// CopyOf is the submission that was handed in, if this one was carried over from it when teams changed, and else 0.
	CopyOf int64
	// Without holds the numbers of the member's students who had left when it was handed in.
	Without []int64
}

// AddSubmission stores a new submission with its files, and gives it its ID and version.
func (db *DB) AddSubmission(s *Submission, files submission.Files) error {
	return db.write(func(t *transaction) {
		t.insertSubmission(s)
		for _, f := range files {
			hash := store.Hash(f.Data)
			t.exec("INSERT OR IGNORE INTO blob VALUES (?, coalesce(?, x''))", hash, f.Data)
			t.exec("INSERT INTO file VALUES (?, ?, ?)", s.ID, f.Path, hash)
		}
	})
}

// insertSubmission gives a submission the next ID, and its member's next version unless it has a later one.
func (t *transaction) insertSubmission(s *Submission) {
	if t.err != nil {
		return
	}
	t.err = t.tx.QueryRow(`SELECT (SELECT coalesce(max(id), 0) + 1 FROM submission), max(coalesce(max(version), 0) + 1, ?)
		FROM submission WHERE competition = ? AND member = ?`, s.Version, s.Competition, s.Member).Scan(&s.ID, &s.Version)
	t.putSubmission(s)
}

func (t *transaction) putSubmission(s *Submission) {
	t.exec(`INSERT INTO submission VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
		SET pending = excluded.pending, problem = excluded.problem, accepted = excluded.accepted, verdict = excluded.verdict`,
		s.ID, s.Competition, s.Member, s.Version, s.Agent, s.Language, s.Received, s.Pending, s.Problem, s.Accepted, asJSON{s.Verdict}, s.CopyOf, asJSON{s.Without})
}

// Submissions returns a competition's submissions, the oldest first.
func (db *DB) Submissions(competition string) ([]Submission, error) {
	return all(db, func(s *Submission) []any {
		return []any{&s.ID, &s.Competition, &s.Member, &s.Version, &s.Agent, &s.Language, &s.Received, &s.Pending, &s.Problem, &s.Accepted, asJSON{&s.Verdict}, &s.CopyOf, asJSON{&s.Without}}
	}, "SELECT * FROM submission WHERE competition = ? ORDER BY id", competition)
}

// Files returns a submission's files.
func (db *DB) Files(id int64) (submission.Files, error) {
	return all(db, func(f *submission.File) []any { return []any{&f.Path, &f.Data} },
		"SELECT path, data FROM file JOIN blob USING (hash) WHERE submission = ? ORDER BY path", id)
}

package classroom

import (
	"net/http"
	"time"

	"github.com/agon/agon/internal/classroom/classdb"
	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/live"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/internal/input/jsonapi"
)

// What a class shows of itself. These are the API's JSON, so keys may be added but never changed.

// An Overview is the class as one caller sees it.
type Overview struct {
	Title string `json:"title"`
	// Member is a student's team in the class list, or the student if there is none. Student is null for a token that a team shares.
	Role    Role              `json:"role"`
	Member  *Member           `json:"member"`
	Student *Enrolled         `json:"student"`
	Uploads classfile.Uploads `json:"uploads"`
	// Competitions is empty for a stranger, unless the leaderboards are public.
	Competitions []Competition `json:"competitions"`
}

// A Member is a team, or a student who works alone: whoever hands in one agent.
type Member struct {
	ID       int64      `json:"id"`
	Name     string     `json:"name"`
	Students []Enrolled `json:"students"`
}

// A Student is one row of the roster.
type Student struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email"`
	Team  string `json:"team"`
}

// An Enrolled is a student with the number that is theirs all term.
type Enrolled struct {
	Student
	Number int64 `json:"number"`
}

// An Invitation is one student's token, shown this once. Its member lists only that student.
type Invitation struct {
	Member
	Token string `json:"token"`
}

// An Enrolment is the outcome of importing a roster, or of previewing that.
type Enrolment struct {
	// Invitations are for the students who had no token. A preview has none.
	Invitations Invitations `json:"invitations"`
	Students    int         `json:"students"`
	Notes       []string    `json:"notes"`
	// Changes say who is moved, merged or dropped. An import agrees to just these by giving Confirm.
	Changes []string `json:"changes"`
	Confirm string   `json:"confirm"`
}

// A Competition is what students need to know of a competition.
type Competition struct {
	Name    string `json:"name"`
	Title   string `json:"title"`
	Family  string `json:"family"`
	Summary string `json:"summary"`
	// Languages are those that this server takes now.
	Languages []string   `json:"languages"`
	Packages  []string   `json:"packages"`
	Deadline  *time.Time `json:"deadline"`
	Open      bool       `json:"open"`
	// Member is a student's team here.
	Member *Member `json:"member"`
	// Disqualified is the reason, if the caller is.
	Disqualified *string `json:"disqualified"`
	// Rounds are the newest first, and the practice round last.
	Rounds []Round `json:"rounds"`
}

// A Round is a tournament among a competition's agents.
type Round struct {
	// Number is 0 for the practice round, and counts the others from 1.
	Number int64          `json:"number"`
	Kind   classfile.Kind `json:"kind"`
	State  classdb.State  `json:"state"`
	// Problem is why it waits or failed. Only the instructor sees it.
	Problem string     `json:"problem,omitempty"`
	Started time.Time  `json:"started"`
	Ended   *time.Time `json:"ended"`
	Games   int64      `json:"games"`
	Done    int64      `json:"done"`
	// SeedHash is the SHA-256 of the seed's digits. Seed is null until the round has ended.
	SeedHash string  `json:"seed_hash"`
	Seed     *string `json:"seed"`
	// LaterSeeds are only in a live round that was rejudged or resumed.
	LaterSeeds []LaterSeed `json:"later_seeds,omitempty"`
}

// A Leaderboard is one round's standings.
type Leaderboard struct {
	Competition   string `json:"competition"`
	Title         string `json:"title"`
	Round         Round  `json:"round"`
	Measure       string `json:"measure"`
	LowerIsBetter bool   `json:"lower_is_better"`
	// Provisional says that the standings will change when the games in hand are played.
	Provisional bool `json:"provisional"`
	// StudentNames says that the class lets everyone see whose the agents are.
	StudentNames bool       `json:"student_names"`
	Standings    []Standing `json:"standings"`
	Notes        []string   `json:"notes"`
}

// A Standing is one agent's line. Its entrant is the name in the round's database only for the instructor.
type Standing struct {
	runner.Standing
	Agent string `json:"agent"`
	// Member and Owner are there for the instructor and on the caller's own line. Owner also is if the class shows names.
	Member  int64  `json:"member,omitempty"`
	Owner   string `json:"owner,omitempty"`
	Version int64  `json:"version,omitempty"`
	Mine    bool   `json:"mine"`
}

// A Stage is how far a submission has come.
type Stage string

// The stages. A submission is held if the server could not check it.
const (
	Checking Stage = "checking"
	Held     Stage = "held"
	Accepted Stage = "accepted"
	Refused  Stage = "refused"
)

// A Submission is one version of a member's agent.
type Submission struct {
	ID          int64     `json:"id"`
	Competition string    `json:"competition"`
	Member      int64     `json:"member"`
	Version     int64     `json:"version"`
	Agent       string    `json:"agent"`
	Language    string    `json:"language"`
	Received    time.Time `json:"received"`
	State       Stage     `json:"state"`
	// Current says that it is the one that plays.
	Current bool `json:"current"`
	// CopyOf is the submission that it was carried over from, when teams changed.
	CopyOf int64 `json:"copy_of,omitempty"`
	// Verdict is null until it is accepted or refused.
	Verdict *runner.Verdict `json:"verdict"`
	// Problem is why it is held. Only the instructor sees it.
	Problem string `json:"problem,omitempty"`
}

// Games are some of one member's games in a round. Others and players go by their agents' names.
type Games struct {
	Agent string        `json:"agent"`
	Total int           `json:"total"`
	Games []runner.Game `json:"games"`
}

// An Entry is how one member stands in a competition, for the instructor.
type Entry struct {
	Member
	// Current is the submission that plays, and Latest the last that came.
	Current *Submission `json:"current"`
	Latest  *Submission `json:"latest"`
	// Disqualified is the reason, if it is.
	Disqualified *string        `json:"disqualified"`
	Laptop       *live.Presence `json:"laptop"`
	// Former says that it was a member in the last final, and is none now.
	Former bool `json:"former,omitempty"`
}

// A Status is how the server is doing, for the instructor.
type Status struct {
	Code    CodeLocation `json:"code"`
	Workers []string     `json:"workers"`
	// Checking counts the submissions that wait for their verdict.
	Checking int      `json:"checking"`
	Warnings []string `json:"warnings"`
	// Outdated says that the class file has changed since the server read it.
	Outdated bool `json:"outdated"`
}

// An Audit is a round's scores, worked out again.
type Audit struct {
	Round Round `json:"round"`
	runner.Audit
}

// notFound also refuses what is another student's, so that nobody learns what others have.
func notFound(format string, args ...any) error {
	return jsonapi.Refuse(http.StatusNotFound, format, args...)
}

func forbidden(format string, args ...any) error {
	return jsonapi.Refuse(http.StatusForbidden, format, args...)
}

// conflict refuses a request that the class's present state does not allow.
func conflict(format string, args ...any) error {
	return jsonapi.Refuse(http.StatusConflict, format, args...)
}

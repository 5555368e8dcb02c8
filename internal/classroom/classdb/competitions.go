package classdb

import (
	"time"

	"github.com/agon/agon/internal/classroom/classfile"
	"github.com/agon/agon/internal/classroom/runner"
	"github.com/agon/agon/random"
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
	c := Competition{Name: name}
	if err := db.exec("INSERT OR IGNORE INTO competition (name, family) VALUES (?, ?)", name, family); err != nil {
		return c, err
	}
	err := db.reader.QueryRow(`SELECT family, closed, waived, (SELECT json_group_object(member, reason) FROM disqualification WHERE competition = name)
		FROM competition WHERE name = ?`, name).Scan(&c.Family, &c.Closed, &c.Waived, asJSON{&c.Disqualified})
	return c, db.explain(err)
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

// A State is how far a round has come.
type State string

// The states. A round is [Waiting] from its start until it is played, and again whenever it must be played anew.
const (
	Waiting   State = "waiting"
	Playing   State = "playing"
	Done      State = "done"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// A Round is a tournament of a competition.
type Round struct {
	Competition string
	// Number is 0 for the practice round.
	Number  int64
	Kind    classfile.Kind
	State   State
	Problem string
	Started time.Time
	// Ended is when it was last done, or nil if it never was.
	Ended *time.Time
	Seed  random.Seed
	Plan
	// Result is from the last time that it was done.
	Result *Result
}

// A Plan says who is to play in a round, and which games are to be played again.
type Plan struct {
	// Cutoff is the last submission that may enter. SkipHeld does not wait for those that could not be checked.
	Cutoff   int64 `json:"cutoff"`
	SkipHeld bool  `json:"skip_held"`
	// Teams are as they were when the round started. Practice stores none, since it follows the roster.
	Teams []RoundTeam `json:"teams"`
	// Entrants are nil until they are frozen. They include the disqualified, who may be reinstated.
	Entrants []Entrant `json:"entrants"`
	// Redo names the entrants whose games are yet to be forgotten, and RedoFaults asks that of every game with a fault.
	Redo       []string `json:"redo"`
	RedoFaults bool     `json:"redo_faults"`
	// LaterSeeds are those that a live round drew each time that it was taken up again.
	LaterSeeds []LaterSeed `json:"later_seeds,omitempty"`
}

// A LaterSeed decides the games that were played next.
type LaterSeed struct {
	Seed    random.Seed `json:"seed"`
	Purpose string      `json:"purpose"`
	// Without lists the members that were disqualified then. Deals says that it also dealt new mixed teams.
	Without []int64 `json:"without"`
	Deals   bool    `json:"deals"`
}

// A RoundTeam is a team, or a student alone, as a round remembers it.
type RoundTeam struct {
	Member   int64          `json:"member"`
	Name     string         `json:"name"`
	Students []RoundStudent `json:"students"`
	// Without holds the numbers of the member's other students, who had left by then.
	Without []int64 `json:"without,omitempty"`
}

// A RoundStudent is a student as the roster described them when a round started.
type RoundStudent struct {
	Number int64  `json:"number"`
	ID     string `json:"id"`
	Name   string `json:"name"`
	Email  string `json:"email"`
	Team   string `json:"team"`
}

// An Entrant is a member's agent in a round.
type Entrant struct {
	// Name is its name in the experiment, and Agent the one that its author gave it.
	Name   string `json:"name"`
	Agent  string `json:"agent"`
	Member int64  `json:"member"`
	// Submission and Version are 0 for a laptop.
	Submission int64 `json:"submission"`
	Version    int64 `json:"version"`
}

// A Result holds a round's standings and the entrants that they rank.
type Result struct {
	Table    runner.Table `json:"table"`
	Entrants []Entrant    `json:"entrants"`
}

func (t *transaction) putRound(r Round) {
	t.exec("INSERT OR REPLACE INTO round VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		r.Competition, r.Number, r.Kind, r.State, r.Problem, r.Started, r.Ended, r.Seed.String(), asJSON{r.Plan}, asJSON{r.Result})
}

// Rounds returns a competition's rounds, by number.
func (db *DB) Rounds(competition string) ([]Round, error) {
	return all(db, func(d *Round) []any {
		return []any{&d.Competition, &d.Number, &d.Kind, &d.State, &d.Problem, &d.Started, &d.Ended, asJSON{&d.Seed}, asJSON{&d.Plan}, asJSON{&d.Result}}
	}, "SELECT competition, number, kind, state, problem, started, ended, json_quote(seed), plan, result FROM round WHERE competition = ? ORDER BY number", competition)
}

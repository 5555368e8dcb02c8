// Package classfile reads and writes class.yaml, in which an instructor describes a class's competitions.
package classfile

import "time"

// Name is that of the file, in the class's folder.
const Name = "class.yaml"

// A Class is a class file, read.
type Class struct {
	Title string
	// Folder holds the file, and is absolute.
	Folder string
	// Public lets anyone see the leaderboards, with no token.
	Public bool
	// StudentNames shows students' names on them, beside their agents'.
	StudentNames bool
	Uploads      Uploads
	Competitions []*Competition
}

// Uploads are the limits on what one student may hand in.
type Uploads struct {
	// Size is in bytes, both as sent and as unpacked.
	Size    int64 `json:"size"`
	Files   int   `json:"files"`
	PerHour int   `json:"per_hour"`
}

// A Competition is one leaderboard, with its rules.
type Competition struct {
	// Name has only lower-case ASCII letters, digits and hyphens, so it is safe in a path or a URL.
	Name, Title, Family string
	// Summary gives the game and the limits in one line, for students.
	Summary string
	// Deadline is zero if there is none.
	Deadline time.Time
	Offer    Offer
	// Automatic plays the practice round again after each submission.
	Automatic bool
	// Rules holds those of every kind.
	Rules map[Kind]Rules
	// LeftOut holds the reason for each house agent that cannot exist with the game's payoffs, and so is in no rules.
	LeftOut []error
	Live    struct {
		// Grace is how long a laptop has to reconnect.
		Grace time.Duration
		// Matches is the most that a laptop plays at once.
		Matches int
	}
}

// The languages that can be on offer.
const (
	Machine = "machine"
	Python  = "python"
	Java    = "java"
	Go      = "go"
)

// An Offer is what agents may be made of.
type Offer struct {
	Languages []string
	// Python names the packages, as they are imported, beside the standard library and the kit.
	Python []string
	// Jars are absolute paths.
	Jars []string
	// States is the most that a machine may have.
	States int
}

// A Kind says what games are played for.
type Kind string

const (
	// Check tries one submission against the house.
	Check Kind = "check"
	// Practice is the one round that is kept up to date, and plays only the games of what is new.
	Practice Kind = "practice"
	// Trial is played like a final, but closes nothing.
	Trial Kind = "trial"
	// Final closes submissions, and gives the grades.
	Final Kind = "final"
	// Live is played from laptops.
	Live Kind = "live"
)

// Rules say how one kind of round is played. They are stored as JSON.
type Rules struct {
	Kind   Kind   `json:"kind"`
	Family string `json:"family"`
	// Game is "" in gather. It and House are names in the catalogue, or absolute paths.
	Game  string   `json:"game"`
	House []string `json:"house"`
	// Settings are those of the family's tournament, as its flags take them: all but the seed, the repeats and the entrants.
	Settings map[string]string `json:"settings"`
	// Repeats counts the matches of each seating, or the games in each setting.
	Repeats int `json:"repeats"`
	// Opponents is how many classmates each student meets in a repeated game, in a class of more than [FullClass]. 0 is all.
	Opponents int `json:"opponents,omitempty"`
	// PerEntrant says that a setting of mixed teams, whose games are counted in all, has Repeats of them for each entrant.
	PerEntrant bool `json:"per_entrant,omitempty"`
}

// Mixed reports whether the game is gather in mixed teams.
func (r Rules) Mixed() bool { return r.Settings["teams"] == mixedTeams }

// FullClass is the most students that all meet each other, whatever [Rules.Opponents] says.
const FullClass = 200

// Sample returns the opponents of each of so many students, or 0 for all, and the repeats of each seating.
//
// In a sample, one more opponent tells more than one more repeat. So the repeats are cut,
// until the round has about as many games as the largest in which all students meet.
func (r Rules) Sample(students int) (opponents, repeats int) {
	if r.Opponents == 0 || students <= FullClass {
		return 0, r.Repeats
	}
	full, seatings := int64(max(FullClass, r.Opponents)), int64(students*r.Opponents)
	cut := (int64(r.Repeats)*full*full + seatings - 1) / seatings
	return r.Opponents, int(min(int64(r.Repeats), max(cut, leastRepeats)))
}

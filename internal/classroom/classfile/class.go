// Package classfile reads and writes class.yaml, in which an instructor describes a class's competitions.
package classfile

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
)

// Name is the name of the file, in the class's folder.
const Name = "class.yaml"

// A Class is what a class file says.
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
	// Rules holds the rules of every kind of round.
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

// An Offer lists the languages and packages that a competition's agents may use.
type Offer struct {
	Languages []string
	// Python names the packages, as they are imported, beside the standard library and the kit.
	Python []string
	// Jars are absolute paths.
	Jars []string
	// States is the most that a machine may have.
	States int
}

// HasCode reports whether agents may be programs.
func (o Offer) HasCode() bool {
	return slices.ContainsFunc(o.Languages, func(language string) bool { return language != Machine })
}

// JarNames returns the jars' file names.
func (o Offer) JarNames() (names []string) {
	for _, jar := range o.Jars {
		names = append(names, filepath.Base(jar))
	}
	return names
}

// A Kind says what a round's games are played for.
type Kind = tournament.RoundKind

// The kinds of round.
const (
	Check    = tournament.CheckRound
	Practice = tournament.PracticeRound
	Trial    = tournament.TrialRound
	Final    = tournament.FinalRound
	Live     = tournament.LiveRound
)

// Rules say how one kind of round is played. They are stored as JSON.
type Rules struct {
	Kind   Kind   `json:"kind"`
	Family string `json:"family"`
	// Game is "" in a family that takes none. It and House are names in the catalogue, or absolute paths.
	Game  string   `json:"game"`
	House []string `json:"house"`
	// Settings are the settings of the family's tournament, as its flags take them: all but the seed, the repeats and the entrants.
	Settings map[string]string `json:"settings"`
	// Repeats counts the matches of each seating, or the games in each setting.
	Repeats int `json:"repeats"`
	// Opponents is how many classmates each student meets in a class of more than [FullClass]. 0 is all.
	Opponents int `json:"opponents,omitempty"`
	// PerEntrant is as in [tournament.ClassRound].
	PerEntrant bool `json:"per_entrant,omitempty"`
}

// Format returns the format of the rules' family, or nil if this agon has no such family.
func (r Rules) Format() tournament.Format {
	f, _ := family.Find(r.Family)
	return f.Tournament
}

// Competition returns the family's tournament, with the rules' game and settings.
func (r Rules) Competition(c *catalog.Catalog) (tournament.Competition, error) {
	competition := r.Format().NewCompetition()
	competition.Limits().Budget = protocol.DefaultBudget()
	for _, s := range settingsOf(competition) {
		if text, given := r.Settings[s.Name]; given {
			if err := s.Set(text); err != nil {
				return nil, err
			}
		}
	}
	return competition, competition.LoadGame(c, r.Game)
}

// leastRepeats give a score an interval.
const leastRepeats = 2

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

package classfile

import (
	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/family"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/tournament"
)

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

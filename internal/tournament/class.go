package tournament

import (
	"context"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/setting"
)

// A Competition is a family's tournament as a class sets it up. A class knows nothing else that
// is particular to a family. It loads the game and sets the settings first, and then calls the other methods.
type Competition interface {
	experiment.Planner
	SetArguments(experiment.Arguments)

	Terms() ClassTerms
	// Builtins returns the catalogue's games and entrants for the family. There are no games unless [Terms.TakesGame].
	Builtins(c *catalog.Catalog) (games, entrants NameList)
	// LoadGame takes a built-in's name or a path, or "" if the family takes no game.
	LoadGame(c *catalog.Catalog, spec string) error
	// ClassSettings returns the settings that a class file may give, apart from the limits on programs.
	// A family lists them, so that a new flag does not become part of the file's format by accident.
	ClassSettings() []*setting.Setting
	// Limits returns the tournament's own limits on programs, to read and to change.
	Limits() *protocol.Options
	Describe() Description

	// Validate returns why the settings do not suit a class with so many house agents, and the
	// class file's key to blame. The problem is "" if there is none.
	Validate(house int) (key, problem string)
	// CheckFairness refuses a house that would favour some students. The lanes are those of one student and the house.
	CheckFairness(lanes []experiment.Lane, student string, house []string) error
	// Admit returns warnings about a submitted file or folder, or as bad input why it cannot enter.
	// The manifest is nil unless it is a program. Admit runs nothing.
	Admit(ctx context.Context, path string, manifest *protocol.Manifest) (notes []string, err error)
	// Arrange adapts a round to the family.
	Arrange(*ClassRound) error
}

// A NameList holds the names of one kind of built-in.
type NameList interface {
	Has(spec string) bool
	Names() []string
}

// ClassTerms are the keys and defaults of a family's competitions in a class file.
type ClassTerms struct {
	// Required holds the keys that a competition must have, each with an example of its value.
	// The first marks a competition that names no family as one of this family.
	Required [][2]string
	// Live names the class settings that a live round may change.
	Live []string
	// Hints say what to write in place of keys that the family does not take.
	Hints map[string]string
	// Machines says that machine files can play.
	Machines bool
	// The repeats that each kind of round has by default.
	CheckRepeats, PracticeRepeats, FinalRepeats int
	// Opponents returns the setting for how many classmates each student meets in a large class.
	// It is nil if the family cannot sample them.
	Opponents func(v *int, least int) *setting.Setting
}

// A Description is what follows from a competition's game and settings.
type Description struct {
	// Summary gives them in one line, as in "bos, 100 rounds".
	Summary string
	// GameFile is what laptops are sent for [Candidate.Join].
	GameFile string
	// Moves is the most that a seat makes in one game.
	Moves int
	// Dealt says that the seed deals the seats among all entrants, so that one entrant more or fewer changes every game.
	Dealt bool
	// LeastRepeats is how many a final needs to have intervals, if that is more than the usual two.
	LeastRepeats int
}

// A RoundKind says what a class's games are played for. Class folders store it.
type RoundKind string

const (
	// CheckRound tries one submission against the house.
	CheckRound RoundKind = "check"
	// PracticeRound is the one round that is kept up to date, and plays only the games of what is new.
	PracticeRound RoundKind = "practice"
	// TrialRound is played like a final, but closes nothing.
	TrialRound RoundKind = "trial"
	// FinalRound closes submissions, and gives the grades.
	FinalRound RoundKind = "final"
	// LiveRound is played from laptops.
	LiveRound RoundKind = "live"
)

// A ClassRound is what a class is about to write in a round's experiment file.
type ClassRound struct {
	Kind RoundKind
	// Settings are the tournament's, as its flags take them.
	Settings map[string]string
	// Students counts the students' entrants. The House enters after them.
	Students int
	House    []string
	Repeats  int
	// PerEntrant says that Repeats is for each entrant, where the tournament counts them in all.
	PerEntrant bool
	// Opponents is how many classmates each student meets, or 0 for all.
	Opponents int

	// [Competition.Arrange] may change the fields above, and sets those below.

	// Empty says that there are too few entrants for any game.
	Empty bool
	// Teammates are the players that fill the other seats of each entrant's games, by the setting "among".
	Teammates []string
	// Processes is the most that one game starts.
	Processes int
	// Notes go with the standings.
	Notes []string
	// CheckPlan and CheckMeasure, if they are not nil, refuse a round that cannot be graded:
	// the first by its metadata before any game, and the second by its [Standings.Measure] afterwards.
	CheckPlan    func(metadata []byte) error
	CheckMeasure func(measure string) error
}

// Entrants counts the students' entrants and the house's.
func (r *ClassRound) Entrants() int { return r.Students + len(r.House) }

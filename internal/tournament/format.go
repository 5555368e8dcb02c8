package tournament

import (
	"cmp"
	"context"
	"slices"

	"github.com/agon/agon/catalog"
	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/protocol"
	"github.com/agon/agon/internal/report"
)

// A Format is one family's kind of tournament, as sweeps, checks and classes see it.
type Format interface {
	Terms() Terms
	// HasBuiltin reports whether an argument names one of the family's entrants in the catalogue.
	HasBuiltin(c *catalog.Catalog, spec string) bool
	// Candidate returns the entrant that an argument names. The program is nil unless the argument names one.
	Candidate(rt experiment.Runtime, spec string, program *protocol.Program) (Candidate, error)
	// NewRanking returns an empty ranking for a tournament with this metadata.
	NewRanking(metadata []byte) (Ranking, error)
	// NewGameLog calls gameFile only if it must verify a game, and the family's rules are in a file.
	NewGameLog(metadata []byte, gameFile func() (path string, data []byte, err error)) (GameLog, error)
	// NewCompetition returns a class's tournament, with the default settings.
	NewCompetition() Competition
	// FindInLane reports whether a name plays in a stored lane, which has these labels and so many entrants.
	// member is the entrant's number in each record's list "team", or -1 if it must be taken to play in every job.
	FindInLane(labels []byte, entrants int, name string) (member int, found bool, err error)
}

// Terms are the words and numbers in which families differ.
type Terms struct {
	Family string
	// TakesGame says that a tournament names a game, from the catalogue or in a file.
	TakesGame bool
	// Turn names a step of a game, as in "round".
	Turn string
	// Measure says what a score usually is, as in "payoff a round".
	Measure       string
	LowerIsBetter bool
	// FirstGame is a command that tries a new agent, with %s for its folder.
	FirstGame string
	// CheckSeats is the most seats that one entrant fills in a trial of a [Check].
	CheckSeats int
	// CheckColumns head the trials' games, seats, other players and scores.
	CheckColumns []report.Column
}

// A Candidate is one entrant on its own, before any tournament.
type Candidate interface {
	Name() string
	// Trials returns the games of a [Check]. The game is "" to take the entrant's own word.
	Trials(ctx context.Context, game string) ([]*Trial, error)
	// Join fails if the entrant cannot play a live round of the game in this file. Otherwise it returns
	// what answers the round's messages, or nil for a program, which answers them itself.
	// The error reads on from the entrant's name.
	Join(ctx context.Context, gameFile string) (protocol.Starter, error)
}

// An Applicant is the entrant that an argument names, before its family is known.
type Applicant struct {
	Name string
	// Program is nil for an entrant that runs in this process.
	Program *protocol.Program
	// Format is the first in which it may play, and Candidates holds it by the name of each such family.
	Format     Format
	Candidates map[string]Candidate
}

// FindApplicant returns what an argument names. A built-in may be of several families,
// and a program of any. Anything else is taken to be of the first.
func FindApplicant(rt experiment.Runtime, formats []Format, spec string) (*Applicant, error) {
	a := &Applicant{Candidates: map[string]Candidate{}}
	possible := slices.DeleteFunc(slices.Clone(formats), func(f Format) bool { return !f.HasBuiltin(rt.Catalog, spec) })
	switch {
	case len(possible) > 0:
	case protocol.IsProgram(spec):
		var err error
		if a.Program, err = protocol.Locate(rt.System, spec); err != nil {
			return nil, err
		}
		possible = formats
	default:
		possible = formats[:1]
	}
	var firstErr error
	for _, format := range possible {
		c, err := format.Candidate(rt, spec, a.Program)
		if err != nil { // A built-in's parameters may suit only one of its families.
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		if a.Format == nil {
			a.Format, a.Name = format, c.Name()
		}
		a.Candidates[format.Terms().Family] = c
	}
	if a.Format == nil {
		return nil, firstErr
	}
	return a, nil
}

// Families returns the name of each format's family.
func Families(formats []Format) (names []string) {
	for _, f := range formats {
		names = append(names, f.Terms().Family)
	}
	return names
}

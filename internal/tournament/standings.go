package tournament

import (
	"context"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/chart"
	"github.com/agon/agon/internal/report"
)

// A Standing is how one entrant has done.
type Standing struct {
	Name string
	// Score and its 95% interval are nil if the entrant's games are too few.
	Score *float64
	CI95  *[2]float64
	// Games counts those that the entrant has played, and Missed those that it has not played yet.
	Games, Missed int64
	FaultRecord
}

// A Report is what a tournament's command prints. It has each family's own statistics beside the standings.
type Report interface {
	report.Report
	// Standings are best first.
	Standings() []Standing
	// Charts returns the most telling first. Unless full is set, it leaves out those of details.
	Charts(ctx context.Context, full bool) []chart.Captioned
}

// A Ranking sums up stored games for a leaderboard. A report counts only the repeats that every lane
// has played. A ranking counts every game, so it has standings however few of them are played.
// Entrants are numbered in the order of the arguments.
type Ranking interface {
	// Add takes records by lane and then by repeat.
	Add(lane int, repeat int64, record []byte) error
	Standings() Standings
	// Seats reports whether an entrant may play in a lane.
	Seats(lane, entrant int) bool
	// Parts returns an entrant's means against each opponent, or in each setting.
	Parts(entrant int) []Part
	// FirstFault returns nil for an entrant that has none.
	FirstFault(entrant int) *PlacedFault
	// OthersFaulted reports whether any other entrant or teammate has a fault.
	OthersFaulted(entrant int) bool
}

// Standings are a ranking's scores so far.
type Standings struct {
	// Measure says in words what a score is.
	Measure  string
	Entrants []Standing
	// Notes are warnings that name no entrant and no flag.
	Notes []string
	// SeedGames counts the games that the tournament's seed decided, and each later one. It is nil if there is no later one.
	SeedGames []int64
}

// A Part is an entrant's mean score over some of its games.
type Part struct {
	// Name is that of the opponent or the setting, or "itself".
	Name string
	Mean float64
	// Theirs is the opponent's mean, or nil if there is no one opponent.
	Theirs *float64
	Games  int64
}

// A PlacedFault is a fault as a record has it, with the job and the seat, from 0.
type PlacedFault struct {
	*fault.Error
	Lane, Seat int
	Repeat     int64
	// Where tells the entrant's author which game it was, as in "as row against grudger". It may be "".
	Where string
}

// FirstFaults holds each entrant's earliest fault, or nil. It supplies two of a [Ranking]'s methods.
type FirstFaults []*PlacedFault

// Note keeps a fault if it is the entrant's earliest.
func (all FirstFaults) Note(entrant int, f PlacedFault) {
	if all[entrant] == nil || f.Repeat < all[entrant].Repeat {
		all[entrant] = &f
	}
}

// FirstFault is as in [Ranking].
func (all FirstFaults) FirstFault(entrant int) *PlacedFault { return all[entrant] }

// OthersFaulted is as in [Ranking].
func (all FirstFaults) OthersFaulted(entrant int) bool {
	return slices.ContainsFunc(all, func(f *PlacedFault) bool { return f != nil && f != all[entrant] })
}

// SeedCounts holds the number of games that each seed decided. It is nil if there is only one seed.
type SeedCounts []int64

// NewSeedCounts returns zero counts.
func NewSeedCounts(later LaterSeeds) SeedCounts {
	if len(later) == 0 {
		return nil
	}
	return make(SeedCounts, 1+len(later))
}

// Count counts a game by what [LaterSeeds.Find] returned. A game of no seed is left for verifying to find.
func (c SeedCounts) Count(number int) {
	if number >= 0 {
		c[number]++
	}
}

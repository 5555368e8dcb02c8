package experiment

import (
	"slices"

	"github.com/agon/agon/fault"
)

// A Ranking sums up a tournament of either family for a leaderboard. Unlike a [Tally]
// it counts every record, so it has standings however few of the games are played.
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
	// OthersFaulted reports whether any other entrant or teammate has.
	OthersFaulted(entrant int) bool
}

// NewRanking returns an empty ranking for the facts of a tournament's [Design].
func NewRanking(family string, facts []byte) (Ranking, error) {
	if family == "gather" {
		return newSeasonRanking(facts)
	}
	return newLeagueRanking(facts)
}

// What a score can be.
const (
	PayoffMeasure = "payoff a round"
	TurnsMeasure  = "turns a game"
	// EffectMeasure and TurnsMeasure are followed by their unit, if there are several settings.
	EffectMeasure = "own effect on a team's turns"
)

// Standings are a tournament's scores so far.
type Standings struct {
	// Measure says in words what a score is.
	Measure  string
	Entrants []Standing
	// Notes are warnings that name no entrant and no flag.
	Notes []string
	// SeedGames counts the games that the tournament's seed decided, and each later one. It is nil if there is no later one.
	SeedGames []int64
}

// A Standing is one entrant's. It has no score if its games are too few.
type Standing struct {
	Name  string
	Score *float64
	CI95  *[2]float64
	// Games counts those that it has played, and Missed its others.
	Games, Missed, Faults int64
}

// A Part is a mean over some of an entrant's games.
type Part struct {
	// Name is the opponent's, "itself", or the setting's.
	Name string
	Mean float64
	// Theirs is the opponent's, and nil in gather.
	Theirs *float64
	Games  int64
}

// firstFaults holds each player's, or nil.
type firstFaults []*PlacedFault

func (all firstFaults) note(player int, f PlacedFault) {
	if f.Error != nil && (all[player] == nil || f.Repeat < all[player].Repeat) {
		all[player] = new(f)
	}
}

func (all firstFaults) FirstFault(entrant int) *PlacedFault { return all[entrant] }

func (all firstFaults) OthersFaulted(entrant int) bool {
	return slices.ContainsFunc(all, func(f *PlacedFault) bool { return f != nil && f != all[entrant] })
}

// A PlacedFault is a fault as a record has it, with the job and the seat, from 0.
type PlacedFault struct {
	*fault.Error
	Lane, Seat int
	Repeat     int64
}

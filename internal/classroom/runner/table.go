package runner

import (
	"cmp"
	"math"
	"slices"

	"github.com/agon/agon/internal/tournament"
)

// intervalMethod numbers the way in which intervals are worked out. Raise it when that changes.
const intervalMethod = 1

// A Table is a round's standings. It is stored.
type Table struct {
	// Measure says what a score is, as in "payoff a round".
	Measure       string `json:"measure"`
	LowerIsBetter bool   `json:"lower_is_better"`
	// Done of its Games are played.
	Games int64 `json:"games"`
	Done  int64 `json:"done"`
	// Standings are best first, and those with no score last.
	Standings []Standing `json:"standings"`
	// IntervalMethod is the one that gave the standings their intervals.
	IntervalMethod int `json:"interval_method,omitempty"`
	// SeedGames counts the games that each seed decided, in a round that has had several.
	SeedGames []int64 `json:"seed_games,omitempty"`
	// Notes say what to keep in mind, and name no entrant.
	Notes []string `json:"notes,omitempty"`
}

// A Standing is one entrant's score and rank in a round.
type Standing struct {
	Entrant string `json:"entrant"`
	House   bool   `json:"house"`
	// Rank is by score, among students. Ranks are the best and the worst that the intervals allow.
	// They are 0 for the house, and for an entrant with no score.
	Rank  int         `json:"rank"`
	Ranks [2]int      `json:"ranks"`
	Score *float64    `json:"score"`
	CI95  *[2]float64 `json:"ci95"`
	Games int64       `json:"games"`
	// Missed counts its games that were left unplayed.
	Missed int64 `json:"missed"`
	Faults int64 `json:"faults"`
}

// emptyTable returns a table that has no standings yet.
func emptyTable(format tournament.Format) Table {
	terms := format.Terms()
	return Table{Measure: terms.Measure, LowerIsBetter: terms.LowerIsBetter}
}

// fill ranks a tournament's standings, of which the first are the students'.
func (t *Table) fill(all tournament.Standings, students int) {
	t.Measure, t.Notes = all.Measure, all.Notes
	t.Standings = make([]Standing, len(all.Entrants))
	t.IntervalMethod, t.SeedGames = intervalMethod, all.SeedGames
	for i, s := range all.Entrants {
		t.Standings[i] = Standing{Entrant: s.Name, House: i >= students, Score: s.Score, CI95: s.CI95, Games: s.Games, Missed: s.Missed, Faults: s.Faults}
	}
	slices.SortStableFunc(t.Standings, func(a, b Standing) int { return cmp.Compare(t.sortKey(b), t.sortKey(a)) })
	var ranked []*Standing
	for i := range t.Standings {
		if s := &t.Standings[i]; !s.House && s.Score != nil {
			ranked = append(ranked, s)
		}
	}
	for _, s := range ranked {
		s.Rank, s.Ranks = 1, [2]int{1, len(ranked)}
		for _, other := range ranked {
			if t.sortKey(*other) > t.sortKey(*s) {
				s.Rank++
			}
			if t.surelyBeats(other, s) {
				s.Ranks[0]++
			} else if t.surelyBeats(s, other) {
				s.Ranks[1]--
			}
		}
	}
}

// sortKey is greater for a better score, and least for none.
func (t *Table) sortKey(s Standing) float64 {
	switch {
	case s.Score == nil:
		return math.Inf(-1)
	case t.LowerIsBetter:
		return -*s.Score
	}
	return *s.Score
}

// surelyBeats reports whether all of one interval is better than all of another.
func (t *Table) surelyBeats(a, b *Standing) bool {
	if t.LowerIsBetter {
		a, b = b, a
	}
	return a.CI95[0] > b.CI95[1]
}

package runner

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"slices"

	"github.com/agon/agon/fault"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
	"github.com/agon/agon/internal/tournament/moves"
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

// A results value is a tournament's database as it stood when it was opened, with its records summed up.
type results struct {
	tournament.Ranking
	db    *store.DB
	point store.Point
	// games counts those of the schedule, and done the records.
	games, done int64
}

// withResults reads the database in a folder, also while it is being played.
func withResults(ctx context.Context, folder string, format tournament.Format, use func(*results) error) error {
	db, err := store.Read(ctx, filepath.Join(folder, databaseFile))
	if err != nil {
		return err
	}
	defer db.Close()
	res := &results{db: db}
	if res.point, err = db.Point(ctx, 0); err != nil {
		return err
	}
	lanes, err := db.Lanes(ctx, res.point.ID)
	if err != nil {
		return err
	}
	res.games = res.point.Repeats * lanes
	if res.Ranking, err = format.NewRanking([]byte(res.point.Metadata)); err != nil {
		return db.Damaged(err)
	}
	err = db.RecordsByLane(ctx, res.point, func(lane int, repeat int64, record []byte) error {
		if err := res.Add(lane, repeat, record); err != nil {
			return db.Damaged(err)
		}
		res.done++
		return nil
	})
	if err != nil {
		return err
	}
	return use(res)
}

// failure returns the first of the jobs that the host could not play, or nil.
func (res *results) failure(ctx context.Context) error {
	failures, err := res.db.Failures(ctx)
	if err != nil || len(failures) == 0 {
		return err
	}
	return hostFailure(failures[0].Message)
}

// faultWithLog returns a fault with its log, which only the game's moves have.
func (res *results) faultWithLog(ctx context.Context, f *tournament.PlacedFault) (*fault.Error, error) {
	lane, err := res.db.Lane(ctx, res.point.ID, f.Lane)
	if err != nil {
		return nil, err
	}
	jobs, err := res.db.JobsWithFile(ctx, lane.ID, f.Repeat, f.Repeat+1, moves.Name)
	if len(jobs) == 0 || jobs[0].Hash == "" {
		return f.Error, err
	}
	data, err := res.db.Blob(ctx, jobs[0].Hash)
	if err != nil {
		return nil, err
	}
	file, err := moves.Parse(data)
	if err != nil {
		return nil, res.db.Damaged(err)
	}
	if found := file.Fault(f.Seat); found != nil {
		return &found.Error, nil
	}
	return f.Error, nil
}

package runner

import (
	"context"
	"path/filepath"
	"reflect"

	"github.com/agon/agon/internal/experiment"
	"github.com/agon/agon/internal/sweep"
	"github.com/agon/agon/internal/sweep/store"
	"github.com/agon/agon/internal/tournament"
)

// An Audit is what came of working out every score again, from the seed and the recorded moves.
type Audit struct {
	// Games counts those of the schedule.
	Games int64 `json:"games"`
	// Seed is the one in the round's database.
	Seed string `json:"seed"`
	// LaterSeeds decided the games that a live round played when it was rejudged or resumed.
	LaterSeeds []string `json:"later_seeds,omitempty"`
	// Wrong counts the games that differ or are not there, and Findings describes the first few.
	Wrong    int64    `json:"wrong"`
	Findings []string `json:"findings"`
	// Missing counts the wrong games that are not there, such as those that a live round left unplayed.
	Missing int64 `json:"missing"`
}

// Verify audits a round. It runs no agent.
func (r *Runner) Verify(ctx context.Context, folder string) (Audit, error) {
	if !HasBegun(folder) {
		return Audit{Findings: []string{}}, nil
	}
	later, err := laterSeeds(ctx, folder)
	if err != nil {
		return Audit{}, err
	}
	results, err := sweep.OpenResults(ctx, filepath.Join(folder, databaseFile))
	if err != nil {
		return Audit{}, err
	}
	defer results.Close()
	a, err := results.Verify(ctx, experiment.Silent{})
	if err != nil {
		return Audit{}, err
	}
	return Audit{Games: a.Games, Seed: results.Seed, LaterSeeds: later, Wrong: a.Wrong, Findings: a.Findings, Missing: a.Missing}, nil
}

// laterSeeds returns those that a round's database allows its games.
func laterSeeds(ctx context.Context, folder string) (texts []string, _ error) {
	db, err := store.Read(ctx, filepath.Join(folder, databaseFile))
	if err != nil {
		return nil, err
	}
	defer db.Close()
	point, err := db.Point(ctx, 0)
	if err != nil {
		return nil, err
	}
	seeds, err := tournament.LaterSeedsOf([]byte(point.Metadata))
	if err != nil {
		return nil, db.Damaged(err)
	}
	for _, seed := range seeds {
		texts = append(texts, seed.String())
	}
	return texts, nil
}

// Recount returns the entrants whose standings in a table do not follow from the games in a round's database,
// and those that played but are not in it.
func (r *Runner) Recount(ctx context.Context, folder string, t Table) (wrong []string, _ error) {
	f, err := readFrozen(folder)
	if err != nil || t.Done == 0 {
		return nil, err
	}
	anew := emptyTable(f.Rules.Format())
	err = withResults(ctx, folder, f.Rules.Format(), func(res *results) error {
		all := res.Standings()
		anew.fill(all, len(all.Entrants)-len(f.Rules.House))
		return nil
	})
	if err != nil {
		return nil, err
	}
	unmatched := map[string]Standing{}
	for _, s := range anew.Standings {
		unmatched[s.Entrant] = s
	}
	sameMeasure := t.Measure == anew.Measure && t.LowerIsBetter == anew.LowerIsBetter
	for _, s := range t.Standings {
		again := unmatched[s.Entrant] // an entrant that could not play is in no game
		again.Entrant = s.Entrant
		if t.IntervalMethod != anew.IntervalMethod {
			// Another version's intervals cannot be worked out again, nor the range of ranks that they allow.
			again.CI95, again.Ranks = s.CI95, s.Ranks
		}
		if !sameMeasure || !reflect.DeepEqual(s, again) {
			wrong = append(wrong, s.Entrant)
		}
		delete(unmatched, s.Entrant)
	}
	for _, s := range anew.Standings {
		if _, left := unmatched[s.Entrant]; left {
			wrong = append(wrong, s.Entrant)
		}
	}
	return wrong, nil
}

package runner

import (
	"context"
	"path/filepath"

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
